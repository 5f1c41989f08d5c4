#include "server.hpp"

#include <algorithm>

#include "common/failure.hpp"

namespace ralph::ollama {
namespace {

Outcome no_tool_support(const std::string& model) {
  return Outcome::needs_person("the model `" + model + "` cannot call tools, so it cannot change files",
                               "choose one for which `ollama show MODEL` lists tools, with --model");
}

Outcome not_ollama(int status) {
  return Outcome::needs_person("the server does not answer as Ollama does (HTTP " + std::to_string(status) + ")",
                               "check `plugins.ollama.url` and OLLAMA_HOST; the address has no /v1 or /api at its end");
}

// An old server lists no capabilities, and refuses the first request instead.
bool lacks_tools(Json capabilities) {
  const std::vector<Json> listed = capabilities.items();
  return !listed.empty()
         && std::none_of(listed.begin(), listed.end(), [](Json each) { return each.text() == "tools"; });
}

}  // namespace

bool complains_of(const Reply& reply, std::string_view phrase) { return reply.error.find(phrase) != std::string::npos; }

Model Server::find_model(const std::string& name) {
  Model model{name.empty() ? only_model() : name};
  const http::Response response = m_client.send(request("api/show", json_object({{"model", json_string(model.name)}})));
  if (!response.ok()) {
    throw Halt{meaning(refusal(response), model.name)};
  }
  const Json shown = m_reader.read(response.body);
  if (!shown) {
    throw Halt{not_ollama(response.status)};
  }
  if (lacks_tools(shown["capabilities"])) {
    throw Halt{no_tool_support(model.name)};
  }
  const Json facts = shown["model_info"];
  model.max_context = facts[std::string(facts["general.architecture"].text()) + ".context_length"].count();
  model.is_local = !shown["remote_host"] && !model.name.ends_with(":cloud") && !model.name.ends_with("-cloud");
  return model;
}

Reply Server::chat(std::string body) {
  ReplyReader reader;
  http::Request chat = request("api/chat", std::move(body));
  chat.timeout = std::chrono::hours(24);  // Loading a model takes minutes, and the host has timeouts of its own.
  chat.on_body = [&](std::string_view piece) {
    m_session.text("");
    reader.feed(piece);
  };
  const http::Response response = m_client.send(chat);
  return response.ok() ? reader.finish() : refusal(response);
}

Outcome Server::meaning(const Reply& reply, const std::string& model) {
  if (reply.error.empty() && reply.http_status / 100 != 5 && reply.http_status != 429) {
    return not_ollama(reply.http_status);
  }
  if (reply.http_status == 404) {
    return Outcome::needs_person(
        "Ollama has no model `" + model + "`",
        "get it with `ollama pull " + model + "`, or choose one of `ollama list` with --model");
  }
  if (complains_of(reply, "does not support tools")) {
    return no_tool_support(model);
  }
  const std::string message =
      "Ollama: " + (reply.error.empty() ? "HTTP " + std::to_string(reply.http_status) : reply.error);
  if (complains_of(reply, "invalid model name")) {
    return Outcome::needs_person(message, "choose one of `ollama list` with --model");
  }
  if (complains_of(reply, "memory")) {
    return Outcome::needs_person(message, "choose a smaller model, or lower `plugins.ollama.options.num_ctx`");
  }
  if (complains_of(reply, "option \"")) {
    return Outcome::needs_person(message, "correct it in `plugins.ollama.options`, or after `--`");
  }
  // An error in the middle of the stream is the server's own.
  return classify(Failure{message, static_cast<uint64_t>(reply.http_status == 0 ? 500 : reply.http_status)},
                  "sign in with `ollama signin`");
}

http::Request Server::request(std::string_view path, std::string body) const {
  return {.method = body.empty() ? "GET" : "POST",
          .url = m_url.text + std::string(path),
          .headers = {{"Content-Type", "application/json"}},
          .body = std::move(body),
          .cancelled = [this] { return m_session.stopping(); }};
}

std::string Server::only_model() {
  const http::Response response = m_client.send(request("api/tags", ""));
  if (!response.ok()) {
    throw Halt{meaning(refusal(response), "")};
  }
  const std::vector<Json> models = m_reader.read(response.body)["models"].items();
  std::string names;
  for (const Json model : models) {
    names.append(names.empty() ? "" : ", ").append(model["name"].text());
  }
  if (models.empty()) {
    throw Halt{Outcome::needs_person("Ollama has no models", "get one that can call tools with `ollama pull MODEL`")};
  }
  if (models.size() > 1) {
    throw Halt{Outcome::needs_person("Ollama has several models, and none was chosen", "give --model one of " + names)};
  }
  return names;
}

Reply Server::refusal(const http::Response& response) {
  return {.ending = Reply::Ending::error,
          .error = std::string(m_reader.read(response.body)["error"].text()),
          .http_status = response.status};
}

}  // namespace ralph::ollama
