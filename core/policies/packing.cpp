#include "policies/packing.hpp"

#include "run/run.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr size_t k_calls_between_looks = 100;
constexpr Seconds k_longest_packing(600);

// Not through `Git`, whose own settings would hide the person's.
std::string typed_setting(const Repository& repository, const std::string& key, const std::string& type,
                          const std::string& usual) {
  const Program config{{"git", "config", "--type=" + type, "--default=" + usual, key}, repository.root()};
  return std::string(trim(run_to_end(config, k_longest_packing).output));
}

// Git's own estimate, from one of the 256 folders.
bool has_too_many_loose_objects(const Repository& repository) {
  const auto in_one_folder = std::ssize(glob(repository.common_dir(), "objects/17/[0-9a-f]*"));
  if (in_one_folder < 2) {
    return false;
  }
  const long limit = std::strtol(typed_setting(repository, "gc.auto", "int", "6700").c_str(), nullptr, 10);
  return limit > 0 && in_one_folder > (limit + 255) / 256
         && typed_setting(repository, "maintenance.auto", "bool", "true") == "true";
}

}  // namespace

void Packing::prepare(Run& run, Workspace& /*workspace*/) {
  // Not even when the run is stopped is it cut short, which would leave a half-written pack.
  const auto succeeds = [&](const Strings& arguments) {
    return run_to_end(run.repository.git().without_hooks(arguments), k_longest_packing).ok();
  };
  if (m_calls++ % k_calls_between_looks != 0 || !has_too_many_loose_objects(run.repository)) {
    return;
  }
  run.journal.note("Packing git's loose objects, as there are more than `gc.auto`.");
  if (succeeds({"maintenance", "run", "--quiet", "--task=loose-objects"})) {
    succeeds({"prune-packed", "--quiet"});
  }
}

}  // namespace ralph
