#include "remote/remote.hpp"

#include "run/harvest.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr Seconds k_network_patience(600);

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

Completed Remote::try_fetch(const Strings& refspecs) {
  Strings fetch{"fetch", "--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", m_name};
  fetch.insert(fetch.end(), refspecs.begin(), refspecs.end());
  return m_repository.git().attempt(fetch);
}

Completed Remote::try_fetch() {
  const std::lock_guard lock(m_mutex);
  const Instant started = now();
  Completed fetched = try_fetch({fmt::format("+refs/heads/{}:{}", m_branch, tracking_ref()),
                                 fmt::format("+{}*:{}*", k_claims_on_remote, k_fetched_claims)});
  m_fetched_at = fetched.ok() ? started : m_fetched_at;
  return fetched;
}

void Remote::fetch_once() {
  // A claim that is released during a fetch can fail it.
  for (int tries = 1;; ++tries) {
    const Completed fetched = try_fetch();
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
    const Completed fetched = try_fetch();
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
  const Completed listed = m_repository.git().attempt({"ls-remote", m_name, "refs/heads/" + branch});
  const std::lock_guard lock(m_mutex);
  const Completed fetched = listed.ok() && !listed.output.empty()
                                ? try_fetch({fmt::format("+refs/heads/{}:{}", branch, tracking_ref(branch))})
                                : listed;
  if (!fetched.ok()) {
    fail("cannot reach the remote {}: {}", m_name, complaint_of(fetched));
  }
  return listed.output.empty() ? std::nullopt : m_repository.resolve(tracking_ref(branch));
}

Strings Remote::push_arguments(const Strings& options_and_refspecs) const {
  Strings push{"push", "--quiet", "--atomic", "--no-follow-tags", "--recurse-submodules=no", m_name};
  push.insert(push.end(), options_and_refspecs.begin(), options_and_refspecs.end());
  return push;
}

Completed Remote::push(const Strings& options_and_refspecs) const {
  return m_repository.git().attempt(push_arguments(options_and_refspecs));
}

Completed Remote::push_work(Workspace& workspace, const Strings& options_and_refspecs) const {
  const Program push = workspace.git().with_hooks(push_arguments(options_and_refspecs));
  const bool is_confined = workspace.site().sandbox && is_editable_hook(workspace, "pre-push");
  return run_to_end(is_confined ? workspace.site().sandbox->confine(push) : push,
                    workspace.ground().options.check_timeout);
}

}  // namespace ralph
