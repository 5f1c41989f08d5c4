// Which lines of a Markdown document make up each task.
#pragma once

#include "marks.hpp"
#include "sections.hpp"

namespace ralph::sources {

enum class Shape { checklist, spec_kit, kiro, headings };

// A task, or a numbered box that has tasks under it.
struct Item {
  size_t line = 0;
  size_t end = 0;                   // Just past its own text.
  std::optional<size_t> section{};  // The one that it is, or else is in.
  std::optional<size_t> parent{};   // Among the parents.
  std::string title{};
  size_t first_task = 0;  // For a parent: the tasks under it, at any depth.
  size_t end_task = 0;
};

struct Plan {
  // The document must outlive it. Throws if there are no tasks.
  explicit Plan(const Document& source);

  Marks marks(const Item& item) const;

  const Document& document;
  Page page;
  std::vector<Section> sections;
  Shape shape = Shape::checklist;
  std::vector<Item> tasks;
  std::vector<Item> parents;
};

}  // namespace ralph::sources
