/* meter REPORT COMMAND...: runs the command, and writes its seconds, its CPU seconds and the peak kilobytes of its
 * largest process to REPORT. A child of Python would report Python's own peak. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static pid_t child;

static void pass_on(int number) { kill(child, number); }

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds_of(struct timeval time) { return (double)time.tv_sec + (double)time.tv_usec / 1e6; }

int main(int argc, char** argv) {
  const double started = now();
  if (argc < 3 || (child = fork()) < 0) {
    return 126;
  }
  if (child == 0) {
    execvp(argv[2], argv + 2);
    _exit(127);
  }
  signal(SIGTERM, pass_on);
  int status = 0;
  struct rusage usage;
  wait4(child, &status, 0, &usage);
  const double seconds = now() - started;
  FILE* report = fopen(argv[1], "w");
  if (report == NULL) {
    return 126;
  }
  fprintf(report, "%f %f %ld\n", seconds, seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime), usage.ru_maxrss);
  fclose(report);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
