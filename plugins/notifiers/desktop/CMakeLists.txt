ralph_bundle_plugin(notifier desktop LIBRARIES delivery)
