ralph_bundle_plugin(notifier slack LIBRARIES delivery)
