#pragma once

#include <list>
#include <thread>

#include "run/run.hpp"

namespace ralph {

// A program that runs beside the loop, in the checkout. It also gets RALPH_RUN_FOLDER.
struct Service {
  std::string name{};
  Strings argv{};
  Strings environment{};
  bool confined = true;  // As checks are.

  // It is ready when it has printed a line with this text, and this shell command succeeds. Either may be empty.
  std::string ready_text{};
  std::string ready_command{};
  Seconds ready_timeout{60};

  std::string guide{};  // For the prompt.

  // What a slot's agents and checks get in their environment. `announced` is the rest of the line with `ready_text`.
  std::function<Strings(int slot, const std::string& announced)> variables{};
};

// Starts services one after the other before the first agent, and ends them with the run.
class Services final : public Policy {
public:
  explicit Services(std::vector<Service> services) : m_services(std::move(services)) {}

  void before_run(Run& run) override;
  void prepare(Run& run, Workspace& workspace) override;
  std::string prompt_section(const Ledger& ledger) const override;
  void after_run(Run& run, Workspace* workspace) override;

private:
  // Ends its program when it is destroyed.
  class Running {
  public:
    Running(const Service& service, Run& run);

    // Throws, with the end of its log, if it exits or takes too long.
    void await_readiness();

    Strings variables(int slot) const { return m_service.variables(slot, m_announced); }

  private:
    enum class Phase { starting, ready, gone };

    void watch(const std::stop_token& stop);
    bool has_announced();
    bool passes_probe(Instant deadline) const;
    std::string account(std::string_view what) const;

    const Service& m_service;
    Run& m_run;
    Site m_site;
    fs::path m_log;
    size_t m_searched = 0;  // Bytes of the log.
    std::string m_announced;
    std::string m_ending;  // In words. Set before the phase becomes `gone`.
    std::atomic<Phase> m_phase = Phase::starting;
    std::jthread m_watcher;
  };

  std::vector<Service> m_services;
  std::list<Running> m_running;
};

}  // namespace ralph
