// Lists any bytes, then records a state and checks that the listing differs in that state alone.
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "reader.hpp"

extern "C" const ralph_plugin ralph_plugin_entry;

namespace ralph::testing {
namespace {

// A source may refuse a document or a change.
template <class Call>
auto unless_refused(Call call) -> std::optional<decltype(call())> {
  try {
    return call();
  } catch (const Error&) {
    return std::nullopt;
  }
}

// Through a YAML alias a change can reach a second task. It is the host that refuses those.
bool may_have_aliases(std::string_view document) {
  return abi::view(ralph_plugin_entry.name) == "yaml"
         && document.find('*', document.find('&')) != std::string_view::npos;
}

void check_record(const Reader& reader, std::string_view document, Backlog expected, size_t index, TaskState state) {
  const std::string id = expected.tasks[index].id;
  const auto changed = unless_refused([&] { return reader.record(document, id, state); });
  if (!changed) {
    return;
  }
  std::find_if(expected.tasks.begin(), expected.tasks.end(), [&](const Task& task) { return task.id == id; })->state =
      state;
  const auto listed = unless_refused([&] { return without_lines(reader.list(*changed)); });
  if (!may_have_aliases(document) && (!listed || listed->tasks != expected.tasks)) {
    std::cerr << "recording state " << static_cast<int>(state) << " for `" << id << "` turned\n"
              << document << "\ninto\n"
              << *changed << "\n";
    std::abort();
  }
}

void check_document(std::string_view document) {
  static const Reader reader(ralph_plugin_entry);
  const auto backlog = unless_refused([&] { return without_lines(reader.list(document)); });
  if (!backlog || backlog->tasks.empty()) {
    return;
  }
  const size_t choice = std::hash<std::string_view>()(document);
  const size_t index = choice % backlog->tasks.size();
  check_record(reader, document, *backlog, index, TaskState::done);
  check_record(reader, document, *backlog, index, static_cast<TaskState>((choice >> 32U) % 5));
}

}  // namespace
}  // namespace ralph::testing

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  ralph::testing::check_document({reinterpret_cast<const char*>(data), size});
  return 0;
}
