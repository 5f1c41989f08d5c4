ralph_bundle_plugin(source markdown LIBRARIES source_common PkgConfig::md4c)
