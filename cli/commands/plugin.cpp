#include "cli/commands/commands.hpp"
#include "system/text.hpp"

namespace ralph {

int plugin_command(App& /*app*/) { fail("`ralph plugin` is not built yet"); }

}  // namespace ralph
