// With --shared, a run happens in a private worktree that mirrors the remote's branch.
#pragma once

#include "cli/app.hpp"
#include "run/ledger.hpp"

namespace ralph {

// Creates the mirror for the backlog's branch if need be, and returns its folder.
fs::path open_mirror(App& app, const Ledger& ledger);

// Brings the mirror, which is now the app's checkout, up to date.
void refresh_mirror(App& app);

// Lets the person's own branch catch up with the remote, if that is a plain fast-forward.
void catch_up(const Config& config, const fs::path& checkout);

struct Upstream {
  std::string remote;
  std::string branch;

  std::string name() const { return remote + "/" + branch; }
};

// What the mirror follows, once it has been opened.
std::optional<Upstream> upstream_of_mirror(const Config& config);

}  // namespace ralph
