ralph_bundle_plugin(notifier ntfy LIBRARIES delivery)
