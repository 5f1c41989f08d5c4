// Where a run's work goes: the local branch, branches of its own, a shared remote branch, or pull requests.
#pragma once

#include "cli/app.hpp"
#include "run/claims.hpp"
#include "run/destination.hpp"

namespace ralph {

class Remote;

bool is_shared(const Config& config);
bool makes_pull_requests(const Config& config);

// Whether the run happens in a private mirror of the remote's branch.
inline bool uses_mirror(const Config& config) { return is_shared(config) && !makes_pull_requests(config); }

// Tells sources which remote and repository are meant. Call it before making an instance of one that is no file.
void tell_sources_of_remote(App& app);

class Publisher {
public:
  // Throws if the options cannot work with this backlog or remote.
  Publisher(App& app, const Ledger& ledger, const std::stop_token& stop);
  ~Publisher();

  Destination& destination() { return *m_destination; }
  Claims* claims() { return m_claims.get(); }

private:
  std::unique_ptr<Source> m_forge_source;
  std::unique_ptr<Remote> m_remote;
  std::unique_ptr<Claims> m_claims;
  std::unique_ptr<Destination> m_destination;
};

}  // namespace ralph
