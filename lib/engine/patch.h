/* The fields of one zone that were set at run time, to be laid over the file's. */
#ifndef LIB_ENGINE_PATCH_H
#define LIB_ENGINE_PATCH_H

#include "lib/config/zone_file.h"

/* Empty when zeroed. A deleted zone is one that hides the file's and has no fields. */
struct patch {
    bool hides_file;
    struct value fields; /* a map in the zone file's form, without `id`; nil for none */
    size_t bytes;        /* roughly what it and the zone made from it take */
    struct arena arena;
};

void patch_free(struct patch *patch);

bool patch_is_empty(const struct patch *patch);
bool patch_equal(const struct patch *a, const struct patch *b);

/* Copies `fields`, which may be NULL. */
struct patch patch_new(bool hides_file, const struct value *fields);
struct patch patch_copy(const struct patch *patch);

/* `patch` with the draft's fields set and its nil fields taken away. */
struct patch patch_merge(const struct patch *patch, const struct zone_draft *draft);

/* The zone that the patch makes of the file's zone `id`, if there is one. Returns NULL, with
 * errors, if the result is no valid zone. */
struct zone *patch_build(const struct patch *patch, const char *id, const struct zone_file *file,
                         struct problems *problems);

/* Whether the patch hides a difference between two versions of the file's zone; either may be
 * NULL. */
bool patch_hides_change(const struct patch *patch, const struct zone *old, const struct zone *new);

#endif
