// Loads the plugin as ralph does, with the settings KEY=VALUE of its arguments, and makes the calls that it reads.
// Each line in is a JSON object, and so is each line out: {"warning"}, or a call's {"result"} or {"error"}.
#include <iostream>

#include "common/json.hpp"
#include "host/loaded_source.hpp"
#include "host/plugins.hpp"

namespace ralph {
namespace {

void reply(const std::string& key, const std::string& value) { std::cout << json_object({{key, value}}) << std::endl; }

template <class Items, class Convert>
std::string json_list(const Items& items, Convert convert) {
  std::string text;
  for (const auto& item : items) {
    text += (text.empty() ? "" : ",") + convert(item);
  }
  return "[" + text + "]";
}

std::string task_json(const Task& task) {
  return json_object({{"id", json_string(task.id)},
                      {"title", json_string(task.title)},
                      {"state", std::to_string(static_cast<int>(task.state))},
                      {"details", json_string(task.details)},
                      {"criteria", json_list(task.criteria, json_string)},
                      {"depends_on", json_list(task.depends_on, json_string)},
                      {"priority", task.priority ? std::to_string(*task.priority) : "null"},
                      {"is_rough", task.is_rough ? "true" : "false"}});
}

std::string answer(Plugins& plugins, LoadedSource& source, const Json& call) {
  const auto text = [&](std::string_view key) { return std::string(call[key].text()); };
  const std::string name = text("call");
  if (name == "list") {
    return json_list(source.list("").tasks, task_json);
  }
  if (name == "ci") {
    const CiReport report = source.ci(text("commit"));
    return json_object({{"state", std::to_string(static_cast<int>(report.state))}, {"log", json_string(report.log)}});
  }
  std::string result;
  if (name == "record") {
    source.record("", {text("id"), static_cast<TaskState>(call["state"].count()), 0, 0, text("commit"), text("note"),
                       text("pull_request"), call["failed"].is_true()});
  } else if (name == "set_up") {
    result = source.set_up(text("folder"));
  } else if (name == "story_form") {
    result = source.story_form();
  } else if (name == "refine") {
    source.refine(text("id"), text("message"));
  } else if (name == "serves") {
    source.require_remote();
  } else if (name == "propose") {
    result = source.propose(
        {text("task"), text("branch"), text("base"), text("title"), text("body"), call["draft"].is_true()});
  } else if (name == "merge") {
    source.merge(text("branch"), text("commit"));
  } else if (name == "stop") {
    plugins.tell_to_stop();
  } else {
    throw Error("unknown call " + name);
  }
  return json_string(result);
}

void serve(const Strings& settings) {
  Plugins plugins({RALPH_BUILD_DIR "/lib/ralph/plugins"},
                  [](std::string_view warning) { reply("warning", json_string(warning)); });
  for (const std::string& setting : settings) {
    const size_t equals = setting.find('=');
    plugins.add_setting("github", {setting.substr(0, equals), setting.substr(equals + 1)});
  }
  std::unique_ptr<Source> source;
  JsonReader reader;
  for (std::string line; std::getline(std::cin, line);) {
    try {
      if (!source) {
        source = plugins.source("github");
      }
      reply("result", answer(plugins, dynamic_cast<LoadedSource&>(*source), reader.read(line)));
    } catch (const Error& error) {
      reply("error", json_string(error.what()));
    }
  }
}

}  // namespace
}  // namespace ralph

int main(int count, char** arguments) { ralph::serve({arguments + 1, arguments + count}); }
