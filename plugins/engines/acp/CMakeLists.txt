add_subdirectory(client)
ralph_bundle_plugin(engine acp LIBRARIES acp)
