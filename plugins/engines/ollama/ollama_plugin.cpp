#include "ollama/ollama_engine.hpp"

RALPH_EXPORT_PLUGIN(ralph::ollama::OllamaEngine);
