// An engine for a command-line agent: a command line and a parser of its lines.
#pragma once

#include <memory>

#include "engine.hpp"

namespace ralph {

// Keeps the last lines of a stream, in bounded memory.
class Tail {
public:
  explicit Tail(size_t limit) : m_limit(limit) {}

  void add(std::string_view line) {
    m_text.append(line).push_back('\n');
    if (m_text.size() > 2 * m_limit) {
      // Whole lines only: the middle of a line must never look like the start of one.
      m_text.erase(0, m_text.find('\n', m_text.size() - m_limit) + 1);
    }
  }

  // Without the final newline.
  std::string text() const { return m_text.substr(0, m_text.find_last_not_of('\n') + 1); }

private:
  size_t m_limit;
  std::string m_text;
};

struct Exit {
  int status = 0;
  std::string errors{};  // The last lines of its standard error.
};

// Follows the output of one run.
class Parser {
public:
  virtual ~Parser() = default;

  // A line of standard output. It may be cut short, or be no part of the agent's protocol at all.
  virtual void line(std::string_view text, Session& session) = 0;

  // A line of standard error, for the agents that report there what they are waiting for.
  virtual void error_line(std::string_view /*text*/, Session& /*session*/) {}

  virtual Outcome outcome(const Exit& exit) = 0;
};

class CliEngine : public Engine {
public:
  virtual Command command(const Request& request) const = 0;
  virtual std::unique_ptr<Parser> parser(const Request& request) const = 0;

  Outcome run(const Request& request, Session& session) const override {
    const std::unique_ptr<Parser> output = parser(request);
    Tail errors(4096);
    ralph_process* process = session.start(command(request));
    while (const std::optional<Line> line = session.read_line(process)) {
      if (line->from_stderr) {
        errors.add(line->text.substr(0, 4096));
        output->error_line(line->text, session);
      } else {
        output->line(line->text, session);
      }
    }
    return output->outcome({session.end(process), errors.text()});
  }
};

}  // namespace ralph
