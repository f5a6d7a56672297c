/* A world's zones, relations and edits, as they are shown to clients. Values live in `arena`, and
 * borrow from the world until its next step. */
#ifndef LIB_ENGINE_EDITS_ZONES_VIEW_H
#define LIB_ENGINE_EDITS_ZONES_VIEW_H

#include "lib/base/buffer.h"
#include "lib/engine/edits/world_zones.h"

/* The `factions` of a zone file that says what is in force. */
struct value world_zones_factions(const struct world_zones *in_force, struct arena *arena);

/* A number that changes whenever the file or an edit does, and is the same after a restart. */
uint64_t world_zones_digest(const struct world_zones *in_force);

/* A zone that has edits. */
struct edited_zone {
    const char *id;
    const struct zone *filed; /* as the file has it, or NULL */
    const struct zone *zone;  /* as it is in force, or NULL; `filed` if no edit is in force */
    const struct link *place; /* for the next call */
};

/* Each in turn, oldest first, starting from a zeroed `edited`. Returns false after the last. */
bool world_zones_next_edited(const struct world_zones *in_force, struct edited_zone *edited);

/* Adds to a map of strings each faction that an edit in force names. Borrows the names. */
void world_zones_add_edited_factions(const struct world_zones *in_force, struct map *names);

/* Whether there are zones in force, and none has an enemy faction or denies an id. */
bool world_zones_lack_enemies(const struct world_zones *in_force);

/* Text that changes whenever the zone in force or its edits do. Absent if there is no such zone. */
struct text world_zones_version(const struct world_zones *in_force, const char *id,
                                struct arena *arena);

/* A zone's edits, for edits_restore_zone(); an empty map if it has none. `lasting` has the fields
 * that outlast the run. `transient`, if transient edits make a difference, has all that is in force
 * in its place until the run ends. Either has `hides_file: true` if the file's zone is deleted
 * beneath it. `waiting` lists the edits that a new run may begin with. */
struct value world_zones_zone_edits(const struct world_zones *in_force, const char *id,
                                    struct arena *arena);

/* The zone as it will be once its transient edits end. Nil if it has none, or ends with them. */
struct value world_zones_lasting_zone(const struct world_zones *in_force, const char *id,
                                      struct arena *arena);

/* A list of {owner, faction, lasting?, transient?}. `transient` is "file" where the relation is
 * reverted until the run ends. */
struct value world_zones_relation_edits(const struct world_zones *in_force, struct arena *arena);

/* A copy that outlasts steps and reloads, for another thread to show and to free. It shares the
 * zones and the file, and so costs little more than the number of edits. It has no named values,
 * and cannot be searched by position. */
struct world_zones *world_zones_snapshot(const struct world_zones *in_force);
void world_zones_snapshot_free(struct world_zones *snapshot);

struct export_options {
    bool lasting_only; /* leaves transient edits out */
    /* Both NULL to show everything. "*" is always shown. */
    bool (*shows_zone)(const void *context, const struct zone *zone);
    bool (*shows_owner)(const void *context, struct text owner);
    const void *context;
};

/* Appends a zone file that loads and says what is in force. Returns false, with an error, if that
 * would be over a zone file's limits. */
bool world_zones_export(const struct world_zones *in_force, const struct export_options *options,
                        struct buffer *out, struct problems *problems);

#endif
