#include "cli/views/live_view.hpp"

#include <bit>

#include "system/text.hpp"

namespace ralph {
namespace {

constexpr Seconds k_between_frames(0.125);
constexpr Seconds k_between_accounts(30);

}  // namespace

LiveView::LiveView(const Config& config, Console& console)
    : m_log(config), m_console(console), m_is_for_person(!config.flag("json")), m_is_verbose(config.flag("verbose")) {
  if (m_is_for_person) {
    m_thread = thread_without_signals([this](const std::stop_token& stop) { keep_time(stop); });
  }
}

LiveView::~LiveView() {
  m_thread = {};
  m_console.show_footer({});
}

void LiveView::observe(const Event& event, const RunState& state) {
  const bool is_said = std::holds_alternative<AgentSaid>(event.body);
  if (m_is_verbose && (is_said || std::holds_alternative<ToolCalled>(event.body)) && !m_console.has_room()) {
    ++m_left_out;
  } else {
    if (const size_t count = std::exchange(m_left_out, 0); count > 0) {
      m_log.tell(
          fmt::format("The output was not being read, so {} of agents were left out. `ralph logs TASK` has them.",
                      count_of(count, "line")));
    }
    m_log.observe(event, state);
    flush_output();
  }
  if (m_is_for_person && !is_said) {
    Glance glance(state);
    const std::lock_guard lock(m_mutex);
    m_glance = std::move(glance);
  }
}

Glance LiveView::latest() {
  const std::lock_guard lock(m_mutex);
  return m_glance;
}

void LiveView::keep_time(const std::stop_token& stop) {
  const bool has_footer = has_screen();
  Instant next_account = deadline_after(k_between_accounts);
  while (sleep_for(has_footer ? k_between_frames : k_between_accounts, stop)) {
    const Glance glance = latest();
    if (now() >= next_account) {
      next_account += std::chrono::duration_cast<Instant::duration>(k_between_accounts);
      next_account = next_account > now() ? next_account : deadline_after(k_between_accounts);
      give_account(glance);
    }
    if (has_footer && glance.progress.total > 0) {
      m_console.show_footer(footer_rows(glance, epoch_seconds(), terminal_size()));
    }
  }
}

// A task of which there is nothing new to say is mentioned less and less often.
void LiveView::give_account(const Glance& glance) {
  std::map<std::string, Told> earlier = std::exchange(m_told, {});
  for (const BusySlot& busy : glance.busy) {
    const Told& before = earlier[busy.task];
    const size_t unchanged = before.revision == busy.revision ? before.times_unchanged + 1 : 0;
    m_told[busy.task] = {busy.revision, unchanged};
    if (unchanged == 0 || std::has_single_bit(unchanged)) {
      const std::string news = unchanged > 0         ? "no new step"
                               : busy.recent.empty() ? one_line(busy.activity.subject)
                                                     : join(busy.recent, "; ");
      m_log.tell(fmt::format("[{}] {} after {}{}{}", busy.task, busy.activity.label,
                             duration_text(epoch_seconds() - busy.started), news.empty() ? "" : ": ", news));
    }
  }
}

}  // namespace ralph
