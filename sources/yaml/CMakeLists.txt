# libyaml rather than yaml-cpp: it says where each value ends, and parses about nine times as fast.
pkg_check_modules(libyaml REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1)
ralph_bundle_plugin(source yaml LIBRARIES source_common PkgConfig::libyaml)
