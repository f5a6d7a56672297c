/* A world's posts that wait for a dwell or a hold, in a heap by due time. */
#ifndef LIB_ENGINE_TIMERS_H
#define LIB_ENGINE_TIMERS_H

#include "lib/engine/model.h"

/* Replaces the post's timer, if it has one. */
void timers_set(struct world *world, struct post *post, double due);

/* Harmless for a post without one. */
void timers_cancel(struct world *world, struct post *post);

/* Cancels and returns a post that is due by `time`; NULL if none is. */
struct post *timers_take_due(struct world *world, double time);

#endif
