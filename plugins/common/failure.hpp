// What an agent's error means for the run.
#pragma once

#include <ralph/cli_engine.hpp>

namespace ralph {

// An error in the words of the agent's program or its service, never the model's.
struct Failure {
  std::string message{};
  uint64_t http_status = 0;  // 0 if it was not stated apart from the message.
};

// `login` says how to sign in to this agent. An error that is not recognised is a plain failure.
Outcome classify(const Failure& failure, std::string_view login);

// For a program that ended without its final event.
Outcome classify(const Exit& exit, std::string_view login);

// When the limit that a message speaks of lifts, in seconds since the epoch, or 0 if it does not say.
int64_t reset_time(std::string_view message, int64_t now);

}  // namespace ralph
