ralph_layer(common USES Ralph::sdk PRIVATE simdjson::simdjson nlohmann_json::nlohmann_json PkgConfig::utf8proc)
