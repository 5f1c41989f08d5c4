ralph_bundle_plugin(notifier discord LIBRARIES delivery)
