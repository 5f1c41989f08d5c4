/* A cost model prices the tokens that an engine used. The rules in plugin.h apply. */
#ifndef RALPH_COST_H
#define RALPH_COST_H

#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The tokens used with one model. The four counts do not overlap, whatever the provider's convention. */
typedef struct ralph_usage {
  ralph_text model; /* Empty if unknown. */
  uint64_t input;   /* Neither read from a cache nor written to one. */
  uint64_t cache_read;
  uint64_t cache_write;
  uint64_t output; /* Reasoning included. */
  double cost_usd; /* The engine's own figure if it is real, else negative. */
} ralph_usage;

typedef struct ralph_cost_model {
  uint32_t size;

  /* Sets `usd` and returns true, or returns false if the price is unknown. An unknown price is never 0.
   * Called from several threads at once; it must not block. */
  bool (*price)(void* instance, const ralph_usage* usage, double* usd);
} ralph_cost_model;

#ifdef __cplusplus
}
#endif

#endif
