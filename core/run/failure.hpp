#pragma once

#include "journal/events.hpp"

namespace ralph {

// Why an attempt did not land.
struct Failure {
  std::string reason;    // One line, for people.
  std::string detail{};  // For the next attempt.
  Hold hold = Hold::failed;
  bool is_final = false;  // Another attempt cannot help.

  static Failure final(Hold hold, std::string reason) { return {std::move(reason), {}, hold, true}; }
};

// Unwinds a task because the run is ending. It costs the task no attempt.
class Halt : public Error {
public:
  Halt(Ending ending, const std::string& reason) : Error(reason), m_ending(ending) {}
  Ending ending() const { return m_ending; }

  static Halt interrupted() { return {Ending::interrupted, "the run ended first"}; }

private:
  Ending m_ending;
};

}  // namespace ralph
