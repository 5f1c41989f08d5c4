/* Stands in for Claude Code at almost no cost. A task's title tells it what to do: "step-12-500ms-3mb" waits half a
 * second, prints 3 MB of events and writes made/12. With AGENT_COMMITS set it also commits, as some runners expect. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

/* Other runners name the task only in the prompt, which may list other tasks before it. */
static const char* title_in(const char* prompt) {
  const char* const leads[] = {"Your Task:", "TASK: ", "## Task\n"};
  for (size_t i = 0; i < sizeof leads / sizeof *leads; ++i) {
    const char* lead = strstr(prompt, leads[i]);
    if (lead != NULL && strstr(lead, "step-") != NULL) {
      return strstr(lead, "step-");
    }
  }
  return "";
}

static const char* read_prompt(char** argv) {
  for (; *argv != NULL; ++argv) {
    if (strchr(*argv, '\n') != NULL) {
      return *argv;
    }
  }
  char* prompt = NULL;
  size_t capacity = 0;
  return getdelim(&prompt, &capacity, '\0', stdin) > 0 ? prompt : "";
}

static long say(const char* role, const char* block) {
  return printf("{\"type\":\"%s\",\"message\":{\"content\":[%s]}}\n", role, block);
}

/* In the proportions of a real transcript, where tool results are most of the bytes. */
static void chatter(long bytes) {
  char text[300];
  char result[2600];
  snprintf(text, sizeof text, "{\"type\":\"text\",\"text\":\"%0240d\"}", 0);
  snprintf(result, sizeof result, "{\"type\":\"tool_result\",\"tool_use_id\":\"x\",\"content\":\"%02400d\"}", 0);
  while (bytes > 0) {
    bytes -= say("assistant", text);
    bytes -=
        say("assistant", "{\"type\":\"tool_use\",\"id\":\"x\",\"name\":\"Read\",\"input\":{\"file_path\":\"a.c\"}}");
    bytes -= say("user", result);
  }
}

static int make_file(int number) {
  char text[64];
  mkdir("made", 0777);
  snprintf(text, sizeof text, "made/%d", number);
  FILE* file = fopen(text, "w");
  if (file == NULL || fputs(text, file) < 0 || fclose(file) != 0) {
    return 1;
  }
  return getenv("AGENT_COMMITS") == NULL ? 0 : system("git add made && exec git commit -qm Work");
}

int main(int argc, char** argv) {
  if (argc > 1 && strcmp(argv[1], "--version") == 0) {
    puts("2.1.0 (Claude Code)");
    return 0;
  }
  const char* prompt = read_prompt(argv);
  const char* title = getenv("RALPH_TASK_TITLE");
  int number = 0;
  long milliseconds = 0;
  long megabytes = 0;
  const char* step = title != NULL ? strstr(title, "step-") : title_in(prompt);
  if (step == NULL || sscanf(step, "step-%d-%ldms-%ldmb", &number, &milliseconds, &megabytes) != 3) {
    return 1;
  }
  const struct timespec pause = {milliseconds / 1000, milliseconds % 1000 * 1000000};
  nanosleep(&pause, NULL);
  chatter(megabytes * 1000000);
  if (make_file(number) != 0) {
    return 1;
  }
  say("assistant", "{\"type\":\"text\",\"text\":\"<promise>COMPLETE</promise>\"}");
  puts(
      "{\"type\":\"result\",\"subtype\":\"success\",\"is_error\":false,\"result\":\"<promise>COMPLETE</promise>\","
      "\"total_cost_usd\":0.01,\"usage\":{\"input_tokens\":1,\"output_tokens\":1}}");
  return 0;
}
