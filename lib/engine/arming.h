/* Whether a zone is armed at its world's date. A schedule is read once for each of its turns. */
#ifndef LIB_ENGINE_ARMING_H
#define LIB_ENGINE_ARMING_H

#include "lib/engine/internal.h"

/* The date at which the world would read its schedules in a step that began now. */
static inline double arming_date(const struct world *world)
{
    return world->has_own_date ? world->date : world->engine->date;
}

/* Starting gives no event, so a schedule that turned while the daemon was down waits for the first
 * step. A changed file makes the start a step. */
static inline bool arming_is_deferred(const struct world *world)
{
    return world->is_restoring && !world->has_other_file;
}

/* Whether some zone state is not armed as its schedule says at the date of the step under way. */
bool arming_has_turned(struct world *world);

/* At the date of the step under way. Narrows the world's `armed_span` to where that holds. */
bool arming_read(struct world *world, const struct zone *zone);

/* Forgets what was read of the schedules of a file that the world no longer has. */
void arming_forget(struct world *world);

/* Takes a batch's `date`. */
void arming_set_date(struct world *world, double date);

#endif
