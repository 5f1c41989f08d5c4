#include "run/run.hpp"

#include "system/text.hpp"

namespace ralph {

std::string compose_prompt(const Prompts& prompts, std::string_view role, const Ledger& ledger,
                           const std::string& branch, Variables values) {
  values.insert(
      {{"task_file", ledger.name()}, {"progress_file", ledger.name_of(ledger.progress_file())}, {"branch", branch}});
  return prompts.render(role, std::move(values));
}

std::string shared_context(const Ledger& ledger, const Backlog& backlog, const Policies& policies) {
  constexpr size_t k_longest_introduction = 1500;
  std::string introduction(head_of(trim(backlog.context), k_longest_introduction));
  if (trim(backlog.context).size() > k_longest_introduction) {
    introduction += fmt::format("\n\n(The rest is in {}.)", ledger.name());
  }
  std::string context = section("About the backlog", introduction);
  for (const std::unique_ptr<Policy>& policy : policies) {
    context += policy->prompt_section(ledger);
  }
  return context;
}

}  // namespace ralph
