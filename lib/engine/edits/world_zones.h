/* The zones and relations in force in one world: a shared zone file, with that world's run-time
 * edits over it. */
#ifndef LIB_ENGINE_EDITS_WORLD_ZONES_H
#define LIB_ENGINE_EDITS_WORLD_ZONES_H

#include "lib/config/zone_file.h"
#include "lib/engine/edits/edit_layers.h"
#include "lib/engine/edits/named_value_table.h"

enum override_kind { OVERRIDE_ZONE, OVERRIDE_RELATION, OVERRIDE_KIND_COUNT };

/* The edits of one zone or relation. */
struct override {
    struct link in_world;
    struct link in_late; /* among the world's that have late edits */
    struct layers layers;
    struct zone *zone; /* what the effective patch makes; NULL if that is no zone of its own */
    uint64_t order;    /* grows along the world's list; the place of a zone that the file lacks */
    uint64_t file_digest; /* of what the file said beneath it when last compared; 0 if not known */
    uint64_t digest;      /* of its key and layers */
    struct edit_charge charge;
    enum override_kind kind;
    struct text key; /* an id, or an owner and a faction as pair_key.h joins them */
    char name[];     /* the same, with a zero after it */
};

struct world_zones {
    const struct zone_file *file;
    struct map overrides[OVERRIDE_KIND_COUNT];
    struct link all[OVERRIDE_KIND_COUNT]; /* oldest first */
    struct link late;
    struct factions *edited_factions; /* the overrides' relations; NULL until the first */
    struct index *index;              /* their zones of zone_is_indexed(); NULL until the first */
    bool is_index_put_off;
    struct map following;    /* their other enabled zones */
    struct zone_usage usage; /* of their zones */
    uint64_t next_order;
    uint64_t digest; /* the sum of theirs */
    uint64_t resets; /* new runs too, since the start */
    struct value_table values;
    bool was_reset_after_restart; /* and has had no batch since the restart */
};

void world_zones_init(struct world_zones *in_force, const struct zone_file *file);
void world_zones_free(struct world_zones *in_force);

/* Named values count. */
static inline bool world_zones_has_edits(const struct world_zones *in_force)
{
    return in_force->overrides[OVERRIDE_ZONE].count > 0 ||
           in_force->overrides[OVERRIDE_RELATION].count > 0 || in_force->values.by_key.count > 0;
}

/* There are no more zones in force than this. */
static inline size_t world_zones_count_max(const struct world_zones *in_force)
{
    return in_force->file->zone_count + in_force->overrides[OVERRIDE_ZONE].count;
}

static inline struct override *override_at(const struct link *link)
{
    return CONTAINER_OF(link, struct override, in_world);
}

static inline struct relations world_zones_relations(const struct world_zones *in_force)
{
    return (struct relations){in_force->file->factions, in_force->edited_factions};
}

/* The zone in force, enabled or not; NULL if there is none. */
const struct zone *world_zones_zone(const struct world_zones *in_force, const char *id);

/* Appends every zone in force, in order, as a `const struct zone *`. */
void world_zones_list(const struct world_zones *in_force, struct index_hits *zones);

/* What the zones in force use. It also counts the file's zones that an edit hides. */
static inline struct zone_usage world_zones_usage(const struct world_zones *in_force)
{
    struct zone_usage a = in_force->file->usage, b = in_force->usage;
    return (struct zone_usage){
        a.warn + b.warn,         a.priority + b.priority,
        a.schedule + b.schedule, a.follow + b.follow,
        a.capture + b.capture,   a.warn_max > b.warn_max ? a.warn_max : b.warn_max};
}

/* Appends the enabled zones in force that follow an entity, in order. */
void world_zones_list_following(const struct world_zones *in_force, struct index_hits *zones);

/* index_search() over the enabled zones in force that follow nothing. */
double world_zones_search(const struct world_zones *in_force, const struct kernel *kernel,
                          struct point from, struct point to, double radius,
                          struct index_hits *hits);

/* index_near_radius() for that search. */
static inline double world_zones_near_radius(const struct world_zones *in_force)
{
    double radius = index_near_radius(in_force->file->index);
    double edited = in_force->index ? index_near_radius(in_force->index) : radius;
    return edited < radius ? edited : radius;
}

/* Never RELATION_UNSTATED. The entity and the faction may be absent. */
enum relation world_zones_relation(const struct world_zones *in_force, const struct zone *zone,
                                   struct text entity, struct text faction);

/* The rest changes the zones in force and nothing else: see edit_commit.h. */

/* Finds the override, or adds an empty one. */
struct override *world_zones_override(struct world_zones *in_force, enum override_kind kind,
                                      struct text key);

/* Takes the layers over. A relation is then in force; a zone needs world_zones_install(). */
void world_zones_set_layers(struct world_zones *in_force, struct override *override,
                            struct layers layers);

/* Gives the override `zone`, which may be NULL, and returns the one it had for the caller to free.
 */
struct zone *world_zones_install(struct world_zones *in_force, struct override *override,
                                 struct zone *zone);

/* Around `count` calls of that. Where they are many, the index is built once, at the end, and
 * nothing may be searched for meanwhile. */
void world_zones_begin_changes(struct world_zones *in_force, size_t count);
void world_zones_end_changes(struct world_zones *in_force);

/* Makes it the newest. */
void world_zones_move_to_end(struct world_zones *in_force, struct override *override);

/* Charges `by` for the override or, if nothing is left of it, frees it. */
void world_zones_settle(struct world_zones *in_force, struct override *override,
                        struct edit_budget *budget, struct text by);

/* What an override would be charged. `zone` may be NULL. */
size_t world_zones_override_bytes(const struct world_zones *in_force, struct text key,
                                  const struct layers *layers, const struct zone *zone);

/* What `file_digest` is for the file as it is now. */
uint64_t world_zones_file_digest(const struct zone_file *file, enum override_kind kind,
                                 struct text key);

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
