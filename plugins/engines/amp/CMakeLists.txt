ralph_bundle_plugin(engine amp LIBRARIES common)
