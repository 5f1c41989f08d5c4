#include "ids.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "text.hpp"

namespace ralph::sources {
namespace {

constexpr size_t k_slug_bytes = 40;

// A shortened slug ends in a hash of the title, or titles that start alike would be told apart by position alone.
std::string slug_of(std::string_view title) {
  std::string slug = fold(title, "-");
  if (!slug.empty() && slug.size() <= k_slug_bytes) {
    return slug;
  }
  uint32_t hash = 2166136261U;  // FNV-1a: ids outlive the program, so std::hash will not do.
  for (const char letter : title) {
    hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  }
  const std::string_view start = clip(slug, k_slug_bytes - 5);
  slug = slug.empty() ? "task-" : std::string(start.substr(0, start.rfind('-'))) + "-";
  for (int i = 0; i < 4; ++i, hash <<= 4U) {
    slug += "0123456789abcdef"[hash >> 28U];
  }
  return slug;
}

}  // namespace

void assign_ids(std::vector<Task>& tasks) {
  std::unordered_set<std::string> taken;
  for (const Task& task : tasks) {
    taken.insert(task.id);
  }
  std::vector<Task*> repeated;
  for (Task& task : tasks) {
    if (task.id.empty()) {
      task.id = slug_of(task.title);
      if (!taken.insert(task.id).second) {
        repeated.push_back(&task);
      }
    }
  }
  std::unordered_map<std::string, size_t> repeats;
  for (Task* task : repeated) {
    const std::string slug = task->id;
    do {
      task->id = slug + "-" + std::to_string(++repeats[slug] + 1);
    } while (!taken.insert(task->id).second);
  }
}

size_t index_of(const std::vector<Task>& tasks, std::string_view id) {
  const auto found = std::find_if(tasks.begin(), tasks.end(), [&](const Task& task) { return task.id == id; });
  if (found == tasks.end()) {
    throw Error("there is no task " + quote(id) + " any more; put it back to have its state recorded");
  }
  return static_cast<size_t>(found - tasks.begin());
}

}  // namespace ralph::sources
