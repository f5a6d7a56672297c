/* Changing a world's zones and relations at run time. docs/edits.md has the rules.
 *
 * Each call is one step, and does all that it is asked or nothing. What it does depends only on its
 * arguments and the engine's state. A refusal comes with errors in the options' `problems`. */
#ifndef LIB_ENGINE_EDITS_EDITS_H
#define LIB_ENGINE_EDITS_EDITS_H

#include "lib/engine/engine.h"

/* In one call. */
#define EDIT_RELATIONS_MAX 100000

/* All but `now` may be zero. */
struct edit_options {
    double now;
    bool transient;
    struct text run;    /* that a transient edit is for; at most TEXT_NAME_MAX bytes */
    const char *by;     /* who makes it: told in `config` events, and charged for its memory */
    size_t share_bytes; /* what `by` may be charged in all worlds; see lib/base/share.h */
    /* A map from ids to what world_zones_version() must give, or to nil for "no such zone". If one
     * differs, the call returns ENGINE_CONFLICT. */
    const struct value *expect;
    const struct prepared_shapes *shapes; /* see prepare_shapes.h */
    struct problems *problems;
};

/* `zones` are `count` maps in the zone file's form, which may also have `allow_add` and the like.
 */
enum engine_status edits_set_zones(struct engine *engine, const char *world,
                                   const struct value *zones, size_t count,
                                   const struct edit_options *options);

/* These two are never refused for want of room. A revert takes away the zone's edits, which leaves
 * the file's zone if there is one. */
enum engine_status edits_delete_zone(struct engine *engine, const char *world, const char *id,
                                     const struct edit_options *options);
enum engine_status edits_revert_zone(struct engine *engine, const char *world, const char *id,
                                     const struct edit_options *options);

/* Replaces a zone's edits by what world_zones_zone_edits() once gave; nil or {} is none. It ignores
 * `transient` and `run`. */
enum engine_status edits_restore_zone(struct engine *engine, const char *world, const char *id,
                                      const struct value *edits,
                                      const struct edit_options *options);

/* RELATION_UNSTATED reverts a relation, which is never refused for want of room. Of two for one
 * owner and faction, the later counts. A bad name gives ENGINE_INVALID_ZONE. */
enum engine_status edits_set_relations(struct engine *engine, const char *world,
                                       const struct relation_edit *relations, size_t count,
                                       const struct edit_options *options);

/* Everyone exits and alarms clear. Transient edits go, or with `all_edits` every one. It reads only
 * the options' `now` and `by`. */
enum engine_status edits_reset(struct engine *engine, const char *name, bool all_edits,
                               const struct edit_options *options);

/* Replaces an entity's id in the world's edits, but for those of zones in force that name it. It
 * gives no events. Returns whether it replaced any. */
bool edits_rename_entity(struct engine *engine, const char *name, struct text id,
                         struct text new_id, double now);

/* Bounds roughly how much memory the edits of all worlds take together. Nothing is dropped for a
 * lower budget. */
void edits_set_budget(struct engine *engine, size_t bytes);

/* What they take now: in all, or as charged to one name. */
size_t edits_bytes(const struct engine *engine);
size_t edits_bytes_by(const struct engine *engine, const char *by);

#endif
