ralph_bundle_plugin(engine qwen LIBRARIES common)
