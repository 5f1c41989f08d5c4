ralph_bundle_plugin(notifier webhook LIBRARIES delivery)
