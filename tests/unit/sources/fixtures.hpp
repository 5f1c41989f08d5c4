// The three built plugins, and ways to look at what they list.
#pragma once

#include <dlfcn.h>
#include <gmock/gmock.h>

#include "reader.hpp"

namespace ralph::testing {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

inline Reader load_reader(const std::string& name) {
  void* library = dlopen((RALPH_SOURCE_PLUGINS "/ralph-source-" + name + ".so").c_str(), RTLD_NOW);
  if (library == nullptr) {
    throw std::runtime_error(dlerror());
  }
  return Reader(*static_cast<const ralph_plugin*>(dlsym(library, "ralph_plugin_entry")));
}

inline Reader markdown() { return load_reader("markdown"); }
inline Reader json() { return load_reader("prd_json"); }
inline Reader yaml() { return load_reader("yaml"); }

template <class Value>
std::vector<Value> each(const Backlog& backlog, Value Task::*member) {
  std::vector<Value> values;
  values.reserve(backlog.tasks.size());
  for (const Task& task : backlog.tasks) {
    values.push_back(task.*member);
  }
  return values;
}

// "LINE: message"
template <class Call>
std::string error_of(Call call) {
  try {
    call();
  } catch (const Error& error) {
    return std::to_string(error.line()) + ": " + error.what();
  }
  return "no error";
}

inline std::string refusal(const Reader& reader, std::string_view document) {
  return error_of([&] { reader.list(document); });
}

inline auto error_at(int line, const std::string& words) {
  return AllOf(StartsWith(std::to_string(line) + ": "), HasSubstr(words));
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

inline std::string repeated(std::string_view text, size_t count) {
  std::string result;
  while (count-- > 0) {
    result += text;
  }
  return result;
}

}  // namespace ralph::testing
