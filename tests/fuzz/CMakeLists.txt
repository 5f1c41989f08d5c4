#   cmake -G Ninja -B build/fuzz -DRALPH_FUZZ=ON -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++
#   ninja -C build/fuzz fuzzers
option(RALPH_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
if(NOT RALPH_FUZZ)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "RALPH_FUZZ needs clang: configure a new folder with -DCMAKE_CXX_COMPILER=clang++")
endif()

# ralph_fuzzer(NAME SOURCES file... [LIBRARIES target...])
#
# A libFuzzer program with ASan and UBSan, at fuzzers/NAME in the build folder. Those of LIBRARIES that this project
# compiles are instrumented too, so this build folder is good for nothing else.
add_custom_target(fuzzers)
function(ralph_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer,address,undefined)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzzers)
  add_dependencies(fuzzers ${name})
  foreach(target IN LISTS name arg_LIBRARIES)
    get_target_property(type ${target} TYPE)
    get_target_property(imported ${target} IMPORTED)
    if(NOT imported AND NOT type STREQUAL "INTERFACE_LIBRARY")
      target_compile_options(${target} PRIVATE -O1 -g -fsanitize=fuzzer-no-link,address,undefined
                                               -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
    endif()
  endforeach()
endfunction()

ralph_add_folders(*)
