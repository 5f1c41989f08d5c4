#include "cli/commands/commands.hpp"
#include "cli/options/old_spellings.hpp"

int main(int argc, char** argv) { return ralph::run_program(ralph::arguments_of({argv, argv + argc})); }
