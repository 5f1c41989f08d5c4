ralph_tests(planning_tests LIBRARIES scenario cli NEEDS ralph)
