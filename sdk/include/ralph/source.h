/* A task source lists tasks and records their state. The rules in plugin.h apply.
 *
 * A source that names `file_extensions` works on a document: the host reads the file, passes its bytes in, confirms
 * each change by listing the new bytes, and replaces the file. Such a source does no I/O and keeps no state, since it
 * is also shown other versions of the file. Any other source gets an empty document and keeps its tasks itself.
 *
 * The host makes one call at a time on an instance, from any thread. */
#ifndef RALPH_SOURCE_H
#define RALPH_SOURCE_H

#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  RALPH_TASK_OPEN = 0,
  RALPH_TASK_STARTED = 1, /* Open, but marked as in progress by some earlier run. */
  RALPH_TASK_DONE = 2,
  RALPH_TASK_CANCELLED = 3, /* Never run. */
  RALPH_TASK_OPTIONAL = 4   /* Run only when asked for by id. */
};

/* Only `size`, `id` and `title` are mandatory; zero means "not given" for the rest. The host refuses duplicate ids,
 * unknown dependencies and cycles, so a source need not look for them. */
typedef struct ralph_task {
  uint32_t size;
  uint32_t state;   /* RALPH_TASK_... */
  ralph_text id;    /* The same when other tasks are added, removed or finished. */
  ralph_text title; /* One line. */
  ralph_text details;
  ralph_texts criteria;
  ralph_texts depends_on; /* Ids. */
  ralph_texts verify;     /* Shell commands that must pass for this task. */
  ralph_texts files;      /* Paths that it expects to change. */
  ralph_text engine;
  ralph_text model;
  bool has_priority;
  bool has_group;
  double priority; /* The lowest goes first. */
  double group;    /* It starts only when every task of a lower group has landed. */
  double length;   /* How long it takes, relative to other tasks. */
  uint32_t phase;  /* From 1. It starts only when every task of a lower phase has landed or failed. */
  uint32_t line;   /* Where it starts in the document, from 1. */
  bool is_rough;   /* It must be rewritten as a story before it can be done. See tracker.h. */
} ralph_task;

/* What holds for all the tasks. Every field but `size` is optional. */
typedef struct ralph_backlog {
  uint32_t size;
  ralph_text shape; /* How the document was read, in a few words: "story headings". If it has no tasks: what to add. */
  ralph_text context; /* An introduction that every agent should see. */
  ralph_text branch;  /* The branch that the work belongs on. */
  ralph_texts checks; /* Shell commands that must pass for every task. */
} ralph_backlog;

typedef struct ralph_listing {
  void* context;
  void (*backlog)(void* context, const ralph_backlog* backlog); /* At most once. */
  void (*task)(void* context, const ralph_task* task);          /* For each task, in the source's order. */
} ralph_listing;

typedef struct ralph_state_change {
  uint32_t size;
  uint32_t state; /* The new state: RALPH_TASK_... */
  ralph_text id;
  int64_t started_at; /* Seconds since the epoch. Both are 0 unless the state is RALPH_TASK_DONE. */
  int64_t finished_at;
  ralph_text commit; /* The commit that landed. Empty for a document, which is part of that commit. */

  /* The rest is for sources that keep their tasks themselves, where other people watch them. */
  ralph_text note;         /* For those people: who has taken it, what was done, or why it was put down. */
  ralph_text pull_request; /* With DONE: the work waits in this pull request, and the task should close when that
                              merges. Until then the source lists it as done. */
  bool failed;             /* With OPEN: the source should list it as optional until a person changes it. */
} ralph_state_change;

/* A place where people keep such a document. */
typedef struct ralph_usual_path {
  ralph_text pattern; /* A glob, relative to the project: "plans/plan-?.md". */
  uint32_t rank;      /* Across all sources, only the lowest rank that holds any tasks is considered. */
} ralph_usual_path;

typedef struct ralph_source {
  uint32_t size;
  ralph_texts file_extensions; /* In lower case, with the dot. */
  const ralph_usual_path* usual_paths;
  size_t usual_path_count;

  /* Lists every task, or returns false after setting `error`. The host reports a listing without tasks. */
  bool (*list)(void* instance, ralph_text document, const ralph_listing* listing, const ralph_error* error);

  /* Records a task's state, or returns false after setting `error`. A source of documents writes the whole new
   * document to `output`, changing no byte but those of that state. After a crash the same change may come twice.
   * DONE and OPEN must work. A source of documents is asked for the others only to put back a state that it listed.
   * Any other source is told STARTED when a shared run claims a task; if the task has meanwhile been finished or has
   * changed, the next listing must show that. */
  bool (*record)(void* instance, ralph_text document, const ralph_state_change* change, const ralph_output* output,
                 const ralph_error* error);
} ralph_source;

#ifdef __cplusplus
}
#endif

#endif
