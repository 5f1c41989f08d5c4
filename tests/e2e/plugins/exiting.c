/* Ends the process that loads it. */
#include <unistd.h>

__attribute__((constructor)) static void end_the_process(void) { _exit(1); }
