ralph_bundle_plugin(engine gemini LIBRARIES common)
