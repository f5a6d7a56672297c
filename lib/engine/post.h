/* Alarms: a zone's state in one world, with its dwell and hold. */
#ifndef LIB_ENGINE_POST_H
#define LIB_ENGINE_POST_H

#include "lib/engine/model.h"

/* Its zone's id; a map_key_fn. */
struct text post_key(const void *post);

/* Finds the zone's post, or adds it. */
struct post *post_for(struct world *world, const struct zone *zone);

/* Has it settled at the end of this step. */
static inline void post_touch(struct world *world, struct post *post)
{
    if (list_is_empty(&post->unsettled))
        list_insert(&world->unsettled, &post->unsettled);
}

/* Counts an enemy's crossing, after which it has `level`. */
void post_note_crossing(struct post *post, struct suspect crosser, enum level level);

/* Gives the alarm, breach and clear events of every post that was touched or has come due, and
 * frees those that are left empty. */
void post_settle_all(struct world *world);

/* Moves the post to an edited zone with the same id and owner. */
void post_rebind(struct world *world, struct post *post, const struct zone *zone);

/* Dwell and hold count from the world's time again. */
void post_restart_timers(struct world *world, struct post *post);

/* Everyone exits, the alarm clears at once, and it is freed. */
void post_close(struct world *world, struct post *post, enum reason reason);

/* Frees a post where nobody is present, without an event. */
void post_free(struct world *world, struct post *post);

#endif
