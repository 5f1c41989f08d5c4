ralph_layer(policies USES run PRIVATE nlohmann_json::nlohmann_json)
