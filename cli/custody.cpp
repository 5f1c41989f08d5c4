#include "cli/custody.hpp"

#include "cli/run_options.hpp"
#include "cli/task_file.hpp"
#include "cli/views/run_log.hpp"
#include "run/recovery.hpp"
#include "run/shelf.hpp"

namespace ralph {
namespace {

// A source that needs the project's settings, which recovery may have to restore first.
class LateSource final : public Source {
public:
  LateSource(App& app, std::string name) : m_app(app), m_name(std::move(name)) {}

  Backlog list(std::string_view document) override { return source().list(document); }
  std::string record(std::string_view document, const StateChange& change) override {
    return source().record(document, change);
  }

private:
  Source& source() {
    if (!m_source) {
      m_source = open_service(m_app, m_name);
    }
    return *m_source;
  }

  App& m_app;
  std::string m_name;
  std::unique_ptr<Source> m_source;
};

}  // namespace

Custody::Custody(App& app) : m_app(app), m_lock(app.store()) { recover_again(); }

void Custody::discard(const TaskHeld& task) const {
  release_branch(m_app.repository(), task.branch);
  Journal(m_app.store().latest_run().value(), {}).record(WorkDiscarded{task.task, task.branch});
}

void Custody::recover_again() {
  const auto open_source = [&](const RunStarted& run) -> std::unique_ptr<Source> {
    if (run.task_file.empty()) {
      return std::make_unique<LateSource>(m_app, run.source);
    }
    return m_app.plugins().source(run.source);
  };
  m_held = recover({}, m_app.repository(), m_app.store(), open_source, make_policies(m_app),
                   [log = RunLog(m_app.config())](const Event& event) { log.observe_recovery(event); });
}

}  // namespace ralph
