ralph_bundle_plugin(engine zclaude LIBRARIES common)
