// The tools that the model is given.
#pragma once

#include <map>
#include <ralph/engine.hpp>
#include <span>

#include "reply.hpp"
#include "workspace.hpp"

namespace ralph::ollama {

class Toolbox {
public:
  struct Limits {
    size_t result_size;
    uint64_t command_seconds;
  };

  Toolbox(const std::string& folder, Limits limits, Session& session)
      : m_workspace(folder), m_limits(limits), m_session(session) {}

  // The `tools` of a request.
  static std::string definitions();

  // Reports the call, carries it out and returns what to tell the model. A mistake of the model's is such a result.
  std::string use(const ToolCall& call);

private:
  using Arguments = std::map<std::string, std::string>;
  struct Tool;
  struct Ended;

  static std::span<const Tool> tools();

  std::string read(const Arguments& arguments);
  std::string write(const Arguments& arguments);
  std::string edit(const Arguments& arguments);
  std::string search(const Arguments& arguments);
  std::string run(const Arguments& arguments);
  Ended execute(const Strings& argv);

  Workspace m_workspace;
  Limits m_limits;
  Session& m_session;
};

}  // namespace ralph::ollama
