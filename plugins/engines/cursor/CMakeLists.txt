ralph_bundle_plugin(engine cursor LIBRARIES common)
