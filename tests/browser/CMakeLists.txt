# The tests have no network, so they get playwright-core from here.
set(package ${PROJECT_SOURCE_DIR}/plugins/browser)
add_custom_command(
  OUTPUT node_modules/playwright-core/package.json
  COMMAND ${CMAKE_COMMAND} -E copy ${package}/package.json ${package}/package-lock.json .
  COMMAND npm ci --omit=dev --ignore-scripts --no-audit --no-fund --loglevel=error
  DEPENDS ${package}/package-lock.json)
add_custom_target(playwright_for_tests DEPENDS node_modules/playwright-core/package.json)

ralph_tests(browser_tests LIBRARIES scenario NEEDS ralph playwright_for_tests)
set_target_properties(browser_tests PROPERTIES UNITY_BUILD ON)
