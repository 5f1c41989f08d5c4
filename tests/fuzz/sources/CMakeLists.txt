# Each program holds one plugin, compiled in so that it is instrumented.
function(ralph_source_fuzzer name)
  file(GLOB plugin CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sources/${name}/*.cpp)
  ralph_fuzzer(fuzz_${name} SOURCES fuzz_source.cpp ${plugin} LIBRARIES source_common ${ARGN})
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit/sources)
endfunction()

ralph_source_fuzzer(markdown PkgConfig::md4c)
ralph_source_fuzzer(prd_json nlohmann_json::nlohmann_json)
ralph_source_fuzzer(yaml PkgConfig::libyaml)
