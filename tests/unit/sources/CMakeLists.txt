ralph_tests(sources_test LIBRARIES source_common ${CMAKE_DL_LIBS}
            NEEDS ralph-source-markdown ralph-source-prd_json ralph-source-yaml)
target_compile_definitions(sources_test PRIVATE RALPH_SOURCE_PLUGINS="${PROJECT_BINARY_DIR}/${RALPH_PLUGIN_DIR}")
