#include "cli/relocation.hpp"

#include "cli/checkout.hpp"
#include "cli/mirror.hpp"
#include "cli/preparation.hpp"
#include "cli/task_file.hpp"
#include "cli/views/terminal.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// Paths that were given for this checkout now mean the same files in the other.
void move_to_checkout(App& app, const fs::path& folder, const fs::path& task_file) {
  const fs::path root = app.repository().root();
  if (!task_file.empty()) {
    const fs::path real = fs::weakly_canonical(task_file);
    app.config().set("prd", is_within(real, root) ? folder / real.lexically_relative(root) : real,
                     app.config().layer_of("prd").value_or(Config::Layer::user_file));
  }
  if (const fs::path prompt = app.config().path("prompt", root); !prompt.empty()) {
    app.config().set("prompt", prompt);
  }
  const fs::path here = folder / fs::current_path().lexically_relative(root);
  app.move_to(fs::is_directory(here) ? here : folder);
}

void open_feature(App& app, const fs::path& folder) {
  if (!fs::exists(folder / ".git")) {
    if (fs::exists(folder) && !fs::is_empty(folder)) {
      fail("{} already exists. Move it away, or choose another name for the feature.", folder.string());
    }
    require_usable(app.repository());
    const Preparation prepared(app, open_ledger(app));
    create_feature_worktree(app, *prepared.ledger, folder);
  } else if (Repository(folder).common_dir() != app.repository().common_dir()) {
    fail("{} belongs to another repository. Move it away, or choose another name for the feature.", folder.string());
  }
  move_to_checkout(app, folder, app.config().path("prd", app.repository().root()));
  if (!app.config().flag("json")) {
    print_line("Working in " + folder.string());
  }
}

}  // namespace

void move_to_feature(App& app) {
  if (const std::optional<fs::path> folder = feature_folder(app)) {
    open_feature(app, *folder);
  }
}

void move_to_mirror(App& app) {
  require_usable(app.repository());
  const std::unique_ptr<Ledger> ledger = open_ledger(app);
  move_to_checkout(app, open_mirror(app, *ledger), ledger->file());
}

}  // namespace ralph
