#include <cmath>

#include "cli/plugin_tools/trials.hpp"

namespace ralph {
namespace {

std::optional<double> price_on_trial(const Specimen& model, const std::string& name, uint64_t tokens = 1000) {
  const Loan lent(name);
  const ralph_usage usage{.model = lent.text(), .input = tokens, .output = tokens, .cost_usd = -1};
  double usd = NAN;
  if (!model.functions<ralph_cost_model>().price(model.instance(), &usage, &usd)) {
    return std::nullopt;
  }
  demand(std::isfinite(usd) && usd >= 0, "it priced `{}` at {}. Set `usd` to an amount, or return false.",
         one_line(name, 60), usd);
  return usd;
}

void try_unknown_models(const Candidate& candidate) {
  const Specimen model(candidate);
  Strings names = garbage_lines();
  names.emplace_back("no-such-model");
  for (const std::string& name : names) {
    demand(price_on_trial(model, name) != 0.0,
           "it priced a model that it cannot know at 0, so a budget would never be reached. Return false.");
  }
}

void try_sample_models(const Candidate& candidate) {
  if (!candidate.sample) {
    end_trial({Verdict::Kind::skipped, "Name a file of model names, one a line, after the library."});
  }
  const Specimen model(candidate);
  for (const std::string_view line : split(trim(*candidate.sample), '\n')) {
    const std::string name(trim(line));
    const std::optional<double> usd = price_on_trial(model, name);
    demand(usd.has_value(), "it has no price for `{}`.", one_line(name, 60));
    demand(price_on_trial(model, name, 0) <= usd && price_on_trial(model, name, uint64_t{1} << 40U) >= usd,
           "more tokens of `{}` cost less. Look for an overflow: the counts have 64 bits.", one_line(name, 60));
    on_several_threads([&] {
      for (int round = 0; round < 100; ++round) {
        demand(price_on_trial(model, name) == usd,
               "the same usage had different prices. `price` runs on several threads.");
      }
    });
  }
}

}  // namespace

std::vector<Trial> cost_trials(const Candidate& candidate) {
  return {{"it survives garbage, and an unknown price is never 0", [&] { try_unknown_models(candidate); }},
          {"it prices sample models, on several threads at once", [&] { try_sample_models(candidate); }}};
}

}  // namespace ralph
