#pragma once

#include <list>

#include "journal/journal.hpp"
#include "run/site.hpp"

namespace ralph {

// The host's side of one agent run: it starts the engine's processes, enforces the timeouts and writes the transcript.
class AgentSession final : public Session {
public:
  struct Setup {
    const Site& site;
    Journal& journal;
    std::string task;
    fs::path transcript;  // Without an extension: .raw gets the bytes, and .log what was said and done.
    Strings environment;
    Strings writable;
    Seconds timeout;
    Seconds idle_timeout;
    bool verbose;
    std::stop_token stop;
    std::function<void(const std::vector<Usage>&)> on_usage;
  };

  explicit AgentSession(Setup setup);

  ralph_process* start(const Command& command) override;
  std::optional<Line> read_line(ralph_process* process) override;
  void write(ralph_process* process, std::string_view bytes) override;
  int end(ralph_process* process) override;
  bool stopping() override;
  void text(std::string_view text) override;
  void tool(ToolKind kind, std::string_view name, std::string_view subject) override;
  void usage(const std::vector<Usage>& totals) override;
  void concluded(bool concluded) override;

  // Ends what still runs and completes the transcript. Returns the outcome that stands.
  Outcome settle(Outcome reported);

private:
  // Cuts a stream into lines of bounded length.
  class Lines {
  public:
    void add(std::string_view bytes);
    std::optional<std::string_view> next(bool at_end);

  private:
    std::string m_bytes;
    size_t m_start = 0;
    size_t m_searched = 0;
  };

  struct Running {
    Running(const Program& program, Process::Input input, const std::stop_token& stop);

    Process process;
    std::stop_callback<std::function<void()>> end_on_stop;
    std::array<Lines, 2> streams;
    bool ending = false;
  };

  static Running& running(ralph_process* process) { return *reinterpret_cast<Running*>(process); }
  Instant next_deadline() const;
  bool is_overdue();
  void journal_latest_tool();
  void flush();

  Setup m_setup;
  File m_raw;
  File m_log;
  std::string m_unwritten;
  std::list<Running> m_processes;
  Instant m_deadline;
  Instant m_idle_deadline;
  Instant m_linger_deadline = k_never;
  Instant m_next_journalled_tool{};
  std::optional<ToolCalled> m_latest_tool;  // Held back until then, so that views show what the agent is doing now.
  std::string m_timeout;                    // Which one ended the run, in words.
  std::string m_missing_program;
};

}  // namespace ralph
