#include <algorithm>
#include <atomic>

#include "ci.hpp"
#include "issue_tracker.hpp"
#include "prose.hpp"
#include "pulls.hpp"
#include "set_up.hpp"
#include "story.hpp"

namespace ralph::github {
namespace {

std::string count_tasks(const Backlog& backlog) {
  const auto count = [&](bool rough) {
    return std::to_string(std::ranges::count_if(
        backlog.tasks, [&](const Task& task) { return task.is_open() && task.is_rough == rough; }));
  };
  return "Open issues: " + count(false) + " to work on, " + count(true) + " to refine.\n";
}

class GitHubSource final : public Source, public Tracker, public Forge {
public:
  static constexpr std::string_view k_story_form = k_story_layout;

  static PluginInfo plugin_info() { return Config::describe(); }
  static SourceInfo source_info() { return {}; }

  static const void* extension(std::string_view id) {
    if (id == RALPH_TRACKER) {
      return Tracker::functions<GitHubSource>();
    }
    return id == RALPH_FORGE ? Forge::functions<GitHubSource>() : nullptr;
  }

  GitHubSource(const Settings& settings, Host host)
      : m_config(settings), m_api(m_config.server, m_config.pause, host) {}

  Backlog list(std::string_view /*document*/) override {
    const std::lock_guard lock(m_mutex);
    if (m_has_merged.exchange(false)) {
      tracker().expire();
    }
    return tracker().list();
  }

  std::string record(std::string_view /*document*/, const StateChange& change) override {
    const std::lock_guard lock(m_mutex);
    tracker().record(change);
    return "";
  }

  std::string set_up(const std::string& folder) override {
    const std::lock_guard lock(m_mutex);
    std::string report = create_labels(issues());
    report += write_issue_forms(issues(), folder);
    report += tracker().describe_board() + "\n";
    return report + count_tasks(tracker().list());
  }

  void refine(const std::string& id, const std::string& message) override {
    const std::lock_guard lock(m_mutex);
    tracker().refine(issue_number(id), message);
  }

  void require_remote() override {
    code();
    m_api.require_token();
  }

  CiReport ci(const std::string& commit) override { return look_at_ci(code(), commit); }

  std::string propose(const PullRequest& request) override {
    std::string closes;
    if (!request.task.empty()) {
      const std::string home = issues().name().full();
      closes = (same_name(home, code().name().full()) ? "" : home) + task_id(issue_number(request.task));
    }
    return propose_branch(code(), request, closes);
  }

  void merge(const std::string& branch, const std::string& commit) override {
    merge_branch(code(), branch, commit, m_config.merge_method);
    m_has_merged = true;
  }

private:
  Repository code() {
    if (!m_config.code) {
      throw Error(m_config.remote_problem);
    }
    return {m_api, *m_config.code};
  }

  Repository issues() {
    if (!m_config.issues) {
      throw Error(m_config.remote_problem + "; or name the repository with `--github OWNER/REPO`");
    }
    return {m_api, *m_config.issues};
  }

  IssueTracker& tracker() {
    if (!m_tracker) {
      m_tracker = std::make_unique<IssueTracker>(issues(), m_config);
    }
    return *m_tracker;
  }

  const Config m_config;
  Api m_api;
  std::atomic<bool> m_has_merged = false;
  std::mutex m_mutex;  // For the tracker.
  std::unique_ptr<IssueTracker> m_tracker;
};

}  // namespace
}  // namespace ralph::github

RALPH_EXPORT_PLUGIN(ralph::github::GitHubSource);
