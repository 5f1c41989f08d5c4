add_library(sdk INTERFACE)
add_library(Ralph::sdk ALIAS sdk)
target_include_directories(sdk INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include)
target_compile_features(sdk INTERFACE cxx_std_20)
include(cmake/RalphPlugin.cmake)

# The SDK is laid out in the build folder as it is installed, so that either can be a plugin's CMAKE_PREFIX_PATH.
set(package_dir lib/cmake/Ralph)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/${package_dir}/RalphConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
foreach(name RalphConfig.cmake RalphPlugin.cmake plugin.version)
  configure_file(cmake/${name} ${PROJECT_BINARY_DIR}/${package_dir}/${name} COPYONLY)
endforeach()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${RALPH_LIBRARY_DIR})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/templates ${PROJECT_BINARY_DIR}/${RALPH_LIBRARY_DIR}/templates SYMBOLIC)

install(DIRECTORY include/ DESTINATION include)
install(DIRECTORY ${PROJECT_BINARY_DIR}/${package_dir}/ DESTINATION ${package_dir})
install(DIRECTORY templates DESTINATION ${RALPH_LIBRARY_DIR})
