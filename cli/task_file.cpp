#include "cli/task_file.hpp"

#include <algorithm>

#include "cli/publishing.hpp"
#include "journal/journal.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

// Only sources of documents: others may be slow to load, and are used only by name.
std::vector<const Descriptor*> file_sources(App& app) {
  std::vector<const Descriptor*> sources = app.plugins().catalog().all(PluginKind::source);
  std::erase_if(sources, [](const Descriptor* source) { return source->source.file_extensions.empty(); });
  return sources;
}

// "prd" is what an earlier runner calls any task file.
std::string named_source(App& app) {
  const Config& config = app.config();
  if (config.layer_of("prd") > std::max(config.layer_of("source"), config.layer_of("github"))) {
    return {};
  }
  return config.layer_of("github") > config.layer_of("source") ? "github"
         : config.text("source") == "prd"                      ? ""
                                                               : config.text("source");
}

std::string source_for(App& app, const fs::path& file) {
  if (!named_source(app).empty()) {
    return named_source(app);
  }
  const auto reads_it = [&](const Descriptor& source) {
    return contains(source.source.file_extensions, lower_case(file.extension().string()));
  };
  if (const Descriptor* source = app.plugins().catalog().best(PluginKind::source, reads_it)) {
    return source->name;
  }
  Strings known;
  for (const Descriptor* source : file_sources(app)) {
    std::ranges::copy(source->source.file_extensions, std::back_inserter(known));
  }
  fail("no task source reads {}. The known extensions are {}; for another, name the format with --source.",
       file.string(), join(known, ", "));
}

std::unique_ptr<Ledger> ledger_for(App& app, const fs::path& file) {
  const std::string source = source_for(app, file);
  return std::make_unique<Ledger>(app.plugins().source(source), source, file, app.repository().root());
}

std::map<uint32_t, std::vector<fs::path>> candidates_by_rank(App& app, const fs::path& folder) {
  std::map<uint32_t, std::vector<fs::path>> candidates;
  std::set<fs::path> seen;
  std::multimap<uint32_t, std::string> patterns;
  for (const Descriptor* source : file_sources(app)) {
    for (const UsualPath& path : source->source.usual_paths) {
      if (named_source(app).empty() || named_source(app) == source->name) {
        patterns.emplace(path.rank, path.pattern);
      }
    }
  }
  for (const auto& [rank, pattern] : patterns) {
    for (const fs::path& file : glob(folder, pattern)) {
      if (fs::is_regular_file(file) && seen.insert(fs::canonical(file)).second) {
        candidates[rank].push_back(file);
      }
    }
  }
  return candidates;
}

std::string task_file_of_last_run(App& app) {
  const std::optional<fs::path> run = app.store().latest_run();
  return run ? read_run_start(*run).task_file : "";
}

// Among files of one rank. A file that cannot be read may be the one that is meant, so it is never passed over
// silently, unless all that is wrong is that it holds no tasks.
std::unique_ptr<Ledger> choose(App& app, const std::vector<fs::path>& files, std::optional<NoTasks>& empty) {
  std::vector<std::unique_ptr<Ledger>> unfinished;
  std::unique_ptr<Ledger> finished;
  for (const fs::path& file : files) {
    std::unique_ptr<Ledger> ledger = ledger_for(app, file);
    try {
      if (ledger->plan()->open().empty()) {
        finished = std::move(ledger);
        continue;
      }
    } catch (const NoTasks& error) {
      empty = empty.value_or(error);
      continue;
    } catch (const Error&) {
      // Whoever reads it next reports that.
    }
    unfinished.push_back(std::move(ledger));
  }
  if (unfinished.size() <= 1) {
    return std::move(unfinished.empty() ? finished : unfinished[0]);
  }
  const std::string last = task_file_of_last_run(app);
  Strings names;
  for (std::unique_ptr<Ledger>& ledger : unfinished) {
    if (names.emplace_back(ledger->name()) == last) {
      return std::move(ledger);
    }
  }
  fail("several task files have open tasks: {}. Choose one with --prd FILE, or set `prd:` in {}.", some_of(names, 20),
       k_project_settings_file);
}

}  // namespace

std::vector<fs::path> usual_task_files(App& app, const fs::path& folder) {
  const auto candidates = candidates_by_rank(app, folder);
  return candidates.empty() ? std::vector<fs::path>() : candidates.begin()->second;
}

std::unique_ptr<Source> open_service(App& app, const std::string& name) {
  app.read_project_settings();
  tell_sources_of_remote(app);
  return app.plugins().source(name);
}

std::unique_ptr<Ledger> open_ledger(App& app) {
  app.read_project_settings();
  const fs::path& root = app.repository().root();
  if (const std::string source = named_source(app);
      !source.empty() && app.plugins().catalog().get(PluginKind::source, source).source.file_extensions.empty()) {
    return std::make_unique<Ledger>(open_service(app, source), source, fs::path(), root);
  }
  if (const fs::path named = app.config().path("prd", root); !named.empty()) {
    return ledger_for(app, named);
  }
  std::optional<NoTasks> empty;
  for (const fs::path& folder : fs::equivalent(".", root) ? std::vector{root} : std::vector{fs::current_path(), root}) {
    for (const auto& [rank, files] : candidates_by_rank(app, folder)) {
      if (std::unique_ptr<Ledger> ledger = choose(app, files, empty)) {
        return ledger;
      }
    }
  }
  if (empty) {
    throw NoTasks(*empty);
  }
  fail(
      "no task file was found in {} (such as prd.json, PRD.md or tasks.yaml). Name one with --prd FILE, or start one "
      "with `ralph init`.",
      root.string());
}

Strings other_open_backlogs(App& app, const Ledger& taken) {
  Strings names;
  for (const auto& [rank, files] : candidates_by_rank(app, app.repository().root())) {
    for (const fs::path& file : files) {
      try {
        if (const std::unique_ptr<Ledger> other = ledger_for(app, file);
            other->file() != taken.file() && !other->plan()->open().empty()) {
          names.push_back(other->name());
        }
      } catch (const Error&) {
        // It is no backlog.
      }
    }
  }
  return names;
}

const Task& task_named(const Plan& plan, const Ledger& ledger, const std::string& id) {
  if (const Task* task = plan.find(id)) {
    return *task;
  }
  Strings ids;
  for (const Task& task : plan.tasks()) {
    ids.push_back(task.id);
  }
  fail("there is no task `{}` in {}.{} `ralph tasks` lists the ids.", id, ledger.name(), suggestion(id, ids));
}

}  // namespace ralph
