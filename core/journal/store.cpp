#include "journal/store.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <fstream>

#include "journal/journal.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

struct flock whole_file_lock() {
  struct flock lock {};
  lock.l_type = F_WRLCK;
  lock.l_whence = SEEK_SET;
  return lock;
}

bool has_begun(const fs::path& run) { return !read_run_start(run).run.empty(); }

std::vector<fs::path> run_folders(const fs::path& store) { return glob(store, "runs/[0-9]*"); }

}  // namespace

Store::Store(const Repository& repository)
    : Store(repository.common_dir() / "ralph",
            repository.git_dir() == repository.common_dir() ? "" : repository.git_dir().filename().string()) {}

Store::Store(fs::path top, std::string checkout_name)
    : m_top(std::move(top)),
      m_checkout_name(std::move(checkout_name)),
      m_folder(m_checkout_name.empty() ? m_top : m_top / "checkouts" / m_checkout_name) {}

std::vector<Store> Store::with_others() const {
  std::vector<Store> stores{*this};
  if (!m_checkout_name.empty()) {
    stores.push_back({m_top, ""});
  }
  for (const fs::path& other : glob(m_top, "checkouts/*")) {
    if (other != m_folder) {
      stores.push_back({m_top, other.filename()});
    }
  }
  return stores;
}

std::vector<fs::path> Store::runs() const {
  std::vector<fs::path> folders = run_folders(m_folder);
  std::erase_if(folders, [](const fs::path& run) { return !has_begun(run); });
  return folders;
}

std::optional<fs::path> Store::latest_run() const {
  const std::vector<fs::path> folders = run_folders(m_folder);
  const auto latest = std::find_if(folders.rbegin(), folders.rend(), has_begun);
  return latest == folders.rend() ? std::nullopt : std::optional(*latest);
}

fs::path Store::new_run() const {
  // Numbered, because the clock can go back.
  const std::vector<fs::path> folders = run_folders(m_folder);
  const long last = folders.empty() ? 0 : std::stol(folders.back().filename());
  return m_folder / "runs" / fmt::format("{:06}", last + 1);
}

std::optional<int> Store::runner() const {
  if (!fs::exists(m_folder / "runner.lock")) {
    return std::nullopt;
  }
  struct flock lock = whole_file_lock();
  fcntl(File::open(m_folder / "runner.lock", O_RDONLY).get(), F_GETLK, &lock);
  return lock.l_type == F_UNLCK ? std::nullopt : std::optional(lock.l_pid);
}

Store store_to_watch(const Store& own) {
  const std::vector<Store> stores = own.with_others();
  const auto is_live = [](const Store& store) { return store.runner().has_value(); };
  if (is_live(own) || std::ranges::count_if(stores, is_live) == 1) {
    return *std::ranges::find_if(stores, is_live);
  }
  if (!own.checkout_name().empty() && own.latest_run()) {
    return own;
  }
  return *std::ranges::max_element(stores, {}, [](const Store& store) {
    const std::optional<fs::path> run = store.latest_run();
    return run ? fs::last_write_time(journal_file(*run)) : fs::file_time_type::min();
  });
}

RunState read_run(const fs::path& run_folder) {
  RunState state;
  JournalReader(run_folder).read([&](const Event& event) { state.apply(event); });
  return state;
}

RunStarted read_run_start(const fs::path& run_folder) {
  std::ifstream journal(journal_file(run_folder));
  std::string line;
  std::getline(journal, line);
  const std::optional<Event> event = event_from_json(line);
  return event && !journal.eof() && std::holds_alternative<RunStarted>(event->body) ? std::get<RunStarted>(event->body)
                                                                                    : RunStarted();
}

RunnerLock::RunnerLock(const Store& store)
    : m_runner(File::append_to(store.folder() / "runner.lock")),
      m_children(File::append_to(store.folder() / "children.lock")) {
  // The first kind of lock belongs to a process and tells its id; the second is inherited, and so outlives it.
  if (struct flock lock = whole_file_lock(); fcntl(m_runner.get(), F_SETLK, &lock) != 0) {
    if (errno != EAGAIN && errno != EACCES) {
      fail_with_errno("lock " + store.folder().string());
    }
    fail(
        "ralph is already running in this checkout, as process {}. See it with `ralph status`, or end it with "
        "`ralph stop`.",
        store.runner().value_or(0));
  }
  flock(m_children.get(), LOCK_EX);
  Child::share_lock(m_children.get());
}

RunnerLock::~RunnerLock() { Child::share_lock(-1); }

}  // namespace ralph
