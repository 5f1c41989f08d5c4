// The C++ wrapper for tracker.h. A source derives from these too, and its `extension` returns their `functions`:
//
//   static const void* extension(std::string_view id) { return id == RALPH_FORGE ? Forge::functions<Mine>() : nullptr;
//   }
#pragma once

#include "plugin.hpp"
#include "tracker.h"

namespace ralph {

// A tracker also has `static constexpr std::string_view k_story_form`.
class Tracker {
public:
  virtual ~Tracker() = default;

  // Returns the report.
  virtual std::string set_up(const std::string& folder) = 0;
  virtual void refine(const std::string& id, const std::string& message) = 0;

  template <class Plugin>
  static const void* functions() {
    static const ralph_tracker table{
        sizeof(ralph_tracker),
        [](void* instance, ralph_text folder, const ralph_output* report, const ralph_error* error) {
          return abi::guarded(error, [&] {
            report->write(report->context, abi::text(static_cast<Plugin*>(instance)->set_up(abi::copy(folder))));
          });
        },
        abi::text(Plugin::k_story_form),
        [](void* instance, ralph_text id, ralph_text message, const ralph_error* error) {
          return abi::guarded(error,
                              [&] { static_cast<Plugin*>(instance)->refine(abi::copy(id), abi::copy(message)); });
        }};
    return &table;
  }
};

struct CiReport {
  enum class State : uint32_t {
    none = RALPH_CI_NONE,
    absent = RALPH_CI_ABSENT,
    running = RALPH_CI_RUNNING,
    passed = RALPH_CI_PASSED,
    failed = RALPH_CI_FAILED,
  };

  State state = State::none;
  std::string log{};
};

struct PullRequest {
  std::string task{};
  std::string branch{};
  std::string base{};
  std::string title{};
  std::string body{};
  bool draft = false;
};

class Forge {
public:
  virtual ~Forge() = default;

  // Throws if it does not serve the remote.
  virtual void require_remote() = 0;
  virtual CiReport ci(const std::string& commit) = 0;

  // Returns its address.
  virtual std::string propose(const PullRequest& request) = 0;
  virtual void merge(const std::string& branch, const std::string& commit) = 0;

  template <class Plugin>
  static const void* functions() {
    static const ralph_forge table{
        sizeof(ralph_forge),
        [](void* instance, const ralph_error* error) {
          return abi::guarded(error, [&] { static_cast<Plugin*>(instance)->require_remote(); });
        },
        [](void* instance, ralph_text commit, uint32_t* state, const ralph_output* log, const ralph_error* error) {
          return abi::guarded(error, [&] {
            const CiReport report = static_cast<Plugin*>(instance)->ci(abi::copy(commit));
            *state = static_cast<uint32_t>(report.state);
            log->write(log->context, abi::text(report.log));
          });
        },
        [](void* instance, const ralph_pull_request* request, const ralph_output* url, const ralph_error* error) {
          return abi::guarded(error, [&] {
            const PullRequest copied{abi::copy(request->task),  abi::copy(request->branch), abi::copy(request->base),
                                     abi::copy(request->title), abi::copy(request->body),   request->draft};
            url->write(url->context, abi::text(static_cast<Plugin*>(instance)->propose(copied)));
          });
        },
        [](void* instance, ralph_text branch, ralph_text commit, const ralph_error* error) {
          return abi::guarded(error,
                              [&] { static_cast<Plugin*>(instance)->merge(abi::copy(branch), abi::copy(commit)); });
        }};
    return &table;
  }
};

}  // namespace ralph
