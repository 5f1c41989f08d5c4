# libyaml rather than yaml-cpp: it says where each value ends, and parses about nine times as fast.
ralph_bundle_plugin(source yaml LIBRARIES source_common PkgConfig::libyaml)
