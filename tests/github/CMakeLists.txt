# The tests are in Python, as is the GitHub that they run against. `github_driver` lets them call the plugin.
add_executable(github_driver driver.cpp)
target_link_libraries(github_driver PRIVATE host common)
add_dependencies(github_driver ralph-source-github)
add_dependencies(tests github_driver)
# The host looks for its keeper in ../lib.
set_target_properties(github_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
list(TRANSFORM modules REPLACE "\\.py$" "")
foreach(module IN LISTS modules)
  add_test(NAME github.${module} COMMAND python3 -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(github.${module} PROPERTIES TIMEOUT 600 ENVIRONMENT RALPH_BUILD_DIR=${PROJECT_BINARY_DIR})
endforeach()
