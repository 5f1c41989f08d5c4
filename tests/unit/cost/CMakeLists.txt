ralph_tests(cost_tests LIBRARIES host NEEDS ralph-cost-prices)
