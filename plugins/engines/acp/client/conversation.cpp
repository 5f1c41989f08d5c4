#include "conversation.hpp"

#include <charconv>

#include "common/failure.hpp"

namespace ralph::acp {
namespace {

constexpr uint64_t k_protocol_version = 1;
constexpr double k_authentication_required = -32000;

// Ids differ between agents; kinds do not. "Always" is the last resort, since an agent may remember it after the run.
std::string permission(Json options) {
  for (const std::string_view kind : {"allow_once", "allow_always"}) {
    for (const Json option : options.items()) {
      if (option["kind"].text() == kind) {
        return json_object({{"outcome", json_string("selected")}, {"optionId", option["optionId"].dump()}});
      }
    }
  }
  return json_object({{"outcome", json_string("cancelled")}});
}

// "401 Incorrect API key", "Authentication failed (HTTP 401)" or "Last error: 429 Slow down". 0 if there is none.
uint64_t stated_http_status(std::string_view text) {
  for (const std::string_view marker : {"Last error: ", "HTTP "}) {
    if (const size_t found = text.find(marker); found != std::string_view::npos) {
      text.remove_prefix(found + marker.size());
      break;
    }
  }
  uint64_t status = 0;
  std::from_chars(text.data(), text.data() + text.size(), status);
  return status >= 400 && status < 600 ? status : 0;
}

Failure read_failure(Json error) {
  const Json data = error["data"];
  const std::string_view details = data["details"] ? data["details"].text() : data.text();
  const uint64_t code = error["code"].count();
  return {std::string(error["message"].text()).append(details.empty() ? "" : ": ").append(details),
          code >= 400 && code < 600 ? code : stated_http_status(details)};
}

}  // namespace

Conversation::Conversation(const Request& request, std::string program, Session& session, ralph_process* process)
    : m_request(request), m_program(std::move(program)), m_session(session), m_process(process) {
  // With no files or terminal on offer, the agent uses its own tools, inside its confinement.
  ask(Step::initialize, "initialize",
      {{"protocolVersion", std::to_string(k_protocol_version)},
       {"clientCapabilities", R"({"fs":{"readTextFile":false,"writeTextFile":false},"terminal":false})"},
       {"clientInfo", json_object({{"name", json_string("ralph")}, {"version", json_string(RALPH_VERSION)}})}});
}

void Conversation::receive(std::string_view line) {
  // A request that the host has cut short still needs an answer, or the agent would wait for ever.
  const Json message = line.size() < RALPH_MAX_LINE_LENGTH
                           ? m_reader.read(line)
                           : m_reader.read(std::string(line.substr(0, line.find(",\"params\":"))) + "}");
  // The agent numbers its own requests, so an id alone does not make a response.
  if (message["method"] && message["id"]) {
    answer(message);
  } else if (message["method"].text() == "session/update") {
    on_update(message["params"]);
  } else if (!message["method"] && message["id"].count() == static_cast<uint64_t>(m_step)) {
    if (message["error"]) {
      m_conclusion = refusal(message["error"]);
    } else {
      on_result(message["result"]);
    }
  }
}

Outcome Conversation::outcome(const Exit& exit) {
  m_turn.finish();
  if (m_conclusion) {
    return *m_conclusion;
  }
  Outcome outcome = classify(exit, login());
  if (m_step == Step::initialize && outcome.kind == Outcome::Kind::failed && exit.status < 128) {
    return Outcome::needs_person(
        outcome.message,
        "check that --command starts the agent in its Agent Client Protocol mode, as `gemini --acp` does");
  }
  return outcome;
}

void Conversation::ask(Step step, std::string_view method, const JsonMembers& params) {
  m_step = step;
  send({{"id", std::to_string(static_cast<uint64_t>(step))},
        {"method", json_string(method)},
        {"params", json_object(params)}});
}

void Conversation::send(JsonMembers message) {
  message.emplace(message.begin(), "jsonrpc", json_string("2.0"));
  m_session.write(m_process, json_object(message) + "\n");
}

void Conversation::answer(Json request) {
  if (request["method"].text() != "session/request_permission") {
    send({{"id", request["id"].dump()}, {"error", R"({"code":-32601,"message":"Method not found"})"}});
    return;
  }
  m_turn.on_permission_request(request["params"]["toolCall"]);
  send(
      {{"id", request["id"].dump()}, {"result", json_object({{"outcome", permission(request["params"]["options"])}})}});
}

void Conversation::on_update(Json params) {
  m_session.text("");
  if (m_step != Step::prompt || params["sessionId"].text() != m_session_id) {
    return;
  }
  const Json update = params["update"];
  m_models.read(update);
  m_turn.on_update(update);
  m_accounts.on_update(update);
}

void Conversation::on_result(Json result) {
  switch (m_step) {
  case Step::initialize:
    on_initialized(result);
    break;
  case Step::open:
    on_opened(result);
    break;
  case Step::choose_model:
    m_models.set_current(m_request.model);
    m_models.read(result);
    prompt();
    break;
  case Step::prompt:
    m_accounts.on_result(result);
    m_conclusion = ending(result);
    break;
  }
}

void Conversation::on_initialized(Json result) {
  if (result["protocolVersion"].count() != k_protocol_version) {
    m_conclusion = Outcome::needs_person("the agent speaks version " + result["protocolVersion"].dump()
                                             + " of the Agent Client Protocol, and ralph version 1",
                                         "update whichever of the two is older");
    return;
  }
  m_dialect = Dialect::of(result["agentInfo"]["name"].text());
  ask(Step::open, "session/new", {{"cwd", json_string(m_request.folder)}, {"mcpServers", "[]"}});
}

void Conversation::on_opened(Json result) {
  m_session_id = result["sessionId"].text();
  m_models.read(result);
  const std::string wanted = m_models.id_of(m_request.model);
  if (m_session_id.empty()) {
    m_conclusion = Outcome::failed("the agent opened a session without an id");
  } else if (m_request.model.empty() || wanted == m_models.current_id()) {
    prompt();
  } else if (m_models.option_id().empty()) {
    ask(Step::choose_model, "session/set_model",
        {{"sessionId", json_string(m_session_id)}, {"modelId", json_string(wanted)}});
  } else {
    ask(Step::choose_model, "session/set_config_option",
        {{"sessionId", json_string(m_session_id)},
         {"configId", json_string(m_models.option_id())},
         {"value", json_string(wanted)}});
  }
}

void Conversation::prompt() {
  const std::string block = json_object({{"type", json_string("text")}, {"text", json_string(m_request.prompt)}});
  ask(Step::prompt, "session/prompt", {{"sessionId", json_string(m_session_id)}, {"prompt", "[" + block + "]"}});
}

Outcome Conversation::ending(Json result) {
  const std::string message = m_turn.finish();
  if (result["stopReason"].text() != "end_turn") {
    return Outcome::failed("the agent stopped early, with the reason " + result["stopReason"].dump());
  }
  // Without usage the model has not spoken, so these are the agent's own words.
  if (m_dialect.notices_in_messages && !result["usage"] && message.starts_with("Error: ")) {
    return classify(Failure{message, stated_http_status(message)}, login());
  }
  return Outcome::finished(message);
}

Outcome Conversation::refusal(Json error) const {
  const Failure failure = read_failure(error);
  if (m_step == Step::choose_model) {
    const std::string offered = m_models.list();
    return Outcome::needs_person("the agent did not accept the model `" + m_request.model + "`: " + failure.message,
                                 offered.empty()
                                     ? "leave out --model, and put the agent's own option for it in --command"
                                     : "give --model one of " + offered);
  }
  Outcome outcome = classify(failure, login());
  // Some agents use this code for any error, so what the message says comes first.
  if (outcome.kind == Outcome::Kind::failed && error["code"].number() == k_authentication_required) {
    return Outcome::needs_person(outcome.message, login());
  }
  return outcome;
}

std::string Conversation::login() const { return "run `" + m_program + "` yourself and sign in, or set its API key"; }

}  // namespace ralph::acp
