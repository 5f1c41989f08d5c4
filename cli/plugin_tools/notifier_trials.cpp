#include <ralph/notifier.hpp>

#include "cli/plugin_tools/trials.hpp"

namespace ralph {
namespace {

// Nothing can really be delivered, so a failure that is explained passes.
void try_notifying(const Candidate& candidate, const Notification& notification, int32_t program_status) {
  Specimen notifier(candidate);
  notifier.set_program_status(program_status);
  const Loan type(notification.type);
  const Loan summary(notification.summary);
  const Loan json(notification.json);
  const ralph_notification lent{sizeof(ralph_notification), type.text(), summary.text(), json.text(),
                                notification.needs_person};
  refusal_of("notify", [&](const ralph_error* error) {
    return notifier.functions<ralph_notifier>().notify(notifier.instance(), &lent, error);
  });
}

}  // namespace

std::vector<Trial> notifier_trials(const Candidate& candidate) {
  const Notification plain{"task_landed", "shop: US-001 landed", R"({"type":"task_landed","task":"US-001"})"};
  const Notification awkward{"a_later_type",
                             fmt::format("{} %s%n <b>@everyone</b> é\n{}", k_shell_bait, std::string(100'000, 'x')),
                             R"({"type":"a_later_type"})", true};
  return {{"it takes an event, or says why it cannot", [&candidate, plain] { try_notifying(candidate, plain, 0); }},
          {"it survives an unknown event with long, awkward text, and a program that cannot start",
           [&candidate, awkward] { try_notifying(candidate, awkward, -1); }}};
}

}  // namespace ralph
