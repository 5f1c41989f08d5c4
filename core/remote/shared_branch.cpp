#include "remote/shared_branch.hpp"

#include "run/shelf.hpp"
#include "run/trailers.hpp"
#include "system/text.hpp"

namespace ralph {

SharedBranch::SharedBranch(const Repository& mirror, const Ledger& ledger, Remote& remote, RefClaims& claims,
                           Forge* forge, CiOptions ci)
    : m_mirror(mirror),
      m_ledger(ledger),
      m_remote(remote),
      m_claims(claims),
      m_forge(forge),
      m_ci(ci),
      m_files_in_commit(ledger.committed_files(mirror)) {}

void SharedBranch::verify(const Run& run) const {
  m_remote.fetch_if_older_than(m_claims.poll_interval(), run.stop);
  follow_remote();
}

void SharedBranch::follow_remote() const {
  const auto lock = m_ledger.hold();
  const std::string fetched = m_mirror.resolve(m_remote.tracking_ref()).value();
  if (m_mirror.resolve("HEAD") != fetched) {
    m_mirror.git()({"reset", "--quiet", "--hard", fetched});
  }
}

std::string SharedBranch::tip(const Task& /*task*/) const { return m_mirror.resolve("HEAD").value(); }

void SharedBranch::address(const Task& /*task*/, LandingStarted& landing) {
  landing.branch = m_remote.branch();
  landing.previous = m_mirror.commit(landing.commit).parent;
  landing.ref = m_remote.tracking_ref();
}

Arrival SharedBranch::advance(Run& run, Workspace& workspace, const LandingStarted& landing,
                              const std::vector<Edit>& /*edits*/) {
  if (std::optional<Failure> rejection = m_remote.run_pre_push_hook(run, workspace, landing)) {
    return *rejection;
  }
  Completed pushed;
  const auto push = [&](Strings arguments) {
    arguments.push_back(fmt::format("{}:refs/heads/{}", landing.commit, landing.branch));
    return (pushed = m_remote.push(arguments)).ok();
  };
  // While CI is awaited, the claim tells whoever takes it over that the work has been pushed.
  const bool is_revert = has_trailer(m_mirror.commit(landing.commit).message, k_undo_trailer, landing.task);
  const auto noted = confirms() ? std::optional(is_revert ? "" : landing.commit) : std::nullopt;
  for (int tries = 1;; ++tries) {
    const RefClaims::Push result = m_claims.push_with_claim(landing.task, noted, push);
    if (result == RefClaims::Push::done) {
      m_remote.note_push(landing.previous, landing.commit);
    }
    follow_remote();
    if (result == RefClaims::Push::done || m_mirror.git().is_ancestor(landing.commit, "HEAD")) {
      return {};
    }
    if (result == RefClaims::Push::claim_lost) {
      return Failure::final(Hold::interrupted, "its claim expired, and another worker has taken it over");
    }
    if (m_mirror.resolve("HEAD") != landing.previous) {
      return Overtaken();
    }
    if (tries == 4) {  // So it was not another push that held the branch's lock.
      return Refused{fmt::format("{} refuses the push to {}: {}\nIf the branch is protected, use --create-pr.",
                                 m_remote.name(), landing.branch, complaint_of(pushed))};
    }
    sleep_for(Seconds(0.05 * tries * tries), {});
  }
}

Confirmation SharedBranch::confirm(Run& run, const Task& task, const LandingStarted& landing,
                                   const std::string& /*summary*/) {
  return {m_forge == nullptr ? std::nullopt : await_ci(run, *m_forge, m_ci, task.id, landing.commit, landing.previous)};
}

}  // namespace ralph
