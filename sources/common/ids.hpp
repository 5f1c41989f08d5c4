#pragma once

#include <ralph/source.hpp>

namespace ralph::sources {

// Gives a slug of its title to each task that has no id.
void assign_ids(std::vector<Task>& tasks);

// Throws if there is none.
size_t index_of(const std::vector<Task>& tasks, std::string_view id);

}  // namespace ralph::sources
