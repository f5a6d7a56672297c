/* One zone's or relation's edits, or one named value, as a msgpack map. The journal, exported edits
 * and recordings all hold these. A later record replaces an earlier one about the same thing, and
 * one with nothing but its names takes the thing away. Unknown keys are ignored.
 *
 *   zone, or owner and faction, or kind and name: what it is about
 *   lasting     a patch (see patch.h)
 *   transient   the patch in force until the run ends, where that is another
 *   waiting     a list of {change: a patch, run or until}. With neither, any next run keeps it
 *   file        see `file_digest` in world_zones.h
 *   value       a named value
 *   by          who is charged for it
 */
#ifndef LIB_ENGINE_EDITS_EDIT_RECORD_H
#define LIB_ENGINE_EDITS_EDIT_RECORD_H

#include "lib/engine/edits/world_zones.h"

/* Borrows from the map that it was read from and from an arena, but owns its layers. */
struct edit_record {
    bool is_named_value;
    enum override_kind kind; /* if it is not */
    struct text key;
    struct layers layers;
    uint64_t file_digest;
    const struct value *value; /* NULL to take it away */
    struct text by;
};

/* Returns false, with empty layers, if the map is damaged. */
bool edit_record_read(struct edit_record *record, const struct value *map, struct arena *arena);

/* `is_exact` adds what only this process could use: `until_now`, by the engine's clock. */
void edit_record_pack(const struct edit_record *record, bool is_exact, struct buffer *out);

/* Both borrow everything, the layers too. */
struct edit_record edit_record_of_override(const struct override *override);
struct edit_record edit_record_of_value(const struct value_entry *entry);

/* Just `lasting`, `transient` and `waiting`. Reading returns false, with empty layers, if they are
 * damaged. */
bool edit_record_read_layers(struct layers *layers, const struct value *map);
struct value edit_record_layers_value(const struct layers *layers, struct arena *arena);

#endif
