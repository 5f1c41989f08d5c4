ralph_tests(planning_tests LIBRARIES scenario NEEDS ralph)
