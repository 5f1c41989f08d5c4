#pragma once

#include <thread>

#include "remote/remote.hpp"
#include "run/claims.hpp"

namespace ralph {

// Claims as refs on the remote. Each points to a commit of its own that names the worker and the time, and is only
// ever created, renewed or deleted on condition that it still holds what this worker last saw.
class RefClaims final : public Claims {
public:
  enum class Push { done, refused, claim_lost };

  RefClaims(const Repository& repository, Remote& remote, Seconds stale_after, std::stop_token stop);

  Seconds poll_interval() const override;
  std::string worker() const override { return m_worker; }
  TaskIds held_by_others(const Plan& plan) override;
  std::optional<std::string> take(const std::string& task) override;
  void release(const std::string& task) override;
  void let_expire(const std::string& task) override;

  // Calls `push` with what makes it conditional on the task's claim, and either ends the claim or notes in it that
  // the commit has landed. If that fails, the remote is fetched.
  Push push_with_claim(const std::string& task, const std::optional<std::string>& landed,
                       const std::function<bool(const Strings&)>& push);

private:
  struct Claim {
    std::string commit;
    std::string worker{};
    double expires = 0;
    std::string landed{};
  };

  Claim make_claim(const std::string& landed) const;
  std::optional<Claim> fetched_claim(const std::string& task) const;
  bool is_anothers(const Claim& claim) const;
  Push replace(const std::string& task, const std::optional<Claim>& next,
               const std::function<bool(const Strings&)>& push);
  void beat(const std::stop_token& stop);

  const Repository& m_repository;
  Remote& m_remote;
  Seconds m_stale_after;
  std::stop_token m_stop;
  std::string m_worker;
  std::string m_empty_tree;
  std::mutex m_mutex;
  std::map<std::string, Claim> m_ours;
  std::jthread m_heartbeat;
};

}  // namespace ralph
