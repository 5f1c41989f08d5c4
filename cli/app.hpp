#pragma once

#include "cli/options/command_line.hpp"
#include "host/plugins.hpp"
#include "journal/store.hpp"

namespace ralph {

// What a command starts from. Each part is set up when it is first needed.
class App {
public:
  explicit App(CommandLine line);

  const Strings& words() const { return m_line.words; }

  // The command line and the user's settings; after `read_project_settings`, the project's too.
  Config& config() { return m_line.config; }

  // Reads .ralph/config.yaml, and hands the plugins their settings. Later calls do nothing. A run calls it only after
  // recovery, which may have to undo an agent's change to that file.
  void read_project_settings();

  Plugins& plugins();

  // The checkout that the current folder is in.
  const Repository& repository();
  const Store& store();

  // Goes on in another checkout.
  void move_to(const fs::path& folder);

private:
  CommandLine m_line;
  bool m_has_project_settings = false;
  std::optional<Plugins> m_plugins;
  std::optional<Repository> m_repository;
  std::optional<Store> m_store;
};

// Empty if the user has no home folder.
fs::path user_settings_file();

constexpr std::string_view k_project_settings_file = ".ralph/config.yaml";

}  // namespace ralph
