ralph_bundle_plugin(notifier command)
