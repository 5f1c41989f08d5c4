#include "cli/commands/commands.hpp"

int main(int argc, char** argv) { return ralph::run_program({argv + 1, argv + argc}); }
