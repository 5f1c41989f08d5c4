#include "scenario.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

namespace ralph::e2e {
namespace {

using namespace std::chrono_literals;

constexpr auto k_time_to_vanish = 20s;

const Lines k_tools{"awk",  "basename", "cat", "chmod", "cp",    "cut",  "date",  "dirname", "env",    "false", "git",
                    "grep", "head",     "ln",  "ls",    "mkdir", "mv",   "rm",    "sed",     "setsid", "sh",    "sleep",
                    "sort", "tail",     "tee", "touch", "tr",    "true", "uname", "wc",      "mktemp"};

constexpr const char* k_git_config = R"([user]
name = Test
email = test@example.invalid
[init]
defaultBranch = main
[protocol "file"]
allow = always
[gc]
auto = 0
[maintenance]
auto = false
)";

constexpr const char* k_agent_prelude = R"(id=$RALPH_TASK_ID role=$RALPH_ROLE attempt=$RALPH_ATTEMPT
prompt=$SCRATCH/prompt.$role.$id.$attempt
case $id in */*) prompt=$SCRATCH/prompt ;; esac
cat >"$prompt"
echo "$role $id $attempt" >>"$SCRATCH/calls"
work() { echo "$id" >"$id.txt"; }
claim() { echo 'RALPH: DONE'; }
)";

constexpr const char* k_claude_prelude = R"(model=claude-sonnet-4-5 cost=0.01 previous=
for word; do
  [ "$previous" != --model ] || model=$word
  previous=$word
done
exec 3>&1 >"$SCRATCH/message.$$"
api_error() {
  printf '{"type":"result","subtype":"success","is_error":true,"api_error_status":%s,"result":"%s"}\n' "$1" "$2" >&3
  exit 1
}
usage_limit() {
  printf '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":%s}}\n' "$1" >&3
  api_error 429 "You've hit your limit"
}
printf '{"type":"system","subtype":"init","model":"%s"}\n' "$model" >&3
body() {
:
)";

constexpr const char* k_claude_ending = R"sh(
}
body "$@"
text=$(sed 's/[\\"]/\\&/g; s/$/\\n/' "$SCRATCH/message.$$" | tr -d '\n')
printf '{"type":"assistant","message":{"id":"1","content":[{"type":"text","text":"%s"}]}}\n' "$text" >&3
printf '{"type":"result","subtype":"success","is_error":false,"result":"%s","total_cost_usd":%s,%s}\n' \
  "$text" "$cost" '"usage":{"input_tokens":1000,"output_tokens":100}' >&3
)sh";

fs::path new_root() {
  std::string pattern = fs::temp_directory_path() / "ralph-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::runtime_error("cannot create " + pattern);
  }
  return fs::canonical(pattern);
}

bool is_living_descendant(int pid) {
  const std::string status = contents_of("/proc/" + std::to_string(pid) + "/stat");
  std::istringstream after_name(status.substr(status.rfind(')') + 1));
  char state = 0;
  int parent = 0;
  after_name >> state >> parent;
  return state != 'Z' && parent > 0 && (parent == getpid() || is_living_descendant(parent));
}

Lines joined(Lines first, const Lines& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

Lines lines_of(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (!line.empty()) {
      lines.push_back(line);
    }
  }
  return lines;
}

std::string json_at(const std::string& text, const std::string& pointer) {
  const auto document = nlohmann::json::parse(text);
  const nlohmann::json::json_pointer place(pointer);
  if (!document.contains(place)) {
    return "";
  }
  const nlohmann::json& value = document.at(place);
  return value.is_string() ? value.get<std::string>() : value.dump();
}

Scenario::Scenario() : root(new_root()) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // Orphans stay our descendants, and so can be found.
  for (const fs::path& folder : {home, bin, scratch, project, root / "captured"}) {
    fs::create_directories(folder);
  }
  const std::string reports = "exitcode=99:log_path=" + (root / "tmp" / "sanitizer").string();
  environment = {{"HOME", home},
                 {"PATH", bin},
                 {"TMPDIR", root / "tmp"},
                 {"SCRATCH", scratch},
                 {"LANG", "C.UTF-8"},
                 {"GIT_CONFIG_NOSYSTEM", "1"},
                 {"GIT_CEILING_DIRECTORIES", root},
                 {"ASAN_OPTIONS", reports},
                 {"LSAN_OPTIONS", "print_suppressions=0:suppressions=" RALPH_SOURCE_DIR "/tests/support/leaks.txt"},
                 {"UBSAN_OPTIONS", reports + ":print_stacktrace=1"},
                 {"TSAN_OPTIONS", reports}};
  for (const std::string& tool : k_tools) {
    EXPECT_TRUE(add_tool(tool)) << tool << " is not installed";
  }
  write_script(bin / "mark", R"(: >"$SCRATCH/$1")");
  write_script(bin / "await", R"(until [ -e "$SCRATCH/$1" ]; do sleep 0.03; done)");
  write(home / ".gitconfig", k_git_config);
  write("README.md", "A project\n");
  sh("git init -q --template= && git add -A && git commit -qm Start");
}

Scenario::~Scenario() {
  std::error_code ignored;
  fs::remove_all(root, ignored);
}

void Scenario::TearDown() {
  for (Child& child : m_children) {
    EXPECT_FALSE(child.is_running()) << "it was left running, and printed:\n" << child.printed();
  }
  m_children.clear();
  comes_true([&] { return processes().empty(); }, k_time_to_vanish);
  for (const auto& [pid, command] : processes()) {
    ADD_FAILURE() << "a process survived: " << command;
    kill(pid, SIGKILL);
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(root / "tmp")) {
    EXPECT_NE(entry.path().stem(), "sanitizer") << contents_of(entry.path());
  }
}

bool Scenario::add_tool(const std::string& name) const {
  const char* search_path = std::getenv("PATH");
  std::istringstream folders(search_path == nullptr ? "/usr/bin:/bin" : search_path);
  for (std::string folder; !fs::exists(bin / name) && std::getline(folders, folder, ':');) {
    if (const fs::path program = fs::absolute(fs::path(folder) / name); access(program.c_str(), X_OK) == 0) {
      fs::create_symlink(program, bin / name);
    }
  }
  return fs::exists(bin / name);
}

bool Scenario::add_sandbox() {
  if (add_tool("bwrap") && try_sh("bwrap --ro-bind / / --dev-bind /dev /dev --bind /proc /proc true").status == 0) {
    return true;
  }
  fs::remove(bin / "bwrap");
  return false;
}

void Scenario::write(const fs::path& path, const std::string& text) const {
  fs::create_directories((project / path).parent_path());
  EXPECT_TRUE(std::ofstream(project / path, std::ios::binary) << text) << "cannot write " << path;
}

void Scenario::write_script(const fs::path& path, const std::string& body) const {
  fs::remove(project / path);  // It may be a link to one of the machine's programs.
  write(path, "#!/bin/sh\n" + body + "\n");
  fs::permissions(project / path, fs::perms::owner_all);
}

std::string Scenario::read(const fs::path& path) const { return contents_of(project / path); }

bool Scenario::exists(const fs::path& path) const { return fs::exists(project / path); }

Result Scenario::try_sh(const std::string& script) { return spawn({"/bin/sh", "-ec", script}).finish(); }

std::string Scenario::sh(const std::string& script) {
  Result result = try_sh(script);
  EXPECT_TRUE(exits(result, 0)) << script;
  if (result.output.ends_with('\n')) {
    result.output.pop_back();
  }
  return result.output;
}

std::string Scenario::git(const std::string& arguments) { return sh("git " + arguments); }

void Scenario::commit_all(const std::string& subject) { git("add -A && git commit -qm '" + subject + "'"); }

void Scenario::commit_file(const fs::path& path, const std::string& text) {
  write(path, text);
  commit_all();
}

void Scenario::backlog(const Lines& tasks) {
  std::string text = "tasks:\n";
  for (const std::string& task : tasks) {
    const std::string id = task.substr(0, task.find(','));
    text.append("  - {id: ").append(task).append(", title: Task ").append(id).append(", completed: false}\n");
  }
  commit_file("tasks.yaml", text);
}

void Scenario::agent(const std::string& body) const { write_script(bin / "agent", k_agent_prelude + body); }

void Scenario::claude(const std::string& body, const std::string& name) const {
  write_script(bin / name, std::string(k_agent_prelude) + k_claude_prelude + body + k_claude_ending);
}

Lines Scenario::calls() const { return lines_of(read(scratch / "calls")); }

std::string Scenario::prompt(const std::string& id, int attempt, const std::string& role) const {
  return read(scratch / ("prompt." + role + "." + id + "." + std::to_string(attempt)));
}

Result Scenario::ralph(const Lines& arguments) { return start(arguments).finish(); }

Result Scenario::run(const Lines& arguments) { return start_run(arguments).finish(); }

Child& Scenario::start(const Lines& arguments, Child::Streams streams) {
  return spawn(joined({RALPH_BUILD_DIR "/bin/ralph"}, arguments), streams);
}

Child& Scenario::start_run(const Lines& arguments, Child::Streams streams) {
  return start(joined({"--command", "agent", "--retry-delay", "0"}, arguments), streams);
}

Child& Scenario::spawn(const Lines& argv, Child::Streams streams) {
  Lines entries;
  for (const auto& [name, value] : environment) {
    entries.emplace_back(name).append("=").append(value);
  }
  return m_children.emplace_back(argv, entries, project, root / "captured" / std::to_string(m_children.size()),
                                 streams);
}

void Scenario::mark(const std::string& name) const { write(scratch / name, ""); }

void Scenario::await(const std::string& name) const {
  wait_until("the mark " + name, [&] { return exists(scratch / name); });
}

fs::path Scenario::journal() const {
  fs::path latest;
  std::error_code no_runs;
  for (const fs::directory_entry& folder : fs::directory_iterator(project / ".git/ralph/runs", no_runs)) {
    latest = std::max(latest, folder.path());
  }
  return latest / "journal.jsonl";
}

Lines Scenario::events(const std::string& type) const {
  Lines lines = lines_of(read(journal()));
  std::erase_if(lines, [&](const std::string& line) {
    return !line.starts_with(R"({"type":")" + type + '"') || !line.ends_with('}');
  });
  return lines;
}

void Scenario::await_event(const std::string& type, size_t times) const {
  wait_until("the event " + type, [&] { return events(type).size() >= times; });
}

Lines Scenario::landed(const std::string& revisions) {
  return lines_of(git("log --reverse --format='%(trailers:key=Ralph-Task,valueonly)' " + revisions));
}

Lines Scenario::done_tasks() {
  const std::string listing = ralph({"tasks", "--json"}).output;
  Lines ids;
  const auto document = nlohmann::json::parse(listing);
  for (const nlohmann::json& task : document.at("tasks")) {
    if (task.at("done") == true) {
      ids.push_back(task.at("id"));
    }
  }
  return ids;
}

Lines Scenario::branches() { return lines_of(git("for-each-ref --format='%(refname:short)' refs/heads")); }

testing::AssertionResult Scenario::is_tidy(const std::string& branch) {
  const std::string state = sh(R"sh(git branch --show-current; git status --porcelain
    cd "$(git rev-parse --git-dir)"
    for name in *.lock MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD rebase-* refs/stash; do
      [ ! -e "$name" ] || echo "$name"
    done)sh");
  return testing::AssertionResult(state == branch) << "the branch, and what is left over:\n" << state;
}

std::map<int, std::string> Scenario::processes() {
  std::map<int, std::string> found;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    const int pid = std::atoi(entry.path().filename().c_str());
    if (pid > 0 && is_living_descendant(pid)) {
      std::ranges::replace(found[pid] = contents_of(entry.path() / "cmdline"), '\0', ' ');
    }
  }
  return found;
}

void Scenario::await_no_processes() {
  wait_until("every process to end", [&] { return processes().empty(); });
}

}  // namespace ralph::e2e
