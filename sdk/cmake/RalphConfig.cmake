# find_package(Ralph) gives the target Ralph::sdk and the function ralph_add_plugin.
if(NOT TARGET Ralph::sdk)
  get_filename_component(Ralph_INCLUDE_DIR "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)
  add_library(Ralph::sdk INTERFACE IMPORTED)
  target_include_directories(Ralph::sdk INTERFACE "${Ralph_INCLUDE_DIR}")
  set_target_properties(Ralph::sdk PROPERTIES INTERFACE_COMPILE_FEATURES "cxx_std_20")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/RalphPlugin.cmake")
