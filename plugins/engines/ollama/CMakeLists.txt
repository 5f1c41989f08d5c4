add_subdirectory(agent)
ralph_bundle_plugin(engine ollama LIBRARIES ollama)
