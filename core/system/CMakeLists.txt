ralph_layer(system USES Ralph::sdk fmt::fmt Threads::Threads PRIVATE PkgConfig::libgit2 PkgConfig::utf8proc spdlog::spdlog
            ${CMAKE_DL_LIBS})
target_compile_definitions(system PRIVATE RALPH_LIBRARY_DIR="${RALPH_LIBRARY_DIR}")
add_dependencies(system ralph-keeper)
