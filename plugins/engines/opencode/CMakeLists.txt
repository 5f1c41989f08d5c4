ralph_bundle_plugin(engine opencode LIBRARIES common)
