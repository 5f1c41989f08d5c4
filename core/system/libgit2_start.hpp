#pragma once

namespace ralph {

// Call it before any use of libgit2. Only the first call does anything.
void start_libgit2();

}  // namespace ralph
