ralph_tests(http_tests LIBRARIES http Threads::Threads)
