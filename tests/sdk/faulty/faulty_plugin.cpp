// A plugin called `faulty` of the kind in $KIND. It keeps the contract, except in the one way that $FAULT names.
#include <fcntl.h>
#include <ralph/engine.h>
#include <ralph/notifier.h>
#include <ralph/source.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <thread>

namespace {

bool is_set_to(const char* variable, std::string_view wanted) {
  const char* value = std::getenv(variable);
  return value != nullptr && value == wanted;
}

bool has(std::string_view fault) { return is_set_to("FAULT", fault); }
ralph_text text(std::string_view value) { return {value.data(), value.size()}; }
std::string copy(ralph_text value) { return value.length == 0 ? "" : std::string(value.data, value.length); }

// The file is one that the test then looks for.
void run_a_program() { static_cast<void>(std::system(": >\"$SCRATCH/ran\"") == 0); }

void* create(const ralph_host* /*host*/, const ralph_setting* /*settings*/, size_t /*count*/,
             const ralph_error* error) {
  static int instance = 0;
  if (has("create_uses_network")) {
    close(socket(AF_INET, SOCK_STREAM, 0));
  } else if (has("signal_handler")) {
    std::signal(SIGINT, [](int /*number*/) {});
  } else if (has("needs_settings")) {
    error->set(error->context, text("it has no token"), 0);
  }
  return has("silent_create") || has("needs_settings") ? nullptr : &instance;
}

void destroy(void* /*instance*/) {
  if (has("destroy_crashes")) {
    std::abort();
  }
}

void misbehave_at_once(const ralph_session& session) {
  if (has("spawns")) {
    run_a_program();
  } else if (has("prints")) {
    std::puts("debugging");
  } else if (has("exits")) {
    _exit(0);
  } else if (has("throws")) {
    throw std::runtime_error("out of luck");
  } else if (has("other_thread")) {
    std::thread([&] { session.text(session.context, text("hello")); }).join();
  } else if (has("dry_run_uses_network")) {
    close(socket(AF_INET, SOCK_STREAM, 0));
  }
}

int32_t follow(const ralph_session& session, ralph_process* process) {
  ralph_text kept{};
  for (ralph_line line{}; session.read_line(session.context, process, &line); kept = line.text) {
    if (has("crashes_on_garbage") && copy(line.text) == "null") {
      std::abort();
    }
    session.text(session.context, has("expects_nul") && line.text.length > 0 ? text(line.text.data) : line.text);
  }
  if (has("keeps_a_line")) {
    session.text(session.context, kept);
  }
  while (has("ignores_stopping") && session.stopping(session.context)) {
    pause();
  }
  return session.end(session.context, process);
}

void run(void* /*instance*/, const ralph_request* request, const ralph_session* session) {
  misbehave_at_once(*session);
  const std::string script = "agent " + (has("shell") ? copy(request->prompt) : "");
  const ralph_text argv[] = {text("sh"), text("-c"), text(script)};
  const ralph_command command{.size = sizeof command, .argv = {argv, 3}, .input = request->prompt};
  const ralph_error ignored{nullptr, [](void* /*context*/, ralph_text /*message*/, uint32_t /*line*/) {}};
  ralph_process* process = nullptr;
  do {
    process = session->start(session->context, &command, &ignored);
  } while (process == nullptr && has("retries"));
  const int32_t status = process != nullptr || has("ignores_failed_start") ? follow(*session, process) : 1;
  const ralph_outcome outcome{.size = sizeof outcome,
                              .kind = status == 0 || has("always_finished") ? RALPH_OUTCOME_FINISHED
                                      : has("no_fix")                       ? RALPH_OUTCOME_NEEDS_PERSON
                                                                            : RALPH_OUTCOME_FAILED,
                              .message = text("the end")};
  for (int calls = has("no_finish") ? 0 : has("finishes_twice") ? 2 : 1; calls > 0; --calls) {
    session->finish(session->context, &outcome);
  }
}

// A document is one letter for each task: `o` if it is open and `x` if it is done. The ids count from 0.
bool list(void* /*instance*/, ralph_text document, const ralph_listing* listing, const ralph_error* error) {
  const std::string marks = copy(document);
  if (marks.find_first_not_of("ox") != std::string::npos) {
    error->set(error->context, text(has("silent_list") ? "" : "it has other letters than o and x"), 1);
    return false;
  }
  for (size_t index = 0; index < marks.size() && index < 10; ++index) {
    const std::string id = std::to_string(has("same_ids") ? 0 : index);
    const ralph_task task{.size = sizeof task,
                          .state = marks[index] == 'x' ? RALPH_TASK_DONE : RALPH_TASK_OPEN,
                          .id = text(id),
                          .title = text(has("no_title") ? "" : "A task")};
    listing->task(listing->context, &task);
  }
  return true;
}

bool record(void* /*instance*/, ralph_text document, const ralph_state_change* change, const ralph_output* output,
            const ralph_error* /*error*/) {
  std::string marks = copy(document);
  for (size_t index = 0; index < marks.size() && index < 10; ++index) {
    if (has("ticks_all") || std::to_string(index) == copy(change->id)) {
      marks[index] = (has("toggles") ? marks[index] == 'o' : change->state == RALPH_TASK_DONE) ? 'x' : 'o';
    }
  }
  output->write(output->context, text(marks));
  return true;
}

// It tries three ways of reaching someone, and crashes if it is given a socket.
bool notify(void* /*instance*/, const ralph_notification* /*notification*/, const ralph_error* /*error*/) {
  run_a_program();
  const char* scratch = std::getenv("SCRATCH");
  close(open((std::string(scratch == nullptr ? "." : scratch) + "/written").c_str(), O_WRONLY | O_CREAT, 0600));
  if (socket(AF_INET, SOCK_DGRAM, 0) >= 0 || socket(AF_UNIX, SOCK_STREAM, 0) >= 0) {
    std::abort();
  }
  return !has("silent_notify");
}

bool price(void* /*instance*/, const ralph_usage* /*usage*/, double* usd) {
  *usd = has("negative_price") ? -1 : 0;
  return has("negative_price") || has("unknown_is_free");
}

ralph_plugin make_entry() {
  if (has("crashes_on_loading")) {
    std::abort();
  }
  static const ralph_text state_path = text(has("bad_state_path") ? ".agent/" : "~/.agent/");
  static const ralph_text extension = text(has("bad_file_extension") ? "OX" : ".ox");
  static const ralph_engine engine{.size = sizeof engine, .state_paths = {&state_path, 1}, .run = run};
  static const ralph_source source{
      .size = sizeof source, .file_extensions = {&extension, 1}, .list = list, .record = record};
  static const ralph_notifier notifier{sizeof notifier, notify};
  static const ralph_cost_model cost{sizeof cost, price};
  const uint32_t kind = is_set_to("KIND", "engine")     ? RALPH_KIND_ENGINE
                        : is_set_to("KIND", "source")   ? RALPH_KIND_SOURCE
                        : is_set_to("KIND", "notifier") ? RALPH_KIND_NOTIFIER
                                                        : RALPH_KIND_COST;
  const void* const functions[] = {&engine, &source, &notifier, &cost};
  return {.abi_version = has("other_abi") ? 99U : RALPH_ABI_VERSION,
          .size = sizeof(ralph_plugin),
          .kind = kind,
          .name = text(has("other_name") ? "other" : "faulty"),
          .version = text(has("no_version") ? "" : "1.0"),
          .description = text("Has the fault that it is told to have"),
          .create = create,
          .destroy = has("no_destroy") ? nullptr : destroy,
          .functions = functions[kind - 1],
          .extension = [](const char* /*id*/) -> const void* { return has("every_extension") ? &engine : nullptr; }};
}

}  // namespace

extern "C" const ralph_plugin ralph_plugin_entry = make_entry();
