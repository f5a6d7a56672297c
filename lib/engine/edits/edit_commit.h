/* What every kind of edit does to a world: it takes effect, is stored and is told. */
#ifndef LIB_ENGINE_EDITS_EDIT_COMMIT_H
#define LIB_ENGINE_EDITS_EDIT_COMMIT_H

#include "lib/engine/edits/edit_record.h"
#include "lib/engine/internal.h"

/* The zone that `patch` makes in the world, sharing a shape that is in force where it can; NULL if
 * it makes none of its own. */
struct zone *edit_build_zone(const struct world_zones *in_force, const char *id,
                             const struct patch *patch);

/* Within a step, gives a zone or relation the record's layers, which it takes over. So it does
 * `zone`, which is what they make; if that is NULL, it is built. A `file_digest` of 0 is worked
 * out. Returns whether other edits are in force than before. */
bool edit_commit(struct world *world, struct edit_record record, struct zone *zone);

/* The same for an override's own zone or relation, charged as before. It may free the override. */
bool edit_commit_layers(struct world *world, struct override *override, struct layers layers);

/* Sets or removes a named value, if that changes it, and tells its listener. */
void edit_commit_value(struct world *world, const struct edit_record *record);

/* Stores the record as a change. */
void edit_write(struct world *world, const struct edit_record *record);

/* Gives a `config` event with `details`, a map from value_new_map(). `by` may be NULL. */
void edit_emit(struct world *world, const char *action, struct value details, bool transient,
               const char *by);

#endif
