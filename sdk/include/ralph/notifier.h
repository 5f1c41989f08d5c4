/* A notifier tells someone about the events of a run. The rules in plugin.h apply. */
#ifndef RALPH_NOTIFIER_H
#define RALPH_NOTIFIER_H

#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `summary` and `json` are valid UTF-8 but hold text from tasks and agents: deliver them as text, never as markup. */
typedef struct ralph_notification {
  uint32_t size;
  ralph_text type;    /* The event's type: "task_landed". */
  ralph_text summary; /* A sentence or a few lines for a person. */
  ralph_text json;    /* The event as `ralph run --json` prints it, without the newline. */
  bool needs_person;  /* Something failed or waits for a person. */
} ralph_notification;

typedef struct ralph_notifier {
  uint32_t size;

  /* Delivers one event, or returns false after setting `error`; the run goes on either way. Called in the order of
   * the events on a thread that nothing else waits for. It may block, for 10 seconds at most. */
  bool (*notify)(void* instance, const ralph_notification* notification, const ralph_error* error);
} ralph_notifier;

#ifdef __cplusplus
}
#endif

#endif
