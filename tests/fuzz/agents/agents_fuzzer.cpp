// Reads each input as the output of an ACP agent and as replies from Ollama. Whatever it is, all that the engines send
// back must be JSON, and Ollama's history must keep the task. The recordings in tests/unit make a good first corpus.
#include <cstdlib>
#include <sstream>

#include "../../support/fake_session.hpp"
#include "acp/acp_engine.hpp"
#include "ollama/history.hpp"

namespace ralph {
namespace {

void require(bool condition) {
  if (!condition) {
    std::abort();
  }
}

void read_as_acp(const std::string& input) {
  test::FakeSession session;
  test::FakeProcess& agent = session.processes.emplace_back();
  std::istringstream lines(input);
  for (std::string line; std::getline(lines, line);) {
    agent.output += line.substr(line.starts_with("< ") ? 2 : 0) + "\n";
  }
  session.on_write = [](test::FakeProcess&, std::string_view bytes) {
    require(bytes.find('\n') == bytes.size() - 1 && JsonReader().read(bytes)["jsonrpc"]);
  };
  const Request request{.prompt = "task", .model = input.size() % 4 == 0 ? "model" : ""};
  const Outcome outcome = acp::AcpEngine(Settings{{{"command", "agent"}}}).run(request, session);
  require(agent.ended && (outcome.kind == Outcome::Kind::finished || !outcome.message.empty()));
}

void read_as_ollama(const std::string& input) {
  ollama::ReplyReader reader;
  reader.feed(input.substr(0, input.size() / 2));
  reader.feed(input.substr(input.size() / 2));
  const ollama::Reply reply = reader.finish();

  ollama::History history("instructions", "task");
  for (int turn = 0; turn < 3; ++turn) {
    history.add({reply, Strings(reply.calls.size(), input.substr(0, 1000))});
  }
  JsonReader json;
  do {
    const std::vector<Json> messages = json.read(history.json()).items();
    require(messages.size() > 2 && messages[1]["content"].text() == "task");
  } while (history.shrink_to(history.size() / 2));
}

}  // namespace
}  // namespace ralph

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string input(reinterpret_cast<const char*>(data), size);
  ralph::read_as_acp(input);
  ralph::read_as_ollama(input);
  return 0;
}
