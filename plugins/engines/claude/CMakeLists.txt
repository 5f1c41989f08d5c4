ralph_bundle_plugin(engine claude LIBRARIES common)
