#include "run/harvest.hpp"

#include <algorithm>

#include "run/agent_commits.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

Strings refused_paths(const std::vector<Refusal>& refusals, Refusal::Kind kind) {
  Strings paths;
  for (const Refusal& refusal : refusals) {
    if (refusal.kind == kind) {
      paths.push_back(refusal.path);
    }
  }
  return paths;
}

// Not with `git rm`, which matches every file against every path.
void remove_litter(const Git& git, const Strings& litter) {
  if (!litter.empty()) {
    git({"update-index", "--force-remove", "-z", "--stdin"}, nul_separated(litter));
  }
  for (fs::path path : litter) {
    // The file, and then each folder that is left empty.
    for (std::error_code not_empty; !path.empty() && fs::remove(git.folder() / path, not_empty);) {
      path = path.parent_path();
    }
  }
}

void screen(const Workspace& workspace, Harvest& result) {
  for (const Change& change : result.changes) {
    if (change.status == 'A' && workspace.is_checkout() && workspace.is_the_persons(change.path)) {
      result.refusals.push_back(
          {change.path,
           "is the user's own, and was ignored before this work: leave it, and restore its entry in .gitignore",
           Refusal::Kind::withheld});
    }
  }
  for (const std::unique_ptr<Policy>& policy : workspace.ground().policies) {
    std::ranges::move(policy->screen(workspace.git(), result.changes), std::back_inserter(result.refusals));
  }
  const Strings litter = refused_paths(result.refusals, Refusal::Kind::litter);
  remove_litter(workspace.git(), litter);
  const std::set<std::string_view> removed(litter.begin(), litter.end());
  std::erase_if(result.changes, [&](const Change& change) { return removed.contains(change.path); });
  // Unstaged, these stop being a problem once they are ignored.
  const Strings withheld = refused_paths(result.refusals, Refusal::Kind::withheld);
  workspace.git().on_paths({"rm", "--sparse", "-r", "--cached", "--force", "--quiet", "--ignore-unmatch"}, withheld);
  std::erase_if(result.changes, [&](const Change& change) {
    return std::ranges::any_of(withheld, [&](const std::string& path) { return is_within(change.path, path); });
  });
  std::erase_if(result.refusals, [&](const Refusal& refusal) {
    return refusal.kind == Refusal::Kind::litter
           || (refusal.kind == Refusal::Kind::withheld && workspace.git().ignores(refusal.path));
  });
}

}  // namespace

Harvest harvest(Workspace& workspace, const std::string& base) {
  const Git& git = workspace.git();
  Harvest result;
  workspace.clear_the_way();
  workspace.now_holds_more();
  if (const Completed added = git.attempt({"add", "--all", "--sparse", "--ignore-errors"}); !added.ok()) {
    require_disk_space(workspace.repository().common_dir());
    result.trouble = trim(tail_of(added.errors, 2000));
  }
  result.folded_with_conflicts = fold_in_commits(workspace, base);
  result.findings = workspace.bookkeeping().enforce();
  Strings bookkeeping;
  for (Change& change : git.changes("diff-index", {"--cached", base})) {
    if (workspace.ground().ledger.owns(change.path)) {
      bookkeeping.push_back(change.path);
    } else {
      result.changes.push_back(std::move(change));
    }
  }
  git.on_paths({"reset", "--quiet", base}, bookkeeping);
  screen(workspace, result);
  if (fs::exists(workspace.folder() / ".gitmodules")) {
    Strings unstaged = git.paths({"diff", "--name-only", "-z", "--ignore-submodules=none"});
    std::erase_if(unstaged, [&](const std::string& path) { return workspace.ground().ledger.owns(path); });
    for (const std::string& path : unstaged) {
      result.refusals.push_back(
          {path, "is a submodule with uncommitted changes, which cannot land with this repository"});
    }
  }
  return result;
}

Strings files_with_markers(const Git& git, const std::string& base) {
  const std::string patch =
      git({"-c", "core.quotePath=false", "diff-index", "--cached", "-p", "-U0", "-G^(<{7}|>{7})( |$)", base, "--"});
  Strings files;
  std::string file;
  for (const std::string_view line : split(patch, '\n')) {
    if (line.starts_with("+++ ")) {
      file = trim(line.substr(line.find('/') + 1));
    } else if ((line.starts_with("+<<<<<<<") || line.starts_with("+>>>>>>>")) && !contains(files, file)) {
      files.push_back(file);
    }
  }
  return files;
}

}  // namespace ralph
