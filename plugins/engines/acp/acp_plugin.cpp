#include "acp/acp_engine.hpp"

RALPH_EXPORT_PLUGIN(ralph::acp::AcpEngine);
