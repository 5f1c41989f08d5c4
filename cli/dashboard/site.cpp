#include "cli/dashboard/site.hpp"

#include "cli/built_in_files.hpp"
#include "cli/dashboard/page_json.hpp"
#include "cli/views/task_diff.hpp"
#include "system/text.hpp"

namespace ralph::dashboard {
namespace {

Reply json_reply(std::string json) { return {200, "application/json", std::move(json)}; }

Reply text_reply(std::string text, unsigned status = 200) { return {status, "text/plain", std::move(text)}; }

Reply page_file(const std::string& name) {
  const std::map<fs::path, std::string> types{
      {".html", "text/html"}, {".css", "text/css"}, {".js", "text/javascript"}, {".svg", "image/svg+xml"}};
  const auto file = built_in_files().find("dashboard/" + name);
  const auto type = types.find(fs::path(name).extension());
  if (file == built_in_files().end() || type == types.end()) {
    throw Refusal{404, "There is no such page."};
  }
  return {200, type->second, std::string(file->second)};
}

template <class Work>
auto or_error(Work work) -> decltype(work()) {
  try {
    return work();
  } catch (const Refusal& refusal) {
    return text_reply(refusal.reason + "\n", refusal.status);
  } catch (const std::exception& error) {
    return text_reply(printable(error.what()) + "\n", 500);
  }
}

}  // namespace

Site::Site(const Repository& repository, const Store& store) : m_repository(repository), m_run(store) { refresh(); }

Answer Site::answer(const Request& request) {
  return or_error([&] { return answer_to(m_gate.admit(request)); });
}

Answer Site::answer_to(const Route& route) {
  if (route.name == "api/overview") {
    refresh();
    return json_reply(overview_json(m_run, m_repository.root()));
  }
  if (route.name == "api/board") {
    return json_reply(board_json(m_run, m_history, static_cast<double>(route.number("seconds"))));
  }
  if (route.name == "api/list") {
    return json_reply(list_json(m_run, {route.text("status"), route.text("search"), route.number("page")}));
  }
  if (route.name == "api/task") {
    return json_reply(task_json(m_run, task_in(route)));
  }
  if (route.name == "api/log") {
    return log_in(route);
  }
  if (route.name == "api/diff") {
    return [task = task_in(route), &repository = m_repository] {
      return or_error([&] { return text_reply(diff_of(task, repository)); });
    };
  }
  return page_file(route.name.empty() ? "index.html" : route.name);
}

const TaskRecord& Site::task_in(const Route& route) const {
  const TaskRecord* task = m_run.state().find(route.text("task"));
  if (task == nullptr) {
    throw Refusal{404, "This run has no such task."};
  }
  return *task;
}

Reply Site::log_in(const Route& route) const {
  const std::vector<Step>& steps = task_in(route).steps;
  const size_t step = route.number("step");
  if (step >= steps.size()) {
    throw Refusal{404, "The task has no such step."};
  }
  return json_reply(
      log_json(read_log(m_run.run_folder(), steps[step], route.number("from"), route.number("to", SIZE_MAX))));
}

void Site::refresh() {
  m_run.refresh([&](const Event& event) { m_history.observe(event, m_run.state()); });
}

}  // namespace ralph::dashboard
