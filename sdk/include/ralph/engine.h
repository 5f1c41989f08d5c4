/* An engine turns a request into events and one outcome. The rules in plugin.h apply.
 *
 * An engine never starts a process itself. It asks the session, and so the host applies the timeouts, the
 * confinement and the transcript, and ends everything that was started when `run` returns. */
#ifndef RALPH_ENGINE_H
#define RALPH_ENGINE_H

#include "cost.h"
#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A helper that the agent may delegate to. */
typedef struct ralph_subagent {
  ralph_text name;
  ralph_text description;
  ralph_text prompt;
} ralph_subagent;

typedef struct ralph_request {
  uint32_t size;
  ralph_text prompt;
  ralph_text prompt_file; /* The absolute path of a file that holds the prompt. */
  ralph_text folder;      /* The absolute path of the workspace. Processes start there. */
  ralph_text role;        /* "implement", "resolve", "review", "plan", "refine" or "consolidate". */
  ralph_text model;       /* Empty for the engine's default. */
  ralph_text program;     /* The path of the first of `programs` that is installed, or the one that the user gave. */
  ralph_texts arguments;  /* The user's own. Drop or translate those that would clash with the engine's. */
  double budget_usd;      /* The most that this run may spend, or 0 for no limit. */
  const ralph_subagent* subagents; /* Only for an engine with RALPH_ENGINE_SUBAGENTS. */
  size_t subagent_count;
} ralph_request;

typedef struct ralph_command {
  uint32_t size;
  ralph_texts argv; /* argv[0] is looked up on PATH unless it has a slash. No shell is involved. */
  /* On top of the user's environment: "NAME=value" sets a variable and "NAME" removes it. */
  ralph_texts environment;
  ralph_text input;  /* Its standard input, of any size, followed by the end of the file. */
  bool conversation; /* Instead of `input`, keep its standard input open for `write`. */
} ralph_command;

typedef struct ralph_process ralph_process;

/* Longer lines are cut to this many bytes. The transcript holds them whole. */
#define RALPH_MAX_LINE_LENGTH (4U << 20U)

typedef struct ralph_line {
  ralph_text text; /* Without its line ending. Valid until the next call about this process. */
  bool from_stderr;
} ralph_line;

/* What a tool call does, so that views can say which step the agent is at. */
enum { RALPH_TOOL_OTHER = 0, RALPH_TOOL_READ = 1, RALPH_TOOL_EDIT = 2, RALPH_TOOL_RUN = 3, RALPH_TOOL_DELEGATE = 4 };

enum {
  RALPH_OUTCOME_FINISHED = 0,    /* The agent ended its turn. Whether the task is done is the host's business. */
  RALPH_OUTCOME_FAILED = 1,      /* It did not. This costs the task an attempt. */
  RALPH_OUTCOME_TRANSIENT = 2,   /* The service or the network is down. The host tries again soon. */
  RALPH_OUTCOME_LIMITED = 3,     /* A usage limit. The host waits for it to lift. */
  RALPH_OUTCOME_NEEDS_PERSON = 4 /* No login, no credit, no such model: trying again cannot help. */
};

/* Classify from the agent's structured result and its own error text, never from what the model said. */
typedef struct ralph_outcome {
  uint32_t size;
  uint32_t kind;      /* RALPH_OUTCOME_... */
  ralph_text message; /* FINISHED: the agent's last message, whole. Otherwise the cause. */
  ralph_text fix;     /* NEEDS_PERSON: what to do about it. */
  int64_t resets_at;  /* LIMITED: when it lifts, in seconds since the epoch, or 0 if that was not stated. */
} ralph_outcome;

/* The host's side of one `run`. Call it only from the thread of that `run`, and only until `run` returns. */
typedef struct ralph_session {
  uint32_t size;
  void* context;

  /* Starts a process, or returns NULL after setting `error`. The host owns it. A dry run notes the command and
   * returns NULL. */
  ralph_process* (*start)(void* context, const ralph_command* command, const ralph_error* error);

  /* Waits for the next line of its output. Returns false once the process has exited, or the host has ended it, and
   * all that it wrote has been read. */
  bool (*read_line)(void* context, ralph_process* process, ralph_line* line);

  /* Queues bytes for the standard input of a conversation. They are sent during `read_line`, so it never blocks. */
  void (*write)(void* context, ralph_process* process, ralph_text bytes);

  /* Ends the process and all that it started, if they still run, and frees the handle. Returns its exit status, or
   * 128 plus the signal that ended it. */
  int32_t (*end)(void* context, ralph_process* process);

  /* True once the host wants the run to end: a timeout, a budget, the user, or a dry run. An engine that waits by
   * itself, as on a socket, asks before it starts and then at least once a second, and returns with any outcome. */
  bool (*stopping)(void* context);

  /* Something that the agent said. This and the next two also tell the idle timeout that the agent is alive;
   * empty text does only that. */
  void (*text)(void* context, ralph_text text);

  /* A tool call. `kind` is RALPH_TOOL_...; `subject` is the path, pattern or command line. */
  void (*tool)(void* context, uint32_t kind, ralph_text name, ralph_text subject);

  /* The totals of this run so far, one record for each model. Each call replaces the one before. Report early and
   * often: a run that is stopped is charged what it last reported. */
  void (*usage)(void* context, const ralph_usage* records, size_t count);

  /* With true: the agent has sent its final event. A process that is still there 10 seconds later is ended, and the
   * outcome stands. With false: it has started on another turn after all. */
  void (*concluded)(void* context, bool concluded);

  /* The outcome. Call it once before `run` returns. */
  void (*finish)(void* context, const ralph_outcome* outcome);
} ralph_session;

enum {
  RALPH_ENGINE_TOKENS = 1,    /* It reports tokens. */
  RALPH_ENGINE_COST = 2,      /* It reports a real cost. */
  RALPH_ENGINE_SUBAGENTS = 4, /* It honours `subagents`. */
  RALPH_ENGINE_QUIET = 8,     /* It may be silent until the end, so it has no idle timeout unless one is given. */
  RALPH_ENGINE_ANY_AGENT = 16 /* It runs an agent of the user's choice, so it gets every engine's `state_paths`. */
};

typedef struct ralph_engine {
  uint32_t size;
  uint32_t flags; /* RALPH_ENGINE_... */

  /* The names that its program may have on PATH, best first. Empty if it needs none. */
  ralph_texts programs;
  ralph_text install_hint;  /* How to get the program. */
  ralph_text default_model; /* Optional. What to price when neither the user nor the usage names a model. */

  /* What the agent must be able to write outside its workspace. A path starts with "~/" or "$NAME"; it is skipped if
   * that variable is unset, except that the XDG_..._HOME variables have their defaults. A path that ends in a slash
   * is a folder, and is created. Any other is a file, and is skipped if it does not exist. */
  ralph_texts state_paths;

  /* Runs the agent once, in a fresh conversation. Called from several threads at once on the same instance. */
  void (*run)(void* instance, const ralph_request* request, const ralph_session* session);
} ralph_engine;

#ifdef __cplusplus
}
#endif

#endif
