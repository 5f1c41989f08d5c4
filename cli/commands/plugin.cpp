#include "cli/commands/commands.hpp"
#include "cli/plugin_tools/check.hpp"
#include "cli/plugin_tools/scaffold.hpp"
#include "cli/views/terminal.hpp"
#include "system/environment.hpp"
#include "system/platform.hpp"

namespace ralph {
namespace {

// What starts this very program in the user's shell.
std::string own_command_name() {
  const std::optional<fs::path> on_path = find_program("ralph");
  return on_path && fs::equivalent(*on_path, own_executable()) ? "ralph" : own_executable().string();
}

void print_how_to_use(PluginKind kind, const std::string& name) {
  switch (kind) {
  case PluginKind::engine:
    return print_line(fmt::format("Then, in a project: ralph --engine {}", name));
  case PluginKind::source:
    return print_line(fmt::format("Then, in a project with a todo.txt: ralph --source {}", name));
  case PluginKind::notifier:
    return print_line(fmt::format("Then add `notify: [{}]` to {}.", name, user_settings_file().string()));
  case PluginKind::cost:
    return print_line(
        fmt::format("Then set `models`, `input` and `output` under `plugins.{}` in your settings.", name));
  }
}

void print_build_steps(const std::string& project, const Strings& files) {
  const std::string library = "build/" + project + ".so";
  const fs::path prefix = own_executable().parent_path().parent_path();
  Strings check{own_command_name(), "plugin", "check", library};
  if (contains(files, "sample.txt")) {
    check.emplace_back("sample.txt");
  }
  for (const Strings& command :
       {Strings{"cd", project}, Strings{"cmake", "-B", "build", "-DCMAKE_PREFIX_PATH=" + prefix.string()},
        Strings{"cmake", "--build", "build"}, check, Strings{"install", "-D", "-t", Catalog::user_folder(), library}}) {
    print_line("    " + shell_quoted(command), Tone::strong);
  }
}

int new_plugin(App& app, const std::string& kind_name, const std::string& name) {
  const std::optional<PluginKind> kind = plugin_kind_named(kind_name);
  if (!kind) {
    const Strings kinds{"engine", "source", "notifier", "cost"};
    fail("there is no kind of plugin `{}`.{} The kinds are: {}.", one_line(kind_name, 60), suggestion(kind_name, kinds),
         join(kinds, ", "));
  }
  const bool is_taken = contains(app.plugins().catalog().names(*kind), name);
  const std::string project = fmt::format("ralph-{}-{}", kind_name, name);
  const Strings files = write_plugin_project(*kind, name, project);
  print_line(fmt::format("Wrote {} in {}. To build, check and install it:\n", join(files, ", "), project));
  print_build_steps(project, files);
  print_line();
  print_how_to_use(*kind, name);
  if (is_taken) {
    print_warning(
        fmt::format("the {} `{}` exists already, and the one found first will hide the other.", kind_name, name));
  }
  return 0;
}

// Only the user's own: a check is about no project.
Settings own_plugin_settings(const Config& config, const std::string& name) {
  Settings settings;
  for (const Config::Entry& entry : config.merged_entries("plugins")) {
    if (entry.key.starts_with(name + ".")) {
      settings.entries.push_back({entry.key.substr(name.size() + 1), entry.value});
    }
  }
  return settings;
}

int check_plugin_file(App& app, const Strings& files) {
  for (const std::string& file : files) {
    if (!fs::is_regular_file(file)) {
      fail("there is no file {}", file);
    }
  }
  const std::optional<Descriptor> plugin = plugin_file(files[0]);
  if (!plugin) {
    fail(
        "ralph would not find {}: a plugin's file is named ralph-KIND-NAME.so, where KIND is engine, source, notifier "
        "or cost. CMake's ralph_add_plugin names it so.",
        files[0]);
  }
  const Candidate candidate{*plugin, own_plugin_settings(app.config(), plugin->name),
                            files.size() > 1 ? read_file(files[1]) : std::nullopt};
  return check_plugin(candidate) ? 0 : 1;
}

}  // namespace

int plugin_command(App& app) {
  const Strings& words = app.words();
  if (words[0] == "new" && words.size() == 3) {
    return new_plugin(app, words[1], words[2]);
  }
  if (words[0] == "check") {
    return check_plugin_file(app, {words.begin() + 1, words.end()});
  }
  fail("the usage is `ralph plugin new KIND NAME` or `ralph plugin check FILE [SAMPLE]`.");
}

}  // namespace ralph
