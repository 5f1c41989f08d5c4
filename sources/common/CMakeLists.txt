ralph_layer(source_common USES Ralph::sdk PRIVATE PkgConfig::utf8proc)
