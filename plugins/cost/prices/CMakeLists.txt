file(READ prices.txt prices)
file(CONFIGURE OUTPUT prices.inc CONTENT "R\"prices(@prices@)prices\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS prices.txt)

ralph_bundle_plugin(cost prices)
target_include_directories(ralph-cost-prices PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
install(FILES prices.txt DESTINATION share/doc/ralph/plugins/cost/prices) # Where the manual links to it.
