#pragma once

namespace ralph {

// What a plugin on trial is held to. It can never start a process or open a socket; these say whether trying is a
// fault.
struct Restraints {
  bool must_not_spawn = false;    // Trying kills the process with SIGSYS.
  bool must_not_connect = false;  // Trying raises SIGSYS, which a handler can catch.
  bool may_write_files = false;
};

// Holds this process to them for good, and makes it die with its parent. Throws if the system cannot.
// Like the sandbox, it is a guard against accidents and not against a hostile library.
void restrain_process(const Restraints& restraints);

}  // namespace ralph
