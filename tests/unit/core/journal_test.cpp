#include "journal/journal.hpp"

#include <gmock/gmock.h>

#include "journal/store.hpp"
#include "scratch_folder.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// A journal as format 1 writes it. Every later release must read it to the same state.
constexpr std::string_view k_format_1 =
    R"({"type":"run_started","time":100.0,"version":1,"run":"000002","pid":7,"folder":"/p","source":"yaml","task_file":"tasks.yaml","target":"main","engine":"e","model":"","slots":2,"checks":["make"],"held":[{"task":"c","title":"C","hold":"failed","reason":"r","target":"main","branch":"ralph/failed/c","failure":"f","attempts":3,"finished":false,"notes":["n"]}]}
{"type":"backlog_read","time":101.0,"tasks":[{"id":"a","title":"A","state":"open","depends_on":[]},{"id":"b","title":"B","state":"open","depends_on":["a"]},{"id":"c","title":"C","state":"open","depends_on":[]}]}
{"type":"task_started","time":102.0,"task":"a","title":"A","slot":1,"folder":"/w/1"}
{"type":"attempt_started","time":103.0,"task":"a","attempt":1,"base":"b0"}
{"type":"agent_started","time":104.0,"task":"a","role":"implement","engine":"e","model":"m","transcript":"logs/1.log"}
{"type":"agent_ended","time":105.0,"task":"a","role":"implement","outcome":"finished","message":"","seconds":1.0,"usage":[{"model":"m","input":1,"cache_read":2,"cache_write":3,"output":4,"cost_usd":0.25}]}
{"type":"work_saved","time":106.0,"task":"a","commit":"c1","finished":true,"notes":[]}
{"type":"landing_started","time":107.0,"task":"a","branch":"main","previous":"b0","commit":"c2","checked":true,"provisional":false,"ref":""}
{"type":"task_landed","time":108.0,"task":"a","title":"A","branch":"main","commit":"c2","checked":true,"pull_request":""}
{"type":"task_started","time":109.0,"task":"b","title":"B","slot":1,"folder":"/w/1"}
{"type":"attempt_started","time":110.0,"task":"b","attempt":1,"base":"c2"}
)";

TEST(Journal, FormatOneReadsToTheStateThatRecoveryNeeds) {
  const ScratchFolder run;
  replace_file(journal_file(run.path), k_format_1);
  const RunState state = read_run(run.path);
  EXPECT_EQ(state.done(), 1);
  EXPECT_EQ(state.open(), 2);
  EXPECT_EQ(state.totals().tokens(), 10);
  EXPECT_EQ(state.totals().cost_usd(), 0.25);
  EXPECT_FALSE(state.ended());
  EXPECT_EQ(state.find("a")->landed->commit, "c2");
  EXPECT_TRUE(state.find("b")->running);
  EXPECT_EQ(state.find("b")->unsaved_since, "c2");
  ASSERT_EQ(state.held().size(), 1);
  EXPECT_EQ(state.held()[0].branch, "ralph/failed/c");
}

TEST(Journal, FormatOneIsWrittenAsItIsReadWithAnyNewKeysAtTheEnd) {
  for (const std::string_view line : split(k_format_1, '\n')) {
    EXPECT_THAT(to_json(event_from_json(line).value()),
                testing::StartsWith(std::string(line.substr(0, line.size() - 1))));
  }
}

TEST(Journal, ALineThatIsTornAnywhereIsSkippedAndTheNextIsWhole) {
  const std::string_view line = split(k_format_1, '\n').at(5);
  for (size_t length = 1; length < line.size(); length += 7) {
    const ScratchFolder run;
    File::append_to(journal_file(run.path)).write(line.substr(0, length));
    Journal(run.path, {}).note("after");
    Strings types;
    JournalReader(run.path).read([&](const Event& event) { types.emplace_back(event.type()); });
    EXPECT_THAT(types, testing::ElementsAre("notice")) << length;
  }
}

TEST(Journal, AReaderFollowsGrowthAndLongLines) {
  const ScratchFolder run;
  Journal journal(run.path, {});
  JournalReader reader(run.path);
  std::vector<size_t> lengths;
  const Observer observer = [&](const Event& event) { lengths.push_back(std::get<Notice>(event.body).text.size()); };
  EXPECT_FALSE(reader.read(observer));
  journal.note(std::string(1'000'000, 'x'));
  journal.note("bad \xff");
  EXPECT_TRUE(reader.read(observer));
  EXPECT_THAT(lengths, testing::ElementsAre(1'000'000, 7));
}

TEST(Journal, UnknownTypesAreSkippedButANewerFormatIsRefused) {
  EXPECT_EQ(event_from_json(R"({"type":"new","time":1})").has_value(), false);
  EXPECT_TRUE(event_from_json(R"({"type":"notice","time":1,"more":[1]})"));
  RunState state;
  EXPECT_THROW(state.apply({1, RunStarted{.version = k_journal_version + 1}}), Error);
}

}  // namespace
}  // namespace ralph
