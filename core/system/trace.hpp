// A diagnostic log of every process that is started, written to the file that RALPH_TRACE names.
#pragma once

#include <string>

namespace ralph {

bool is_tracing();
void write_trace(const std::string& message);

template <class MakeMessage>
void trace(MakeMessage make_message) {
  if (is_tracing()) {
    write_trace(make_message());
  }
}

}  // namespace ralph
