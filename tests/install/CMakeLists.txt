ralph_tests(install_tests LIBRARIES scenario)
target_compile_definitions(install_tests PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")
