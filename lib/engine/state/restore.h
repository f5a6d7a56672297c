/* Building worlds from the records of records.h. */
#ifndef LIB_ENGINE_STATE_RESTORE_H
#define LIB_ENGINE_STATE_RESTORE_H

#include "lib/engine/internal.h"

/* Start one with `engine`, and `now` or `is_exact`. Release with restorer_free(). */
struct restorer {
    struct engine *engine;
    double now;
    bool is_exact;    /* the records are RECORD_EXACT, and on the clock of the calls to come */
    bool is_migrated; /* they were of format 1 */
    bool failed;
    struct world *world; /* that the next records are about */
    /* Zone states first point to placeholders, which have no outline, then to the real zones. */
    struct arena placeholders;
};

void restorer_free(struct restorer *restorer);

/* Finds or adds the world that the next records are about. */
void restore_select(struct restorer *restorer, struct text name);

/* Sets `failed` if the record is damaged. */
void restore_record(struct restorer *restorer, const struct value *record);

/* Whether nothing would ever end the world's presences or alarms. */
bool restore_is_inconsistent(const struct world *world);

/* Puts a world that is consistent in service. If its zone file is not the one that it had, the
 * difference is applied as an edit, with its events. May free worlds that are offline. */
void restore_finish(const struct restorer *restorer, struct world *world);

#endif
