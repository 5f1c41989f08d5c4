// The calls to an Ollama server, and what its errors mean.
#pragma once

#include <ralph/engine.hpp>

#include "http/client.hpp"
#include "http/url.hpp"
#include "reply.hpp"

namespace ralph::ollama {

// Thrown to end the run with this outcome.
struct Halt {
  Outcome outcome;
};

struct Model {
  std::string name;
  uint64_t max_context = 0;  // 0 if the server does not say.
  bool is_local = true;      // Else the server passes requests on to a paid service.
};

// Each call throws http::Failure if there is no whole response, as when the session stops.
class Server {
public:
  Server(http::Url url, Session& session) : m_url(std::move(url)), m_session(session) {}

  // With no name, the only model that is installed. Throws Halt unless it is there and can call tools.
  Model find_model(const std::string& name);

  Reply chat(std::string body);

  // For a reply that ended in an error.
  static Outcome meaning(const Reply& reply, const std::string& model);

private:
  http::Request request(std::string_view path, std::string body) const;
  std::string only_model();
  Reply refusal(const http::Response& response);

  http::Url m_url;
  Session& m_session;
  http::Client m_client;
  JsonReader m_reader;
};

// Whether the server's error has this phrase.
bool complains_of(const Reply& reply, std::string_view phrase);

}  // namespace ralph::ollama
