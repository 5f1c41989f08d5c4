#pragma once

#include <mutex>

#include "run/workspace.hpp"

namespace ralph {

// The git remote that work is pushed to. Any thread may call it.
class Remote {
public:
  // The one that the current branch tracks, else origin, else the only one. Throws if there is none.
  static std::string name_in(const Repository& repository);

  // Empty if there is no remote.
  static std::string url_in(const Repository& repository);

  // `branch` is the one that is fetched, with the claims.
  Remote(const Repository& repository, std::string name, std::string branch);

  const std::string& name() const { return m_name; }
  const std::string& branch() const { return m_branch; }
  std::string tracking_ref() const { return tracking_ref(m_branch); }
  std::string tracking_ref(const std::string& branch) const { return "refs/remotes/" + m_name + "/" + branch; }

  // Throws at once if it fails.
  void fetch_once();

  // Tries for some minutes, and then throws Halt.
  void fetch(const std::stop_token& stop);
  void fetch_if_older_than(Seconds age, const std::stop_token& stop);

  // Git does this itself only for branches that the remote's settings track.
  void note_push(const std::string& previous, const std::string& commit);

  // The tip of another branch, which is fetched. Nothing if the remote does not have it.
  std::optional<std::string> fetch_branch(const std::string& branch);

  // Atomic, and without hooks.
  Completed push(const Strings& options_and_refspecs) const;

  // Runs the pre-push hook, which also uploads LFS objects, as git would for this landing; but, like a check, without
  // the runner's secrets.
  std::optional<Failure> run_pre_push_hook(const Run& run, Workspace& workspace, const LandingStarted& landing) const;

private:
  Program transfer(const Strings& arguments) const;
  Completed try_fetch(const Strings& refspecs, const std::stop_token& stop);
  Completed try_fetch(const std::stop_token& stop);

  const Repository& m_repository;
  std::string m_name;
  std::string m_branch;
  std::mutex m_mutex;
  Instant m_fetched_at{};
};

constexpr std::string_view k_claims_on_remote = "refs/ralph/claims/";
constexpr std::string_view k_fetched_claims = "refs/ralph/fetched-claims/";

// What git said, without the credentials that a URL may hold.
std::string complaint_of(const Completed& git);

}  // namespace ralph
