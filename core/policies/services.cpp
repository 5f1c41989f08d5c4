#include "policies/services.hpp"

#include <fcntl.h>

#include "run/workspace.hpp"
#include "system/text.hpp"

namespace ralph {
namespace {

constexpr Seconds k_readiness_interval(0.1);
constexpr Seconds k_longest_probe(10);
constexpr size_t k_quoted_service_output = 1200;

}  // namespace

Services::Running::Running(const Service& service, Run& run)
    : m_service(service),
      m_run(run),
      m_site(
          make_site(run.repository, run.repository.root(), run.options, run.secrets, run.confined && service.confined)),
      m_log(run.journal.folder() / "services" / (service.name + ".log")) {
  m_site.environment.push_back("RALPH_RUN_FOLDER=" + run.journal.folder().string());
  std::ranges::copy(service.environment, std::back_inserter(m_site.environment));
  File::append_to(m_log);
  m_watcher = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

void Services::Running::watch(const std::stop_token& stop) {
  try {
    const Completed ended = run_logged(m_site.program(m_service.argv), m_log, Seconds(0), stop);
    m_ending = fmt::format("exited with status {}{}", ended.status, m_site.denial_hint(ended.output));
  } catch (const std::exception& error) {
    m_ending = fmt::format("failed ({})", error.what());
  }
  if (m_phase.exchange(Phase::gone) == Phase::ready && !stop.stop_requested()) {
    try {
      m_run.journal.warn(account(m_ending + ", and the run goes on without it"));
    } catch (const Error&) {
      // The observers have seen it, and the loop finds out for itself that the journal cannot be written.
    }
  }
}

void Services::Running::await_readiness() {
  const Instant deadline = deadline_after(m_service.ready_timeout);
  while (m_phase != Phase::gone && !(has_announced() && passes_probe(deadline))) {
    if (!sleep_for(k_readiness_interval, m_run.stop)) {
      throw Halt::interrupted();
    }
    if (now() >= deadline) {
      throw Error(account("was not ready after " + duration_text(m_service.ready_timeout.count())));
    }
  }
  if (Phase starting = Phase::starting; !m_phase.compare_exchange_strong(starting, Phase::ready)) {
    throw Error(account(m_ending + " before it was ready"));
  }
}

bool Services::Running::has_announced() {
  if (m_service.ready_text.empty() || m_searched == SIZE_MAX) {
    return true;
  }
  std::string output = File::open(m_log, O_RDONLY).read(m_searched);
  output.erase(output.rfind('\n') + 1);
  m_searched += output.size();
  const std::string lines = printable(output);  // Without colours.
  const size_t found = lines.find(m_service.ready_text);
  if (found == std::string::npos) {
    return false;
  }
  const size_t rest = found + m_service.ready_text.size();
  m_announced = trim(std::string_view(lines).substr(rest, lines.find('\n', rest) - rest));
  m_searched = SIZE_MAX;
  return true;
}

bool Services::Running::passes_probe(Instant deadline) const {
  const Seconds limit = std::clamp(Seconds(deadline - now()), k_readiness_interval, k_longest_probe);
  return m_service.ready_command.empty()
         || run_logged(m_site.program({"/bin/sh", "-c", m_service.ready_command}),
                       fs::path(m_log).replace_extension(".ready.log"), limit, m_run.stop)
                .ok();
}

std::string Services::Running::account(std::string_view what) const {
  const std::string output = printable(tail_of(read_tail(m_log, 2 * k_quoted_service_output), k_quoted_service_output));
  return fmt::format("the service `{}` {}. Its log is {}{}{}", m_service.name, what, m_log.string(),
                     trim(output).empty() ? "" : ", and ends:\n", trim(output));
}

void Services::before_run(Run& run) {
  for (const Service& service : m_services) {
    run.journal.note(fmt::format("Starting the service `{}`.", service.name));
    m_running.emplace_back(service, run).await_readiness();
  }
}

void Services::prepare(Run& /*run*/, Workspace& workspace) {
  Strings& environment = workspace.site().environment;
  for (const Running& running : m_running) {
    for (std::string& variable : running.variables(workspace.slot())) {
      if (!contains(environment, variable)) {
        environment.push_back(std::move(variable));
      }
    }
  }
}

std::string Services::prompt_section(const Ledger& /*ledger*/) const {
  std::string text;
  for (const Service& service : m_services) {
    text += section(fmt::format("The service `{}`", service.name), service.guide);
  }
  return text;
}

void Services::after_run(Run& /*run*/, Workspace* /*workspace*/) {
  while (!m_running.empty()) {
    m_running.pop_back();
  }
}

}  // namespace ralph
