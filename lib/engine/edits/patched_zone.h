/* The zone that a patch makes of a file's zone, or by itself. */
#ifndef LIB_ENGINE_EDITS_PATCHED_ZONE_H
#define LIB_ENGINE_EDITS_PATCHED_ZONE_H

#include "lib/config/zone_file.h"
#include "lib/engine/edits/patch.h"

/* Edits that were valid once may not fit a changed file, or a stricter release. The zone is then
 * built without the parts that do not, except for the checks that are asked for here. */
struct zone_recipe {
    const struct zone_file *file;
    const char *id;
    const struct patch *patch;
    const struct zone *same_shape; /* one that is known to have the resulting shape, or NULL */
    bool checks_shape, checks_ids;
    struct problems *problems; /* for those checks; may be NULL without them */
    uint32_t left_out;         /* set to a bit for each field that did not fit */
};

/* Returns NULL if a check fails, or if neither the patch nor the file has a shape for it. */
struct zone *patched_zone_build(struct zone_recipe *recipe);

/* Whether the patch leaves a zone `id` at all, going by its fields alone. */
bool patched_zone_exists(const struct zone_file *file, const char *id, const struct patch *patch);

/* A zone of just the id and geometry among `fields`; NULL, with errors, if they make none. */
struct zone *shape_zone_build(const struct zone_fields *fields, enum up up,
                              struct problems *problems);

/* Roughly what a zone takes in memory, less an outline that it shares with `filed`. Either may be
 * NULL. */
size_t patched_zone_bytes(const struct zone *zone, const struct zone *filed);

/* A number that differs when anything about the zone does. Never 0, and exact as a double. Accepts
 * NULL. */
uint64_t zone_digest(const struct zone *zone);

#endif
