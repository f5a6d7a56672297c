/* A world's edits in the engine's stored state. Each is a map: see edit_record.h. */
#ifndef LIB_ENGINE_EDITS_EDIT_STORE_H
#define LIB_ENGINE_EDITS_EDIT_STORE_H

#include "lib/engine/edits/edit_record.h"
#include "lib/engine/internal.h"

/* Appends one msgpack list of all the world's edits, in order. With its named values, it is for
 * storing. Without them, it is for a snapshot that goes on by the same `now`. */
void edits_pack_all(const struct world *world, bool with_values, struct buffer *out);

/* Takes in one map of that list, or one that changes_write_edit() was given. Returns false if it is
 * damaged. It builds no zones: reload_world() must follow. */
bool edits_restore(struct world *world, const struct value *edit);

/* Sets or removes a named value, and nothing more. */
void edits_restore_value(struct world *world, const struct edit_record *record);

#endif
