// Where people keep task files.
#pragma once

#include <ralph/source.hpp>

namespace ralph::sources {

// Adds each of the names, in each of the folders where Ralph runners look.
inline void add_usual_places(SourceInfo& info, uint32_t rank, std::initializer_list<std::string_view> names) {
  for (const char* folder :
       {"", "tasks/", "plans/", "scripts/ralph/", "ralph/", "ralph-loop/", ".ralph/", ".ralphy/"}) {
    for (const std::string_view name : names) {
      info.usual_paths.push_back({std::string(folder).append(name), rank});
    }
  }
}

inline void add_patterns(SourceInfo& info, uint32_t rank, std::initializer_list<const char*> patterns) {
  for (const char* pattern : patterns) {
    info.usual_paths.push_back({pattern, rank});
  }
}

}  // namespace ralph::sources
