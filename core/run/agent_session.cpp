#include "run/agent_session.hpp"

#include <algorithm>

#include "system/text.hpp"

namespace ralph {
namespace {

constexpr Seconds k_linger(10);
constexpr Seconds k_between_journalled_tools(0.25);
constexpr size_t k_log_buffer = 1U << 16U;

}  // namespace

void AgentSession::Lines::add(std::string_view bytes) {
  m_bytes.erase(0, m_start);
  m_searched -= std::exchange(m_start, 0);
  if (m_bytes.size() > RALPH_MAX_LINE_LENGTH) {  // All that is held is one unfinished line.
    m_bytes.resize(m_searched = RALPH_MAX_LINE_LENGTH);
  }
  m_bytes.append(bytes);
}

std::optional<std::string_view> AgentSession::Lines::next(bool at_end) {
  const size_t end = m_searched = std::min(m_bytes.find('\n', m_searched), m_bytes.size());
  if (end == m_bytes.size() && (!at_end || end == m_start)) {
    return std::nullopt;
  }
  std::string_view line =
      std::string_view(m_bytes).substr(m_start, std::min<size_t>(end - m_start, RALPH_MAX_LINE_LENGTH));
  m_start = m_searched = std::min(end + 1, m_bytes.size());
  line.remove_suffix(line.ends_with('\r') ? 1 : 0);
  return line;
}

AgentSession::Running::Running(const Program& program, Process::Input input, const std::stop_token& stop)
    : process(program, input), end_on_stop(stop, [this] { process.end(); }) {}

AgentSession::AgentSession(Setup setup)
    : m_setup(std::move(setup)),
      m_raw(File::append_to(m_setup.transcript.string() + ".raw")),
      m_log(File::append_to(m_setup.transcript.string() + ".log")),
      m_deadline(deadline_after(m_setup.timeout)),
      m_idle_deadline(deadline_after(m_setup.idle_timeout)) {}

ralph_process* AgentSession::start(const Command& command) {
  Strings environment = m_setup.environment;
  environment.insert(environment.end(), command.environment.begin(), command.environment.end());
  try {
    Program program = m_setup.site.program(command.argv, environment, m_setup.writable);
    program.input = command.input;
    const auto input = command.conversation ? Process::Input::conversation : Process::Input::given;
    return reinterpret_cast<ralph_process*>(&m_processes.emplace_back(program, input, m_setup.stop));
  } catch (const ProgramNotFound& error) {
    m_missing_program = error.what();
    throw;
  }
}

std::optional<Line> AgentSession::read_line(ralph_process* process) {
  Running& child = running(process);
  while (true) {
    for (const size_t stream : {0, 1}) {
      if (const std::optional<std::string_view> line = child.streams[stream].next(child.process.finished())) {
        return Line{*line, stream == 1};
      }
    }
    if (child.process.finished()) {
      return std::nullopt;
    }
    if (!child.ending && is_overdue()) {
      child.ending = true;
      child.process.end();
    }
    flush();
    const Instant until =
        std::min(child.ending ? k_never : next_deadline(), m_latest_tool ? m_next_journalled_tool : k_never);
    if (const std::optional<Process::Chunk> chunk = child.process.read(until)) {
      m_idle_deadline = deadline_after(m_setup.idle_timeout);
      m_raw.write(chunk->bytes);
      child.streams[chunk->from_stderr ? 1 : 0].add(chunk->bytes);
    }
  }
}

void AgentSession::write(ralph_process* process, std::string_view bytes) { running(process).process.write(bytes); }

int AgentSession::end(ralph_process* process) {
  Running& child = running(process);
  child.process.end();
  const int status = child.process.wait();
  m_processes.remove_if([&](const Running& other) { return &other == &child; });
  return status;
}

Instant AgentSession::next_deadline() const { return std::min({m_deadline, m_idle_deadline, m_linger_deadline}); }

bool AgentSession::is_overdue() {
  if (now() < next_deadline()) {
    return !m_timeout.empty();
  }
  if (m_linger_deadline == k_never && m_timeout.empty()) {
    m_timeout = m_deadline <= m_idle_deadline
                    ? fmt::format("it ran for more than {} (--timeout)", duration_text(m_setup.timeout.count()))
                    : fmt::format("it was silent for {} (--idle-timeout)", duration_text(m_setup.idle_timeout.count()));
  }
  return true;
}

bool AgentSession::stopping() {
  flush();
  return m_setup.stop.stop_requested() || is_overdue();
}

void AgentSession::text(std::string_view text) {
  m_idle_deadline = deadline_after(m_setup.idle_timeout);
  if (text.empty()) {
    return;
  }
  std::string clean = printable(text);
  m_unwritten.append(clean).push_back('\n');
  if (m_setup.verbose) {
    m_setup.journal.show(AgentSaid{m_setup.task, std::move(clean)});
  }
  if (m_unwritten.size() > k_log_buffer) {
    flush();
  }
}

void AgentSession::tool(ToolKind kind, std::string_view name, std::string_view subject) {
  m_idle_deadline = deadline_after(m_setup.idle_timeout);
  const std::string folder = m_setup.site.folder / "";
  subject.remove_prefix(subject.starts_with(folder) ? folder.size() : 0);
  ToolCalled call{m_setup.task, kind, one_line(name, 60), one_line(subject, 400)};
  m_unwritten.append("> ").append(call.name).append(" ").append(call.subject).push_back('\n');
  m_latest_tool = std::move(call);
  journal_latest_tool();
}

void AgentSession::journal_latest_tool() {
  if (m_latest_tool && (m_setup.verbose || now() >= m_next_journalled_tool)) {
    m_next_journalled_tool = deadline_after(k_between_journalled_tools);
    m_setup.journal.record(*std::exchange(m_latest_tool, std::nullopt));
  }
}

void AgentSession::usage(const std::vector<Usage>& totals) {
  m_idle_deadline = deadline_after(m_setup.idle_timeout);
  m_setup.on_usage(totals);
}

void AgentSession::concluded(bool concluded) { m_linger_deadline = concluded ? deadline_after(k_linger) : k_never; }

void AgentSession::flush() {
  m_log.write(m_unwritten);
  m_unwritten.clear();
  journal_latest_tool();
}

Outcome AgentSession::settle(Outcome reported) {
  m_next_journalled_tool = {};
  m_processes.clear();
  flush();
  if (!m_missing_program.empty() && reported.kind == Outcome::Kind::failed) {
    return Outcome::needs_person(m_missing_program, "Install it, or correct the command.");
  }
  // What an agent prints while it is being ended is no result.
  return m_timeout.empty() ? std::move(reported) : Outcome::failed(m_timeout);
}

}  // namespace ralph
