add_library(scenario STATIC child.cpp scenario.cpp)
target_include_directories(scenario PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(scenario PUBLIC GTest::gmock PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(scenario ralph)
