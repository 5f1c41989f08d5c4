/* Two extensions of a task source that keeps its tasks on a service. The rules in plugin.h apply.
 *
 * Their functions take the source's instance. Unlike `list` and `record`, they may be called from several threads at
 * once, and during those two. They may wait out a rate limit, asking the host's `stopping` meanwhile. */
#ifndef RALPH_TRACKER_H
#define RALPH_TRACKER_H

#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

#define RALPH_TRACKER "ralph.tracker/1"

typedef struct ralph_tracker {
  uint32_t size;

  /* Prepares the service, and the project in `folder`, and writes what it did and found to `report`.
   * It is safe to repeat, and overwrites no file. */
  bool (*set_up)(void* instance, ralph_text folder, const ralph_output* report, const ralph_error* error);

  /* For an agent's prompt: the form in which `refine` wants a story. */
  ralph_text story_form;

  /* Replaces a rough task's text with the story in an agent's message, keeping the original, and marks it as ready. */
  bool (*refine)(void* instance, ralph_text id, ralph_text message, const ralph_error* error);
} ralph_tracker;

/* Pull requests and CI. The host uses this whichever source lists the tasks, with the first source that has it and
 * serves the remote. Every source that declares the setting `remote` is given the remote's URL in it. */
#define RALPH_FORGE "ralph.forge/1"

enum {
  RALPH_CI_NONE = 0,    /* The repository has no CI. */
  RALPH_CI_ABSENT = 1,  /* It has, but nothing has appeared for this commit yet. */
  RALPH_CI_RUNNING = 2, /* Something has not ended, and nothing has failed. */
  RALPH_CI_PASSED = 3,  /* All that has appeared has passed. More may still appear, so the host asks again. */
  RALPH_CI_FAILED = 4
};

typedef struct ralph_pull_request {
  uint32_t size;
  ralph_text task; /* The task's id, if it is one of this source's; the pull request should then close it. */
  ralph_text branch;
  ralph_text base;
  ralph_text title;
  ralph_text body; /* Markdown that holds text from tasks and agents, which must notify nobody and close nothing. */
  bool draft;
} ralph_pull_request;

typedef struct ralph_forge {
  uint32_t size;

  /* Whether the remote is on this service and can be used. It uses no network. If not, `error` says why. */
  bool (*serves)(void* instance, const ralph_error* error);

  /* Looks once at the CI of a pushed commit, and sets `state` to RALPH_CI_... For a failure it writes the names of
   * what failed and the ends of their logs to `log`. */
  bool (*ci)(void* instance, ralph_text commit, uint32_t* state, const ralph_output* log, const ralph_error* error);

  /* Opens a pull request for a pushed branch, or updates the one that is open for it. Writes its address to `url`. */
  bool (*propose)(void* instance, const ralph_pull_request* request, const ralph_output* url, const ralph_error* error);

  /* Merges the open pull request of a branch, provided that its head is still `commit`. */
  bool (*merge)(void* instance, ralph_text branch, ralph_text commit, const ralph_error* error);
} ralph_forge;

#ifdef __cplusplus
}
#endif

#endif
