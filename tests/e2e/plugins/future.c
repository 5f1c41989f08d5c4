/* Built for an ABI that does not exist yet. */
#include <ralph/plugin.h>

const ralph_plugin ralph_plugin_entry = {.abi_version = RALPH_ABI_VERSION + 1};
