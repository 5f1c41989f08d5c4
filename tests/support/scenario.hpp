// Runs the real program in a world of its own: a scratch repository and home, an empty environment, and a PATH that
// holds only what the test put there, so that no real agent or credential can be reached.
#pragma once

#include <list>
#include <map>

#include "child.hpp"

namespace ralph::e2e {

Lines lines_of(const std::string& text);

// The value at a JSON pointer such as "/tasks/0/id": a string as it is, anything else as JSON, "" if it is absent.
// Throws if the text is not JSON.
std::string json_at(const std::string& text, const std::string& pointer);

// The project starts as a repository on `main` with one commit. Relative paths are the project's.
//
// Every script, check and hook can use $SCRATCH, a folder that is writable under confinement, and two commands:
// `mark NAME` creates a file there, and `await NAME` waits for one. After the test, no process may be left and no
// sanitizer may have reported.
class Scenario : public testing::Test {
protected:
  Scenario();
  ~Scenario() override;
  void TearDown() override;

  const fs::path root;  // Holds the others.
  const fs::path home = root / "home";
  const fs::path bin = root / "bin";
  const fs::path scratch = root / "tmp" / "scratch";
  fs::path project = root / "project";  // Programs start here.
  std::map<std::string, std::string> environment;

  // Links one of the machine's programs into `bin`. False if the machine lacks it.
  bool add_tool(const std::string& name) const;

  // Runs are confined only after this. False where bubblewrap cannot work; the test should then skip.
  bool add_sandbox();

  void write(const fs::path& path, const std::string& text) const;
  void write_script(const fs::path& path, const std::string& body) const;
  std::string read(const fs::path& path) const;  // Empty if it is missing.
  bool exists(const fs::path& path) const;

  // `sh` and `git` take shell text, must succeed, and return the output without its last newline.
  Result try_sh(const std::string& script);
  std::string sh(const std::string& script);
  std::string git(const std::string& arguments);
  void commit_all(const std::string& subject = "Prepare");
  void commit_file(const fs::path& path, const std::string& text);

  // Commits a tasks.yaml. Each entry is an id, then any more of the task's keys: "b, depends_on: [a]".
  void backlog(const Lines& tasks);

  // Writes the scripted agent, a program called `agent`. Its body is shell, with $id, $role, $attempt, $prompt (a
  // file), `work` (which writes ID.txt) and `claim` (which says that the task is done).
  void agent(const std::string& body = "work; claim") const;

  // The same, as a program that stands in for Claude Code. What the body prints is its last message. It has $model,
  // may set $cost in dollars, and may end with `api_error STATUS TEXT` or `usage_limit EPOCH_SECONDS`.
  void claude(const std::string& body = "work; claim", const std::string& name = "claude") const;

  // "ROLE ID ATTEMPT" for each time that a scripted agent was started.
  Lines calls() const;
  std::string prompt(const std::string& id, int attempt = 1, const std::string& role = "implement") const;

  // `run` and `start_run` are `ralph` and `start` with the scripted agent and no pause before a retry.
  Result ralph(const Lines& arguments);
  Result run(const Lines& arguments = {});
  Child& start(const Lines& arguments, Child::Streams streams = Child::Streams::files);
  Child& start_run(const Lines& arguments = {}, Child::Streams streams = Child::Streams::files);
  Child& spawn(const Lines& argv, Child::Streams streams = Child::Streams::files);

  void mark(const std::string& name) const;
  void await(const std::string& name) const;

  // The latest run's journal, and its lines of one type.
  fs::path journal() const;
  Lines events(const std::string& type) const;
  void await_event(const std::string& type, size_t times = 1) const;

  // The tasks that commits name in their trailers, oldest first.
  Lines landed(const std::string& revisions = "HEAD");
  Lines done_tasks();
  Lines branches();

  // On the branch, with nothing uncommitted, stashed, locked or half done.
  testing::AssertionResult is_tidy(const std::string& branch = "main");

  // The command lines, by process id, of all that the test started and that still runs, daemons included.
  static std::map<int, std::string> processes();
  static void await_no_processes();

private:
  std::list<Child> m_children;
};

}  // namespace ralph::e2e
