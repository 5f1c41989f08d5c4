#include "cli/views/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/views/progress.hpp"

namespace ralph {
namespace {

using Json = nlohmann::ordered_json;

std::string dumped(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"; }

Json or_null(const std::optional<double>& number) { return number ? Json(*number) : Json(); }
Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

void add_totals(Json& object, const Totals& totals) {
  const std::optional<double> cost = totals.cost_usd();
  object["cost_usd"] = cost ? Json(std::round(*cost * 1e9) / 1e9) : Json();
  Json& tokens = object["tokens"];
  tokens["input"] = totals.input;
  tokens["cache_read"] = totals.cache_read;
  tokens["cache_write"] = totals.cache_write;
  tokens["output"] = totals.output;
}

Json record_json(const TaskRecord& task) {
  Json object;
  object["id"] = task.id;
  object["title"] = task.title;
  object["outcome"] = task.landed    ? "landed"
                      : task.running ? "running"
                      : task.held    ? std::string(word_for(task.held->hold))
                                     : "open";
  object["attempts"] = task.attempt;
  object["seconds"] = std::max(task.ended - task.started, 0.0);
  object["commit"] = or_null(task.landed ? task.landed->commit : "");
  object["branch"] = or_null(task.landed ? task.landed->branch : task.held ? task.held->branch : "");
  object["pull_request"] = or_null(task.landed ? task.landed->pull_request : "");
  object["checked"] = task.landed && task.landed->checked;
  object["reason"] = or_null(task.held ? task.held->reason : "");
  add_totals(object, task.totals);
  return object;
}

}  // namespace

std::string tasks_json(const Ledger& ledger, const Plan& plan) {
  Json root;
  root["file"] = or_null(ledger.file().empty() ? "" : ledger.name());
  root["source"] = ledger.source_name();
  root["shape"] = plan.backlog().shape;
  root["branch"] = or_null(plan.backlog().branch);
  root["checks"] = plan.backlog().checks;
  root["next"] = or_null(plan.next() == nullptr ? "" : plan.next()->id);
  Json& tasks = root["tasks"] = Json::array();
  for (const Task& task : plan.tasks()) {
    Json& object = tasks.emplace_back(Json::object());
    object.get_ref<Json::object_t&>().reserve(16);
    object["id"] = task.id;
    object["title"] = task.title;
    object["done"] = task.state == TaskState::done;
    object["state"] = std::string(word_for(task.state));
    object["priority"] = or_null(task.priority);
    object["group"] = or_null(task.group);
    object["size"] = task.length > 0 ? Json(task.length) : Json();
    object["depends_on"] = task.depends_on;
    object["waits_for"] = task.is_open() ? plan.awaited(task) : Strings();
    object["details"] = task.details;
    object["criteria"] = task.criteria;
    object["verify"] = task.verify;
    object["files"] = task.files;
    object["engine"] = or_null(task.engine);
    object["model"] = or_null(task.model);
  }
  return dumped(root);
}

std::string status_json(const RunState& state, bool is_live) {
  Json root;
  root["run"] = or_null(state.run().run);
  root["state"] = verdict_on(state, is_live).word;
  root["reason"] = or_null(state.ended() ? state.ended()->reason : "");
  root["exit_status"] = state.ended() ? Json(state.ended()->exit_status) : Json();
  root["target"] = or_null(state.run().target);
  root["done"] = state.done();
  root["open"] = state.open();
  root["landed"] = state.landed();
  root["seconds"] = state.last_event() - state.started();
  add_totals(root, state.totals());
  Json models = Json::object();
  for (const auto& [model, totals] : state.totals_by_model()) {
    add_totals(models[model], totals);
  }
  root["models"] = std::move(models);
  Json& tasks = root["tasks"] = Json::array();
  for (const TaskRecord& task : state.tasks()) {
    if (task.started > 0 || (task.held && task.is_open())) {
      tasks.push_back(record_json(task));
    }
  }
  return dumped(root);
}

std::string plugins_json(const std::vector<const Descriptor*>& plugins) {
  Json root;
  Json& list = root["plugins"] = Json::array();
  for (const Descriptor* plugin : plugins) {
    Json& object = list.emplace_back();
    object["kind"] = std::string(name_of(plugin->kind));
    object["name"] = plugin->name;
    object["path"] = plugin->path.string();
    object["version"] = or_null(plugin->info.version);
    object["description"] = or_null(plugin->info.description);
    object["problem"] = or_null(plugin->problem);
  }
  return dumped(root);
}

std::string dry_run_json(const Rehearsed& run) {
  Json root;
  root["type"] = "dry_run";
  root["order"] = Json::array();
  for (const Task* task : run.order) {
    root["order"].push_back(task->id);
  }
  root["target"] = run.target;
  root["folder"] = run.folder;
  root["checks"] = run.checks;
  root["engine"] = run.engine;
  root["command"] = run.command;
  root["prompt"] = run.prompt;
  return dumped(root);
}

}  // namespace ralph
