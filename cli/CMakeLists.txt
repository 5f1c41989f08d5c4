ralph_layer(cli USES policies remote PRIVATE Boost::program_options nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp
                                     PkgConfig::utf8proc EXCEPT files manual)
ralph_embed(cli built_in_files files)
set_source_files_properties(dashboard/http_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(ralph main.cpp)
target_link_libraries(ralph PRIVATE cli)
set_target_properties(ralph PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(ralph plugins manual)
install(TARGETS ralph DESTINATION bin)

add_subdirectory(manual)
