# find_package(Ralph) gives the target Ralph::sdk and the function ralph_add_plugin.
include("${CMAKE_CURRENT_LIST_DIR}/RalphTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/RalphPlugin.cmake")
