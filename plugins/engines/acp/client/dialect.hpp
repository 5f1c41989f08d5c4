// Where an agent departs from the protocol in a way that its messages do not reveal.
#pragma once

#include <string_view>

namespace ralph::acp {

struct Dialect {
  bool output_lacks_thoughts = false;  // Although its total adds up without them.
  bool counts_last_request_only = false;
  bool notices_in_messages = false;  // "Info: ..." and "Error: ..." arrive as if the model had said them.

  // From `agentInfo.name`.
  static Dialect of(std::string_view agent) {
    return {.output_lacks_thoughts = agent == "gemini-cli",
            .counts_last_request_only = agent == "OpenCode",
            .notices_in_messages = agent == "Copilot"};
  }
};

}  // namespace ralph::acp
