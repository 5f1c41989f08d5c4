#include "pulls.hpp"

#include "prose.hpp"

namespace ralph::github {
namespace {

constexpr size_t k_longest_title = 250;
constexpr int k_merge_tries = 4;

struct Pull {
  std::string path;
  std::string url;
  std::string head;
  bool is_open;
  bool is_merged;
};

std::optional<Pull> find_pull(const Repository& repository, const std::string& branch,
                              const std::function<bool(const Pull&)>& is_wanted) {
  std::optional<Pull> found;
  repository.each(
      "/pulls?state=all&head=" + percent_encoded(repository.name().owner + ":" + branch), "", [&](const Json& json) {
        Pull pull{"/pulls/" + std::to_string(json["number"].count()), text_of(json["html_url"]),
                  text_of(json["head"]["sha"]), json["state"].text() == "open", static_cast<bool>(json["merged_at"])};
        if (!found && json["head"]["ref"].text() == branch && is_wanted(pull)) {
          found = std::move(pull);
        }
      });
  return found;
}

std::optional<Pull> find_open_pull(const Repository& repository, const std::string& branch) {
  return find_pull(repository, branch, [](const Pull& pull) { return pull.is_open; });
}

std::string allowed_method(const Repository& repository) {
  const Reply about = repository.get("");
  if (!about["allow_merge_commit"] || about["allow_merge_commit"].is_true()) {
    return "merge";
  }
  return about["allow_squash_merge"].is_true() ? "squash" : "rebase";
}

}  // namespace

std::string propose_branch(const Repository& repository, const PullRequest& request, const std::string& closes) {
  // The keyword comes first, where no open code block can swallow it.
  std::string body = closes.empty() ? "" : "Closes " + closes;
  append(body, "\n\n", inert(request.body));
  JsonMembers fields{{"title", json_string(inert(one_line(request.title), k_longest_title))},
                     {"body", json_string(body)},
                     {"base", json_string(request.base)}};
  std::optional<Pull> pull = find_open_pull(repository, request.branch);
  if (pull) {
    repository.write("PATCH", pull->path, fields);
    return pull->url;
  }
  fields.insert(fields.end(), {{"head", json_string(request.branch)}, {"draft", request.draft ? "true" : "false"}});
  const auto is_there = [&] { return (pull = find_open_pull(repository, request.branch)).has_value(); };
  std::string url;
  try {
    url = text_of(repository.write("POST", "/pulls", fields, is_there)["html_url"]);
  } catch (const Refusal& refusal) {
    if (refusal.status() != 422 || !is_there()) {
      throw;
    }
  }
  return pull ? pull->url : url;
}

void merge_branch(const Repository& repository, const std::string& branch, const std::string& commit,
                  const std::string& method) {
  const auto is_merged = [&] {
    return find_pull(repository, branch, [&](const Pull& pull) { return pull.is_merged && pull.head == commit; })
        .has_value();
  };
  const std::optional<Pull> pull = find_open_pull(repository, branch);
  if (!pull) {
    if (is_merged()) {
      return;
    }
    throw Error("the branch " + quote(branch) + " has no open pull request");
  }
  const JsonMembers fields{{"sha", json_string(commit)},
                           {"merge_method", json_string(method.empty() ? allowed_method(repository) : method)}};
  // GitHub also refuses for a moment after a push to either branch, while it works out whether they merge.
  for (int tries = 1;; ++tries) {
    try {
      repository.write("PUT", pull->path + "/merge", fields, is_merged);
      return;
    } catch (const Refusal& refusal) {
      if (is_merged()) {
        return;
      }
      if ((refusal.status() != 405 && refusal.status() != 409) || tries == k_merge_tries) {
        throw;
      }
    }
    repository.api().back_off(tries);
  }
}

}  // namespace ralph::github
