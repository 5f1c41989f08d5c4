/* A notifier in plain C that keeps one diary of all your runs, in any project: a dated entry for each event.
 * The contract is in <ralph/notifier.h>. */
#define _POSIX_C_SOURCE 200809L

#include <errno.h>
#include <limits.h>
#include <ralph/notifier.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct diary {
  char path[PATH_MAX];
} diary;

static void set_error(const ralph_error* error, const char* message) {
  error->set(error->context, (ralph_text){message, strlen(message)}, 0);
}

/* The host passes only the keys that the entry declares. Their text does not end in NUL, and must be copied. */
static void* create(const ralph_host* host, const ralph_setting* settings, size_t count, const ralph_error* error) {
  (void)host;
  diary* self = malloc(sizeof *self);
  if (self == NULL) {
    set_error(error, "there is not enough memory");
    return NULL;
  }
  int length = -1;
  if (count > 0) {
    const ralph_text file = settings[count - 1].value;
    length = snprintf(self->path, sizeof self->path, "%.*s", (int)file.length, file.data);
  } else if (getenv("HOME") != NULL) {
    length = snprintf(self->path, sizeof self->path, "%s/ralph-my_plugin.log", getenv("HOME"));
  }
  if (length <= 0 || length >= PATH_MAX || self->path[0] != '/') {
    free(self);
    set_error(error, "set `plugins.my_plugin.file` to an absolute path");
    return NULL;
  }
  return self;
}

static bool append(const char* path, const ralph_notification* event) {
  FILE* file = fopen(path, "ae");
  if (file == NULL) {
    return false;
  }
  const time_t now = time(NULL);
  struct tm local;
  char date[32];
  strftime(date, sizeof date, "%F %T", localtime_r(&now, &local));
  const int written = fprintf(file, "%s %c %.*s\n", date, event->needs_person ? '!' : '-', (int)event->summary.length,
                              event->summary.data);
  return fclose(file) == 0 && written >= 0;
}

static bool notify(void* instance, const ralph_notification* event, const ralph_error* error) {
  const diary* self = instance;
  if (append(self->path, event)) {
    return true;
  }
  char message[PATH_MAX + 100];
  snprintf(message, sizeof message, "cannot write %s: %s", self->path, strerror(errno));
  set_error(error, message);
  return false;
}

static const ralph_notifier k_functions = {.size = sizeof(ralph_notifier), .notify = notify};

/* A personal setting is refused in a repository's settings file, which must not choose where this writes. */
static const ralph_setting_info k_settings[] = {
    {.key = RALPH_TEXT("file"), .description = RALPH_TEXT("The diary (~/ralph-my_plugin.log)"), .personal = true}};

const ralph_plugin ralph_plugin_entry = {
    .abi_version = RALPH_ABI_VERSION,
    .size = sizeof(ralph_plugin),
    .kind = RALPH_KIND_NOTIFIER,
    .name = RALPH_TEXT("my_plugin"),
    .version = RALPH_TEXT("0.1.0"),
    .description = RALPH_TEXT("Appends each event to a diary file"),
    .settings = k_settings,
    .setting_count = sizeof k_settings / sizeof k_settings[0],
    .create = create,
    .destroy = free,
    .functions = &k_functions,
};
