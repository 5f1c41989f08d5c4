#include "cli/commands/commands.hpp"
#include "system/text.hpp"

namespace ralph {

int plan_command(App& /*app*/) { fail("`ralph plan` is not built yet"); }

}  // namespace ralph
