ralph_bundle_plugin(engine command)
