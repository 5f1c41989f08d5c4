ralph_layer(journal USES system PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson)
