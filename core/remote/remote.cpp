#include "remote/remote.hpp"

#include "run/draft_commit.hpp"
#include "system/environment.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr Seconds k_network_patience(600);
constexpr Seconds k_longest_transfer(300);

std::string find_remote(const Repository& repository) {
  const Settings& config = repository.config();
  Strings names;
  for (const Setting& entry : config.entries) {
    if (entry.key.starts_with("remote.") && entry.key.ends_with(".url")) {
      const size_t start = entry.key.find('.') + 1;
      names.push_back(entry.key.substr(start, entry.key.rfind('.') - start));
    }
  }
  for (const std::string& name :
       {config.get("branch." + repository.current_branch() + ".remote"), std::string("origin")}) {
    if (contains(names, name)) {
      return name;
    }
  }
  return names.size() == 1 ? names[0] : "";
}

std::string without_credentials(std::string text) {
  for (size_t scheme = text.find("://"); scheme != std::string::npos; scheme = text.find("://", scheme + 1)) {
    const size_t host = scheme + 3;
    if (const size_t end = text.find_first_of("@/ \n", host); end != std::string::npos && text[end] == '@') {
      text.erase(host, end + 1 - host);
    }
  }
  return text;
}

}  // namespace

std::string complaint_of(const Completed& git) {
  return without_credentials(std::string(trim(tail_of(git.errors + git.output, 1500))));
}

std::string Remote::name_in(const Repository& repository) {
  std::string name = find_remote(repository);
  if (name.empty()) {
    fail("this repository has no remote to push to. Add one with `git remote add origin URL`.");
  }
  return name;
}

std::string Remote::url_in(const Repository& repository) {
  return without_credentials(repository.config().get("remote." + find_remote(repository) + ".url"));
}

Remote::Remote(const Repository& repository, std::string name, std::string branch)
    : m_repository(repository), m_name(std::move(name)), m_branch(std::move(branch)) {}

// A remote that is a relative path means it from the first checkout, and this may be a worktree elsewhere.
Program Remote::transfer(const Strings& arguments) const {
  Program program = m_repository.git().without_hooks(arguments);
  const fs::path first_checkout = m_repository.common_dir().parent_path();
  const fs::path url = m_repository.config().get("remote." + m_name + ".url");
  if (std::error_code no_path; url.is_relative() && fs::exists(first_checkout / url, no_path)) {
    program.folder = first_checkout;
  }
  return program;
}

Completed Remote::try_fetch(const Strings& refspecs, const std::stop_token& stop) {
  const Strings fetch{"fetch", "--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules",
                      m_name};
  return run_to_end(transfer(joined({fetch, refspecs})), k_longest_transfer, stop);
}

Completed Remote::try_fetch(const std::stop_token& stop) {
  const std::lock_guard lock(m_mutex);
  const Instant started = now();
  Completed fetched = try_fetch({fmt::format("+refs/heads/{}:{}", m_branch, tracking_ref()),
                                 fmt::format("+{}*:{}*", k_claims_on_remote, k_fetched_claims)},
                                stop);
  m_fetched_at = fetched.ok() ? started : m_fetched_at;
  return fetched;
}

void Remote::fetch_once() {
  // A claim that is released during a fetch can fail it.
  for (int tries = 1;; ++tries) {
    const Completed fetched = try_fetch({});
    if (fetched.ok()) {
      return;
    }
    if (tries == 3) {
      fail("cannot fetch {} from {}: {}", m_branch, m_name, complaint_of(fetched));
    }
  }
}

void Remote::fetch(const std::stop_token& stop) {
  const Instant deadline = deadline_after(k_network_patience);
  for (Seconds pause(0.05);; pause = std::min(2 * pause, Seconds(30))) {
    const Completed fetched = try_fetch(stop);
    if (fetched.ok()) {
      return;
    }
    if (now() >= deadline) {
      throw Halt(Ending::error, fmt::format("cannot fetch from {}: {}", m_name, complaint_of(fetched)));
    }
    if (!sleep_for(pause, stop)) {
      throw Halt::interrupted();
    }
  }
}

void Remote::fetch_if_older_than(Seconds age, const std::stop_token& stop) {
  std::unique_lock lock(m_mutex);
  if (now() - m_fetched_at >= age) {
    lock.unlock();
    fetch(stop);
  }
}

void Remote::note_push(const std::string& previous, const std::string& commit) {
  const std::lock_guard lock(m_mutex);
  if (m_repository.resolve(tracking_ref()) == previous) {
    m_repository.git()({"update-ref", tracking_ref(), commit});
  }
}

std::optional<std::string> Remote::fetch_branch(const std::string& branch) {
  const Completed listed = run_to_end(transfer({"ls-remote", m_name, "refs/heads/" + branch}), k_longest_transfer);
  const std::lock_guard lock(m_mutex);
  const Completed fetched = listed.ok() && !listed.output.empty()
                                ? try_fetch({fmt::format("+refs/heads/{}:{}", branch, tracking_ref(branch))}, {})
                                : listed;
  if (!fetched.ok()) {
    fail("cannot reach the remote {}: {}", m_name, complaint_of(fetched));
  }
  return listed.output.empty() ? std::nullopt : m_repository.resolve(tracking_ref(branch));
}

Completed Remote::push(const Strings& options_and_refspecs) const {
  const Strings push{"push", "--quiet", "--atomic", "--no-follow-tags", "--recurse-submodules=no", m_name};
  return run_to_end(transfer(joined({push, options_and_refspecs})), k_longest_transfer);
}

std::optional<Failure> Remote::run_pre_push_hook(const Run& run, Workspace& workspace,
                                                 const LandingStarted& landing) const {
  const fs::path hook = hooks_folder(workspace) / "pre-push";
  if (!find_program(hook)) {
    return std::nullopt;
  }
  const bool is_editable = is_editable_hook(workspace, "pre-push");
  const bool needs_credentials =
      !is_editable && read_file(hook).value_or("").find("git lfs pre-push") != std::string::npos;
  const Site site{workspace.folder(), joined({{"GIT_TERMINAL_PROMPT=0"}, needs_credentials ? Strings() : run.secrets}),
                  is_editable ? workspace.site().sandbox : std::nullopt};
  const std::string refs =
      fmt::format("{0} {0} refs/heads/{1} {2}\n", landing.commit, landing.branch,
                  landing.previous.empty() ? std::string(landing.commit.size(), '0') : landing.previous);
  Program program =
      site.program({hook, m_name, without_credentials(m_repository.config().get("remote." + m_name + ".url"))});
  program.input = refs;
  workspace.hand_over();
  const Completed completed =
      run_logged(program, run.journal.folder() / (run.journal.name_log(landing.task, "pre-push") + ".log"),
                 run.options.check_timeout, run.stop);
  if (completed.ok()) {
    return std::nullopt;
  }
  return Failure{"the pre-push hook rejected it",
                 fenced(without_credentials(printable(tail_of(completed.output, 2500))))};
}

}  // namespace ralph
