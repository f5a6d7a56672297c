/* The zones and relations in force in one world: a shared zone file, with that world's run-time
 * edits over it.
 *
 * Each edit is kept twice. `current` has had every change, and `lasting` only those that were not
 * transient, so that dropping the transient ones is a copy from one to the other. */
#ifndef LIB_ENGINE_LAYOUT_H
#define LIB_ENGINE_LAYOUT_H

#include "lib/base/list.h"
#include "lib/engine/patch.h"

struct zone_override {
    struct link in_layout;
    struct patch current, lasting;
    struct patch fresh; /* where `made_offline`: `lasting` with every change made since */
    struct zone *zone;  /* what `current` makes; NULL if that is deleted or lies dormant */
    uint64_t order;     /* for a zone that the file lacks */
    bool made_offline;  /* changed since the world was last online */
    char id[];
};

struct relation_override {
    struct link in_layout;
    enum relation current, lasting;
    bool made_offline;
    struct text owner, faction;
    char key[]; /* the owner, a zero, the faction */
};

struct layout {
    const struct zone_file *file;
    struct map zones, relations;
    struct link all_zones, all_relations; /* oldest first */
    struct index *index;                  /* the overrides' enabled zones; NULL until the first */
    uint64_t next_order;
};

void layout_init(struct layout *layout, const struct zone_file *file);
void layout_free(struct layout *layout);

static inline bool layout_has_edits(const struct layout *layout)
{
    return layout->zones.count > 0 || layout->relations.count > 0;
}

/* The zone in force, enabled or not; NULL if there is none. */
const struct zone *layout_zone(const struct layout *layout, const char *id);

/* Appends every zone in force, in order, as a `const struct zone *`. */
void layout_list(const struct layout *layout, struct index_hits *zones);

/* index_search() over the enabled zones in force. */
double layout_search(const struct layout *layout, const struct kernel *kernel, struct point from,
                     struct point to, double radius, struct index_hits *hits);

/* Never RELATION_UNSTATED. The entity and the faction may be absent. */
enum relation layout_relation(const struct layout *layout, const struct zone *zone,
                              struct text entity, struct text faction);

/* Each finds the override, or adds an empty one. */
struct zone_override *layout_override_zone(struct layout *layout, struct text id);
struct relation_override *layout_override_relation(struct layout *layout, struct text owner,
                                                   struct text faction);

/* Each frees the override if nothing is left of it. A zone override must have no zone by then. */
void layout_tidy_zone(struct layout *layout, struct zone_override *override);
void layout_tidy_relation(struct layout *layout, struct relation_override *override);

/* Gives the override `zone`, which may be NULL, and returns the one it had for the caller to free.
 */
struct zone *layout_install(struct layout *layout, struct zone_override *override,
                            struct zone *zone);

/* A position in the game's axes, seen from above, and its height, which is NaN if it has none. */
static inline struct point ground_of(const double pos[3], bool has_height, enum up up)
{
    return (struct point){pos[0], has_height && up == UP_Y ? pos[2] : pos[1]};
}

static inline double height_of(const double pos[3], bool has_height, enum up up)
{
    return has_height ? pos[up == UP_Y ? 1 : 2] : __builtin_nan("");
}

#endif
