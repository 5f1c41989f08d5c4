# ralph_add_plugin(KIND NAME SOURCES file... [LIBRARIES target...])
#
# Adds the target ralph-KIND-NAME: a library with the file name that ralph looks for, which exports its entry alone.
# KIND is engine, source, notifier or cost.
function(ralph_add_plugin kind name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;LIBRARIES")
  if(NOT kind MATCHES "^(engine|source|notifier|cost)$" OR NOT name MATCHES "^[a-z0-9_-]+$")
    message(FATAL_ERROR "ralph_add_plugin(${kind} ${name}): the kind is engine, source, notifier or cost, "
                        "and the name is made of a-z, 0-9, _ and -")
  endif()
  set(target ralph-${kind}-${name})
  add_library(${target} MODULE ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE Ralph::sdk ${arg_LIBRARIES})
  target_link_options(${target} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.version")
  if(NOT "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS}" MATCHES "-fsanitize") # A sanitizer's symbols come from the program.
    target_link_options(${target} PRIVATE "LINKER:-z,defs")
  endif()
  set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX ".so" C_VISIBILITY_PRESET hidden
                                             CXX_VISIBILITY_PRESET hidden)
endfunction()
