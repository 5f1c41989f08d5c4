add_library(sdk INTERFACE)
add_library(Ralph::sdk ALIAS sdk)
target_include_directories(sdk INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                         $<INSTALL_INTERFACE:include>)
target_compile_features(sdk INTERFACE cxx_std_20)
include(cmake/RalphPlugin.cmake)

install(DIRECTORY include/ DESTINATION include)
install(DIRECTORY cmake/ DESTINATION lib/cmake/Ralph)
install(TARGETS sdk EXPORT RalphTargets)
install(EXPORT RalphTargets NAMESPACE Ralph:: DESTINATION lib/cmake/Ralph)
