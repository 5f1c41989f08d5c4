ralph_tests(acp_tests LIBRARIES acp)
