/* What each call of edits.h does first and last. */
#ifndef LIB_ENGINE_EDITS_EDIT_CALL_H
#define LIB_ENGINE_EDITS_EDIT_CALL_H

#include "lib/engine/edits/edits.h"
#include "lib/engine/internal.h"

/* How long an edit with these options would last. Returns false if its run is stale. */
bool edit_timing_of(const struct world *world, const struct edit_options *options,
                    struct edit_timing *timing);

/* It must not move. Its options always have `problems`. */
struct edit_call {
    struct edit_options options;
    struct problems unread;
    struct world *world;
    struct edit_timing timing;
    struct edit_cost cost;
};

/* Finds the world, the timing and whether the zones are as expected. Whatever it returns,
 * edit_call_end() must follow, which passes the status on. */
enum engine_status edit_call_begin(struct edit_call *call, struct engine *engine, const char *world,
                                   const struct edit_options *options);
enum engine_status edit_call_end(struct edit_call *call, enum engine_status status);

/* Returns false, with an error, only if removals have gone far past the budget and this one would
 * make the engine keep yet another world. */
bool edit_call_may_remove(const struct edit_call *call);

#endif
