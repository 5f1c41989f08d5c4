ralph_bundle_plugin(engine codex LIBRARIES common)
