add_library(faulty_plugin MODULE faulty/faulty_plugin.cpp)
target_link_libraries(faulty_plugin PRIVATE Ralph::sdk)

ralph_tests(sdk_tests LIBRARIES scenario NEEDS faulty_plugin)
target_compile_definitions(
  sdk_tests PRIVATE FAULTY_PLUGIN="$<TARGET_FILE:faulty_plugin>" CMAKE_PROGRAM="${CMAKE_COMMAND}"
                    C_COMPILER="${CMAKE_C_COMPILER}" CXX_COMPILER="${CMAKE_CXX_COMPILER}")
