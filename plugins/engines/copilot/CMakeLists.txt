ralph_bundle_plugin(engine copilot LIBRARIES common)
