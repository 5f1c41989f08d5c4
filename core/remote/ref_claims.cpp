#include "remote/ref_claims.hpp"

#include <unistd.h>

#include <algorithm>

#include "system/text.hpp"

namespace ralph {
namespace {

constexpr int k_beats_before_stale = 4;

std::string claim_name(const std::string& task) {
  const std::string slug = slug_of(task);
  const bool is_plain = lower_case(task) == slug;
  return is_plain ? task : slug + "-" + short_hash(task);
}

// The same after a restart, so that a worker can take its own claims back at once. No two runners share a checkout.
std::string worker_name(const Store& store) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  const fs::path file = store.folder() / "worker";
  if (!fs::exists(file)) {
    replace_file(file, short_hash(fmt::format("{} {}", std::random_device()(), epoch_seconds())));
  }
  // The path too, in case the clone is copied.
  return fmt::format("{}-{}", slug_of(host.data()), short_hash(read_file(file).value_or("") + store.folder().string()));
}

std::string field_of(std::string_view message, std::string_view name) {
  for (const std::string_view line : split(message, '\n')) {
    if (line.starts_with(name) && line.substr(name.size()).starts_with(':')) {
      return std::string(trim(line.substr(name.size() + 1)));
    }
  }
  return {};
}

}  // namespace

RefClaims::RefClaims(const Repository& repository, Remote& remote, Seconds stale_after, std::stop_token stop)
    : m_repository(repository),
      m_remote(remote),
      m_stale_after(stale_after),
      m_stop(std::move(stop)),
      m_worker(worker_name(Store(repository))),
      m_empty_tree(repository.git()({"mktree"})) {}

Seconds RefClaims::poll_interval() const { return std::clamp(m_stale_after / 200, Seconds(0.2), Seconds(30)); }

RefClaims::Claim RefClaims::make_claim(const std::string& landed) const {
  const double expires = epoch_seconds() + m_stale_after.count();
  const std::string message =
      fmt::format("Claim\n\nWorker: {}\nExpires: {:.6f}\nLanded: {}\n", m_worker, expires, landed);
  return {m_repository.git()({"commit-tree", "--no-gpg-sign", m_empty_tree}, message), m_worker, expires, landed};
}

std::optional<RefClaims::Claim> RefClaims::fetched_claim(const std::string& task) const {
  const std::optional<std::string> commit = m_repository.resolve(std::string(k_fetched_claims) + claim_name(task));
  if (!commit) {
    return std::nullopt;
  }
  const std::string message = m_repository.commit(*commit).message;
  std::string landed = field_of(message, "Landed");
  landed.resize(std::min(landed.size(), landed.find_first_not_of("0123456789abcdef")));
  return Claim{*commit, field_of(message, "Worker"), std::strtod(field_of(message, "Expires").c_str(), nullptr),
               landed};
}

bool RefClaims::is_anothers(const Claim& claim) const {
  return claim.worker != m_worker && claim.expires > epoch_seconds();
}

TaskIds RefClaims::held_by_others(const Plan& plan) {
  m_remote.fetch_if_older_than(poll_interval(), m_stop);
  const std::string listed =
      m_repository.git()({"for-each-ref", "--format=%(refname:lstrip=3)", std::string(k_fetched_claims)});
  const std::vector<std::string_view> names = split(listed, '\n');
  TaskIds held;
  for (const Task& task : plan.tasks()) {
    if (names.empty() || std::ranges::count(names, claim_name(task.id)) == 0) {
      continue;
    }
    const std::optional<Claim> claim = fetched_claim(task.id);
    if (claim && is_anothers(*claim)) {
      held.insert(task.id);
    } else if (claim && task.state == TaskState::done && claim->expires < epoch_seconds()) {  // Its worker died.
      const std::string ref = std::string(k_claims_on_remote) + claim_name(task.id);
      m_remote.push({fmt::format("--force-with-lease={}:{}", ref, claim->commit), ":" + ref});
    }
  }
  return held;
}

// The caller holds the mutex. What the remote is believed to have is the task's entry in m_ours, if there is one.
RefClaims::Push RefClaims::replace(const std::string& task, const std::optional<Claim>& next,
                                   const std::function<bool(const Strings&)>& push) {
  const std::string ref = std::string(k_claims_on_remote) + claim_name(task);
  const std::string expected = m_ours[task].commit;
  const std::string wanted = next ? next->commit : "";
  if (!push({fmt::format("--force-with-lease={}:{}", ref, expected), wanted + ":" + ref})) {
    m_remote.fetch(m_stop);
    const std::string found = fetched_claim(task).value_or(Claim{""}).commit;
    if (found == expected) {
      return Push::refused;
    }
    if (found != wanted || !next) {  // Otherwise only the answer was lost.
      m_ours.erase(task);
      return Push::claim_lost;
    }
  }
  if (next) {
    m_ours[task] = *next;
  } else {
    m_ours.erase(task);
  }
  return Push::done;
}

std::optional<std::string> RefClaims::take(const std::string& task) {
  const std::lock_guard lock(m_mutex);
  Completed pushed;
  const auto push = [&](const Strings& arguments) { return (pushed = m_remote.push(arguments)).ok(); };
  for (int tries = 0; tries < 8; ++tries) {
    const Claim before = fetched_claim(task).value_or(Claim{""});
    if (is_anothers(before)) {
      return std::nullopt;
    }
    m_ours[task] = before;
    const Push result = replace(task, make_claim(before.landed), push);
    if (result == Push::done) {
      if (!m_heartbeat.joinable()) {
        m_heartbeat = std::jthread([this](const std::stop_token& stop) { beat(stop); });
      }
      m_remote.fetch(m_stop);  // Another worker may have finished the task since the last look.
      return before.landed;
    }
    m_ours.erase(task);
    if (result == Push::refused) {  // Otherwise the claim has changed, and is looked at again.
      sleep_for(Seconds(0.05 * tries * tries), m_stop);
    }
  }
  fail("cannot push a claim to {}{} on {}: {}", k_claims_on_remote, claim_name(task), m_remote.name(),
       complaint_of(pushed));
}

void RefClaims::release(const std::string& task) {
  const std::lock_guard lock(m_mutex);
  const std::string ref = std::string(k_claims_on_remote) + claim_name(task);
  // If this fails, it expires.
  if (const auto ours = m_ours.extract(task)) {
    m_remote.push({fmt::format("--force-with-lease={}:{}", ref, ours.mapped().commit), ":" + ref});
  }
}

void RefClaims::let_expire(const std::string& task) {
  const std::lock_guard lock(m_mutex);
  m_ours.erase(task);
}

RefClaims::Push RefClaims::push_with_claim(const std::string& task, const std::optional<std::string>& landed,
                                           const std::function<bool(const Strings&)>& push) {
  const std::lock_guard lock(m_mutex);
  return !m_ours.contains(task) ? Push::claim_lost
                                : replace(task, landed ? std::optional(make_claim(*landed)) : std::nullopt, push);
}

void RefClaims::beat(const std::stop_token& stop) {
  // Wall time decides, so that a laptop that has slept renews at once.
  const double margin = m_stale_after.count() * (k_beats_before_stale - 1) / k_beats_before_stale;
  while (sleep_for(std::min(m_stale_after / (2 * k_beats_before_stale), Seconds(5)), stop)) {
    const std::lock_guard lock(m_mutex);
    for (const auto& [task, claim] : std::map(m_ours)) {
      try {
        if (claim.expires - epoch_seconds() < margin) {
          replace(task, make_claim(claim.landed),
                  [&](const Strings& arguments) { return m_remote.push(arguments).ok(); });
        }
      } catch (const Error&) {
        // The network is down. If the claim expires meanwhile, the landing finds that out.
      }
    }
  }
}

}  // namespace ralph
