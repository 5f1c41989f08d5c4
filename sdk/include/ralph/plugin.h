/* The part of the plugin ABI that all four kinds share.
 *
 * A plugin is a shared library named ralph-KIND-NAME.so that exports one constant, ralph_plugin_entry.
 *
 * Rules for every header of the ABI:
 *  - Ownership. Memory never changes hands. Whatever is passed to a function is valid until that function returns,
 *    unless its comment gives it a longer life; the receiver copies what it wants to keep.
 *  - Lifetime. A library is never unloaded. The descriptor and all that it points to live as long as the process.
 *  - Loading. A library is also loaded just to read its descriptor, so loading must have no other effect.
 *  - Errors. No exception or longjmp may leave a function. Plugins do not print, exit or install signal handlers.
 *  - Growth. Within one ABI version a struct that has a `size` field may gain fields at its end. The writer sets
 *    `size` to the struct's sizeof, and the reader ignores what lies beyond it. Other structs never change. */
#ifndef RALPH_PLUGIN_H
#define RALPH_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RALPH_ABI_VERSION 1

/* Bytes that need not end in NUL. They are normally UTF-8, but text from an agent may be anything.
 * `data` may be NULL when `length` is 0. */
typedef struct ralph_text {
  const char* data;
  size_t length;
} ralph_text;

/* Initialises a ralph_text from a string literal. */
#define RALPH_TEXT(literal) \
  { literal, sizeof(literal) - 1 }

typedef struct ralph_texts {
  const ralph_text* items;
  size_t count;
} ralph_texts;

/* Where a call hands back text. `write` may be called any number of times; the pieces are joined. */
typedef struct ralph_output {
  void* context;
  void (*write)(void* context, ralph_text text);
} ralph_output;

/* Where a call that returns false or NULL says why. The message says what is wrong and how to fix it.
 * `line` counts from 1 in the document that was being read, and is 0 where there is none. */
typedef struct ralph_error {
  void* context;
  void (*set)(void* context, ralph_text message, uint32_t line);
} ralph_error;

/* One value from `plugins.NAME` in the settings. Nested keys are joined with dots; a list repeats its key. */
typedef struct ralph_setting {
  ralph_text key;
  ralph_text value;
} ralph_setting;

/* A top-level key that the plugin accepts. The host refuses all others. */
typedef struct ralph_setting_info {
  ralph_text key;
  ralph_text description;
  /* Only the user's own settings may hold it, never a repository's: addresses, tokens, commands run unconfined. */
  bool personal;
} ralph_setting_info;

/* What the host does for any plugin. Valid until `destroy` returns; callable from any thread. */
typedef struct ralph_host {
  uint32_t size;
  void* context;

  /* Shows one line to the user. */
  void (*warn)(void* context, ralph_text message);

  /* Runs a program to its end, unconfined and without a shell, with `input` on its standard input. Its standard
   * output goes to `output`. Returns its exit status, or -1 if it could not start or ran out of time. */
  int32_t (*run_program)(void* context, ralph_texts argv, ralph_text input, double timeout_seconds,
                         const ralph_output* output);

  /* True once the user has asked the program to end. A plugin that waits asks at least once a second, and gives up. */
  bool (*stopping)(void* context);

  /* An optional ability of the host, or NULL. Ids carry a revision, as in "ralph.example/1". */
  const void* (*extension)(void* context, const char* id);
} ralph_host;

enum { RALPH_KIND_ENGINE = 1, RALPH_KIND_SOURCE = 2, RALPH_KIND_NOTIFIER = 3, RALPH_KIND_COST = 4 };

typedef struct ralph_plugin {
  uint32_t abi_version; /* RALPH_ABI_VERSION */
  uint32_t size;
  uint32_t kind; /* RALPH_KIND_..., the KIND of the file name */

  /* Where the host chooses among plugins of a kind, the lowest rank wins. With 0 it is used only when named. */
  uint32_t rank;

  ralph_text name;        /* Mandatory: the NAME of the file name, of a-z, 0-9, `_` and `-`. */
  ralph_text version;     /* Mandatory: "1.2.0". */
  ralph_text description; /* Mandatory: one line for `ralph plugins`. */

  const ralph_setting_info* settings;
  size_t setting_count;

  /* Environment variables that are this plugin's alone. Agents and checks do not inherit them. */
  ralph_texts secrets;

  /* Mandatory. Returns an instance, or NULL after setting `error`. It must be quick and use no network.
   * Called on one thread, before any other use of the instance. */
  void* (*create)(const ralph_host* host, const ralph_setting* settings, size_t count, const ralph_error* error);

  /* Mandatory. Called once for each instance, after every other call on it has returned. */
  void (*destroy)(void* instance);

  /* Mandatory: the ralph_engine, ralph_source, ralph_notifier or ralph_cost_model that `kind` promises. */
  const void* functions;

  /* Optional. An optional ability of the plugin, or NULL for an id that it does not know. Any thread. */
  const void* (*extension)(const char* id);
} ralph_plugin;

/* The one symbol that a plugin defines. */
__attribute__((visibility("default"))) extern const ralph_plugin ralph_plugin_entry;

#ifdef __cplusplus
}
#endif

#endif
