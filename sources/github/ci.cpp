#include "ci.hpp"

#include <algorithm>
#include <set>

#include "prose.hpp"

namespace ralph::github {
namespace {

constexpr size_t k_log_window = size_t{256} << 10U;
constexpr size_t k_log_excerpt = 6000;
constexpr size_t k_max_logs = 5;

// A cancelled job says nothing of the commit: a newer push cancels it in many repositories.
enum class Verdict { passed, running, failed, cancelled };

struct Job {
  std::string name;
  Verdict verdict;
  std::string summary{};
  uint64_t log_id = 0;  // For a job of Actions.
  uint64_t run_id = 0;  // For a whole workflow run.
  uint64_t suite_id = 0;
};

Verdict verdict_of(const Json& run) {
  const std::string_view conclusion = run["conclusion"].text();
  if (run["status"].text() != "completed" || conclusion == "action_required") {
    return Verdict::running;
  }
  if (is_among(conclusion, "cancelled stale")) {
    return Verdict::cancelled;
  }
  return is_among(conclusion, "success neutral skipped") ? Verdict::passed : Verdict::failed;
}

// The workflow that runs ralph would wait for itself.
bool is_ralphs_workflow(const Json& workflow) { return workflow["path"].text().ends_with("/ralph.yml"); }

// Returns false if the token may not see it, or the server does not have it.
bool try_each(const Repository& repository, const std::string& path, std::string_view key,
              const std::function<void(const Json&)>& visit) {
  try {
    repository.each(path, key, visit);
    return true;
  } catch (const Refusal& refusal) {
    // A commit that has only just been pushed may not be known yet.
    if (!refusal.is_hidden() && refusal.status() != 422) {
      throw;
    }
    return !refusal.is_hidden();
  }
}

class Survey {
public:
  Survey(const Repository& repository, const std::string& commit) {
    const std::string sha = percent_encoded(commit);
    const bool sees_runs =
        try_each(repository, "/actions/runs?head_sha=" + sha, "workflow_runs", [&](const Json& run) { add_run(run); });
    const bool sees_checks = try_each(repository, "/commits/" + sha + "/check-runs", "check_runs",
                                      [&](const Json& check) { add_check(check); });
    const bool sees_statuses = try_each(repository, "/commits/" + sha + "/status", "statuses",
                                        [&](const Json& status) { add_status(status); });
    if ((!sees_runs && !sees_checks) || (!sees_statuses && m_jobs.empty())) {
      throw Error("the CI of " + repository.name().full()
                  + " cannot be read; give the token read access to Actions or Checks, and to commit statuses");
    }
  }

  const std::vector<Job>& jobs() const { return m_jobs; }

  bool has(Verdict verdict) const { return std::ranges::find(m_jobs, verdict, &Job::verdict) != m_jobs.end(); }

private:
  // The newest come first. Runs that the clock or an issue started merely happen to be on this commit.
  void add_run(const Json& run) {
    const bool is_latest = m_workflows.emplace(run["workflow_id"].count(), run["event"].text()).second;
    if (!is_latest || is_ralphs_workflow(run) || is_among(run["event"].text(), "schedule issues issue_comment")) {
      m_ignored_suites.insert(run["check_suite_id"].count());
      return;
    }
    m_jobs.push_back({.name = text_of(run["name"]),
                      .verdict = verdict_of(run),
                      .summary = text_of(run["conclusion"]),
                      .run_id = run["id"].count(),
                      .suite_id = run["check_suite_id"].count()});
  }

  void add_check(const Json& check) {
    const uint64_t suite = check["check_suite"]["id"].count();
    if (suite != 0 && m_ignored_suites.contains(suite)) {
      return;
    }
    // A workflow that has passed was allowed to have this job fail.
    if (std::ranges::any_of(m_jobs, [&](const Job& run) {
          return run.run_id != 0 && run.suite_id == suite && run.verdict == Verdict::passed;
        })) {
      return;
    }
    Job job{.name = text_of(check["name"]), .verdict = verdict_of(check), .suite_id = suite};
    for (const char* part : {"title", "summary", "text"}) {
      append(job.summary, "\n", check["output"][part].text());
    }
    job.log_id = check["app"]["slug"].text() == "github-actions" ? check["id"].count() : 0;
    m_jobs.push_back(std::move(job));
  }

  void add_status(const Json& status) {
    const std::string_view state = status["state"].text();
    const Verdict ended = state == "success" ? Verdict::passed : Verdict::failed;
    Job job{.name = text_of(status["context"]),
            .verdict = state == "pending" ? Verdict::running : ended,
            .summary = text_of(status["description"])};
    append(job.summary, "\n", status["target_url"].text());
    m_jobs.push_back(std::move(job));
  }

  std::vector<Job> m_jobs;
  std::set<std::pair<uint64_t, std::string>> m_workflows;
  std::set<uint64_t> m_ignored_suites;
};

// The lines up to the last error, after which a job only cleans up, without their times.
std::string log_excerpt(std::string_view log) {
  if (const size_t error = log.rfind("##[error]"); error != std::string_view::npos) {
    log = log.substr(0, log.find('\n', error));
  }
  std::string text;
  for (std::string_view line : lines_of(log)) {
    const size_t time_end = line.find("Z ");
    if (time_end < 32 && line.size() > 10 && is_digit(line[0]) && line[10] == 'T') {
      line.remove_prefix(time_end + 2);
    }
    text.append(trim_end(line)).append("\n");
  }
  return text.substr(clip(text, text.size() - std::min(text.size(), k_log_excerpt)).size());
}

std::string log_of(const Repository& repository, const Job& job) {
  try {
    const std::string url = repository.url("/actions/jobs/" + std::to_string(job.log_id) + "/logs");
    return log_excerpt(repository.api().download_end(url, k_log_window));
  } catch (const Error& error) {
    return "Its log cannot be read: " + std::string(error.what());
  }
}

// A workflow run stands for its failed jobs, unless they are listed already or it never got as far as having any.
std::vector<Job> failures_in(const Repository& repository, const std::vector<Job>& jobs) {
  std::vector<Job> failures;
  std::ranges::copy_if(jobs, std::back_inserter(failures),
                       [](const Job& job) { return job.verdict == Verdict::failed && job.run_id == 0; });
  for (const Job& run : jobs) {
    if (run.verdict != Verdict::failed || run.run_id == 0
        || std::ranges::find(failures, run.suite_id, &Job::suite_id) != failures.end()) {
      continue;
    }
    const size_t before = failures.size();
    try_each(repository, "/actions/runs/" + std::to_string(run.run_id) + "/jobs", "jobs", [&](const Json& job) {
      if (verdict_of(job) == Verdict::failed) {
        failures.push_back({.name = text_of(job["name"]), .verdict = Verdict::failed, .log_id = job["id"].count()});
      }
    });
    if (failures.size() == before) {
      failures.push_back(run);
    }
  }
  return failures;
}

std::string failure_log(const Repository& repository, const std::vector<Job>& jobs) {
  std::string log;
  size_t count = 0;
  for (const Job& job : failures_in(repository, jobs)) {
    append(log, "\n\n", "Failed: " + one_line(job.name));
    if (++count <= k_max_logs) {
      append(log, "\n", clip(job.summary, k_log_excerpt));
      append(log, "\n", job.log_id != 0 ? log_of(repository, job) : "");
    }
  }
  return log;
}

// CI from outside Actions shows only in what it has said about earlier commits.
bool expects_ci(const Repository& repository, const std::string& commit) {
  bool has_workflow = false;
  try_each(repository, "/actions/workflows", "workflows", [&](const Json& workflow) {
    has_workflow = has_workflow
                   || (workflow["state"].text() == "active" && workflow["path"].text().starts_with(".github/")
                       && !is_ralphs_workflow(workflow));
  });
  if (has_workflow) {
    return true;
  }
  const Reply history = repository.find("/commits?per_page=4&sha=" + percent_encoded(commit)).value_or(Reply());
  return std::ranges::any_of(history.json().items(), [&](const Json& earlier) {
    return earlier["sha"].text() != commit && !Survey(repository, text_of(earlier["sha"])).jobs().empty();
  });
}

}  // namespace

CiReport look_at_ci(const Repository& repository, const std::string& commit) {
  using State = CiReport::State;
  const Survey survey(repository, commit);
  if (survey.jobs().empty()) {
    return {expects_ci(repository, commit) ? State::absent : State::none};
  }
  // A job may be allowed to fail, and only the end of its workflow says so.
  const auto is_final_failure = [&](const Job& job) {
    return job.verdict == Verdict::failed && std::ranges::none_of(survey.jobs(), [&](const Job& run) {
             return run.run_id != 0 && run.suite_id == job.suite_id && run.verdict == Verdict::running;
           });
  };
  if (std::ranges::any_of(survey.jobs(), is_final_failure)) {
    return {State::failed, failure_log(repository, survey.jobs())};
  }
  if (survey.has(Verdict::running)) {
    return {State::running};
  }
  return {survey.has(Verdict::cancelled) ? State::absent : State::passed};
}

}  // namespace ralph::github
