find_package(GTest REQUIRED)
include(GoogleTest)

# Tests are compiled far more often than they run for long.
add_compile_options(-O0)
add_compile_definitions(RALPH_SOURCE_DIR="${PROJECT_SOURCE_DIR}" RALPH_BUILD_DIR="${PROJECT_BINARY_DIR}")

# ralph_tests(NAME [LIBRARIES target...] [NEEDS target...]): one test program of the current folder's sources.
add_custom_target(tests)
function(ralph_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;NEEDS")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock_main)
  add_dependencies(tests ${name})
  if(arg_NEEDS)
    add_dependencies(${name} ${arg_NEEDS})
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)
endfunction()

ralph_add_folders(* unit/*)
