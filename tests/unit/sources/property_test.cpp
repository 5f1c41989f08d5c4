// Random documents, each written twice from one seed: with a task open, and with it done. Recording must turn either
// into the other, byte for byte.
#include <functional>
#include <random>

#include "fixtures.hpp"

namespace ralph::testing {
namespace {

class Author {
public:
  Author(unsigned seed, std::vector<bool> done) : m_random(seed), m_done(std::move(done)) {}

  std::string markdown_text() {
    const size_t shape = below(4);
    std::string text = pick({"", "# Plan é\n\n", "---\ntitle: a\n---\n", "```\n- [ ] example\n```\n"});
    for (size_t i = 0; i < m_done.size(); ++i) {
      const std::string box = m_done[i] ? "[x]" : "[ ]";
      const std::string number = std::to_string(i + 1);
      if (shape == 0) {
        add(text, {pick({"", "\n## Phase 2\n"}), pick({"- ", "* ", "1. ", "-\t"}), box, " ", title(), "\n",
                   pick({"", "    - [ ] inner\n", "    - [x] inner\n", "Mind `- [ ]`.\n"})});
      } else if (shape == 1) {
        add(text, {"### US-", number, ": ", title(), "\n\n- ", box, " ", title(), "\n  - ", box, " b\n"});
      } else if (shape == 2) {
        add(text, {"## ", m_done[i] ? "[x] " : "", "Task ", number, ": ", title(), "\n", pick({"", "Size: M\n"})});
      } else {
        add(text, {"- ", box, " ", number, ". ", title(), "\n  - _Requirements: 1.1_\n"});
      }
      text += pick({"", "\n", "\n<!--\n- [ ] old\n-->\n", "\n~~~\n- [x] sample\n~~~\n"});
    }
    return as_saved(text);
  }

  std::string json_text() {
    const Dialect dialect = one_of<Dialect>({{"\"passes\"", "false", "true"},
                                             {"\"Completed\"", "\"no\"", "\"yes\""},
                                             {"\"status\"", "\"open\"", "\"done\""}});
    const bool wrapped = below(2) == 0;
    std::string text = wrapped ? "{\"note\": \"\\\"passes\\\": false\", \"tasks\": [" : "[";
    for (size_t i = 0; i < m_done.size(); ++i) {
      const std::string gap = pick({"", " ", "\n\t", " /* false, */ ", " // }\n"});
      Strings members{"\"title\":" + gap, dialect.key + ":", "\"steps\": [{\"passes\": false},]", "\"cost\": 1.50"};
      add(members[0], {"\"", title(), "\\u00e9\""});
      add(members[1], {gap, m_done[i] ? dialect.done : dialect.open});
      std::shuffle(members.begin(), members.end(), m_random);
      add(text, {i == 0 ? "" : ",", gap, "{", members[0], ",", gap, members[1], ",", members[2], ",", members[3],
                 pick({"", ","}), gap, "}"});
    }
    return as_saved(text + (wrapped ? "]}\n" : "]\n"));
  }

  std::string yaml_text() {
    const Dialect dialect =
        one_of<Dialect>({{"completed", "false", "true"}, {"done", "No", "Yes"}, {"status", "'open'", "'done'"}});
    const std::string indent = pick({"", "  ", "    "});
    std::string text = pick({"", "---\n", "# é 🎉\n"}) + "tasks:\n";
    for (const bool done : m_done) {
      Strings members{"title: '" + title() + "'", dialect.key + ": " + (done ? dialect.done : dialect.open)};
      if (below(3) == 0) {
        add(text, {indent, "- {", members[0], ", ", members[1], "}\n"});
        continue;
      }
      members.push_back("notes: |\n" + indent + "    completed: false");
      std::shuffle(members.begin(), members.end(), m_random);
      for (const std::string& member : members) {
        const std::string comment = pick({"", "  # false"});
        add(text, {indent, &member == members.data() ? "- " : "  ", member, comment, "\n"});
      }
    }
    return as_saved(text);
  }

private:
  struct Dialect {
    std::string key;
    std::string open;
    std::string done;
  };

  // A braced list is evaluated in order, so that the same seed gives the same text.
  static void add(std::string& text, const Strings& pieces) {
    for (const std::string& piece : pieces) {
      text += piece;
    }
  }

  size_t below(size_t limit) { return m_random() % limit; }

  template <class Value>
  Value one_of(const std::vector<Value>& values) {
    return values[below(values.size())];
  }

  std::string pick(const Strings& texts) { return one_of(texts); }
  std::string title() { return pick({"same", "fix a[x] and [ ]", "添加 🎉", "false, true: no", "$(x) # {y}", "naïve"}); }

  std::string as_saved(std::string text) {
    text.resize(text.size() - below(2));
    const std::string mark = pick({"", "\xEF\xBB\xBF"});
    return mark + replaced(text, "\n", pick({"\n", "\r\n", "\r"}));
  }

  std::mt19937 m_random;
  std::vector<bool> m_done;
};

void check_states(const Reader& reader, const std::string& document, size_t index) {
  Backlog expected = without_lines(reader.list(document));
  for (const TaskState from : {TaskState::started, TaskState::cancelled, TaskState::optional, TaskState::done}) {
    const std::string first = reader.record(document, expected.tasks[index].id, from);
    for (const TaskState to :
         {TaskState::open, TaskState::started, TaskState::cancelled, TaskState::optional, TaskState::done}) {
      expected.tasks[index].state = to;
      const std::string second = reader.record(first, expected.tasks[index].id, to);
      ASSERT_TRUE(without_lines(reader.list(second)) == expected) << first << "\nbecame\n" << second;
    }
  }
}

void check_ticks(const Reader& reader, std::string (Author::*write)()) {
  for (unsigned seed = 0; seed < 300 && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    std::vector<bool> done(1 + random() % 6);
    std::generate(done.begin(), done.end(), [&] { return random() % 2 == 0; });
    const size_t index = random() % done.size();
    done[index] = false;
    const std::string open_text = std::invoke(write, Author(seed, done));
    done[index] = true;
    const std::string done_text = std::invoke(write, Author(seed, done));

    const Backlog backlog = reader.list(done_text);
    std::vector<bool> listed;
    for (const Task& task : backlog.tasks) {
      listed.push_back(task.state == TaskState::done);
    }
    ASSERT_EQ(listed, done) << done_text;
    const std::string& id = backlog.tasks[index].id;
    EXPECT_EQ(reader.record(open_text, id), done_text);
    EXPECT_EQ(reader.record(done_text, id), done_text);
    EXPECT_EQ(reader.record(done_text, id, TaskState::open), open_text);
    check_states(reader, open_text, index);
  }
}

TEST(Ticks, ChangeOneStateAndNoOtherByteInMarkdown) { check_ticks(markdown(), &Author::markdown_text); }
TEST(Ticks, ChangeOneStateAndNoOtherByteInJson) { check_ticks(json(), &Author::json_text); }
TEST(Ticks, ChangeOneStateAndNoOtherByteInYaml) { check_ticks(yaml(), &Author::yaml_text); }

TEST(Scale, AChainOfTenThousandDependenciesIsRead) {
  std::string list = "[{\"title\": \"Job 0\"}";
  std::string checklist = "- [ ] Job 0\n";
  for (int i = 1; i < 10'000; ++i) {
    const std::string title = "Job " + std::to_string(i);
    const std::string previous = "Job " + std::to_string(i - 1);
    list.append(",\n{\"title\": \"").append(title).append("\", \"dependsOn\": \"").append(previous).append("\"}");
    checklist.append("- [ ] ").append(title).append("\n  Depends on: ").append(previous).append("\n");
  }
  for (const Backlog& backlog : {json().list(list + "]"), yaml().list(list + "]"), markdown().list(checklist)}) {
    ASSERT_EQ(backlog.tasks.size(), 10'000U);
    EXPECT_THAT(backlog.tasks.back().depends_on, ElementsAre("job-9998"));
  }
}

}  // namespace
}  // namespace ralph::testing
