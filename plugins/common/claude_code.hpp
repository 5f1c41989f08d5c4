// How Claude Code is started, whichever service it talks to.
#pragma once

#include "command_line.hpp"

namespace ralph {

CommandLine claude_code_command(const Request& request);

EngineInfo claude_code_info(uint32_t flags, Strings programs);

}  // namespace ralph
