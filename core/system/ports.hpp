#pragma once

namespace ralph {

// The first TCP port from `first` on that nothing listens on, and that this process has not handed out before.
int unused_port(int first);

}  // namespace ralph
