#include "listing.hpp"
#include "source_common/ids.hpp"
#include "source_common/places.hpp"
#include "ticks.hpp"

namespace ralph::sources {
namespace {

class MarkdownSource final : public Source {
public:
  static PluginInfo plugin_info() {
    return {.name = "markdown", .version = RALPH_VERSION, .description = "Checklists and task headings in Markdown"};
  }

  static SourceInfo source_info() {
    SourceInfo info{.file_extensions = {".md", ".markdown", ".txt"}};
    add_usual_places(
        info, 1, {"PRD.md", "prd.md", "fix_plan.md", "@fix_plan.md", "IMPLEMENTATION_PLAN.md", "TASKS.md", "tasks.md"});
    add_patterns(info, 2,
                 {"tasks/*.md", "plans/*.md", "docs/plans/*.md", "specs/*/tasks.md", ".kiro/specs/*/tasks.md",
                  "openspec/changes/*/tasks.md"});
    add_patterns(info, 3, {"PLAN.md", "plan.md", "TODO.md", "todo.md", "BACKLOG.md", "docs/PRD.md", "docs/prd.md"});
    return info;
  }

  Backlog list(std::string_view bytes) override {
    const Document document(bytes);
    return list_tasks(Plan(document));
  }

  std::string record(std::string_view bytes, const StateChange& change) override {
    const Document document(bytes);
    const Plan plan(document);
    return with_state(plan, plan.tasks[index_of(identify_tasks(plan), change.id)], change.state);
  }
};

}  // namespace
}  // namespace ralph::sources

RALPH_EXPORT_PLUGIN(ralph::sources::MarkdownSource);
