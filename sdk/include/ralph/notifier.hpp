// The C++ wrapper for notifier.h.
#pragma once

#include "notifier.h"
#include "plugin.hpp"

namespace ralph {

struct Notification {
  std::string type;
  std::string summary;
  std::string json;
  bool needs_person = false;
};

class Notifier {
public:
  virtual ~Notifier() = default;

  // Throws Error if it could not be delivered.
  virtual void notify(const Notification& notification) = 0;

  template <class Plugin>
  static ralph_plugin entry() {
    static const ralph_notifier functions{sizeof(ralph_notifier), &call_notify<Plugin>};
    return abi::describe<Plugin>(RALPH_KIND_NOTIFIER, &functions);
  }

private:
  template <class Plugin>
  static bool call_notify(void* instance, const ralph_notification* event, const ralph_error* error) noexcept {
    return abi::guarded(error, [&] {
      static_cast<Plugin*>(instance)->notify(
          {abi::copy(event->type), abi::copy(event->summary), abi::copy(event->json), event->needs_person});
    });
  }
};

}  // namespace ralph
