/* What run-time edits say of one zone or relation: some fields, and what they lie over. A patch
 * never changes, and is shared by counting references. NULL is the patch that says nothing. */
#ifndef LIB_ENGINE_EDITS_PATCH_H
#define LIB_ENGINE_EDITS_PATCH_H

#include "lib/base/buffer.h"
#include "lib/config/factions.h"
#include "lib/config/zone.h"

/* How deeply a patch or a named value may be nested, so that what holds it can still be read. */
#define EDIT_DEPTH_MAX 8

enum patch_base {
    PATCH_OVER_FILE,
    PATCH_OVER_NOTHING, /* it hides the file's zone; with no fields, it is a deletion */
    PATCH_OVER_EDITS,   /* a change to another patch, in which nil takes a field away */
};

struct patch {
    _Atomic uint32_t references;
    uint8_t base;     /* an enum patch_base */
    uint8_t relation; /* an enum relation, in the patch of a relation */
    bool has_shape;
    uint32_t field_count;
    uint64_t geometry_digest; /* 0 if it has neither a shape nor holes */
    size_t size;
    char packed[]; /* the pairs of a msgpack map, with whole numbers as integers */
};

/* Each of these returns a reference, for patch_release(). The id among `fields` is left out. */
struct patch *patch_new(enum patch_base base, const struct zone_fields *fields);
struct patch *patch_of_relation(enum relation relation);
struct patch *patch_share(const struct patch *patch);

/* What `change` makes of `patch`. */
struct patch *patch_apply(const struct patch *patch, const struct patch *change);

void patch_release(struct patch *patch);

bool patch_equal(const struct patch *a, const struct patch *b);

static inline bool patch_hides_file(const struct patch *patch)
{
    return patch && patch->base == PATCH_OVER_NOTHING;
}

static inline enum relation patch_relation(const struct patch *patch)
{
    return patch ? patch->relation : RELATION_UNSTATED;
}

/* Both borrow from the patch. The value is a map of the fields, with `hides_file` or `over_edits`
 * for its base. */
struct zone_fields patch_fields(const struct patch *patch, struct arena *arena);
struct value patch_to_value(const struct patch *patch, struct arena *arena);

/* Appends patch_to_value(), without unpacking it. */
void patch_pack(const struct patch *patch, struct buffer *out);

/* Reads such a map, or NULL, whatever its fields say. Returns false for anything else. */
bool patch_from_value(const struct value *map, struct patch **patch);

/* Whether lists and maps are nested at most `depth` deep in it. */
bool edit_value_fits_depth(const struct value *value, unsigned depth);

#endif
