/* The engine's state. Code outside lib/engine may read it between steps, and never writes it. */
#ifndef LIB_ENGINE_MODEL_H
#define LIB_ENGINE_MODEL_H

#include "lib/base/buffer.h"
#include "lib/base/list.h"
#include "lib/engine/engine.h"
#include "lib/engine/layout.h"
#include "lib/engine/name.h"
#include "lib/engine/pool.h"

struct entity {
    struct link by_report;
    const void *ahead; /* only ever prefetched, so it may have been freed */
    uint64_t number;   /* its id, where `has_number`: spares turning each row's id into digits */
    struct name *faction, *kind, *label;
    uint32_t step; /* the last of the world's steps that had a valid row for it */
    uint8_t id_size;
    bool has_number, has_height;
    bool is_new : 1;        /* has no position yet */
    bool is_restored : 1;   /* its position is from before a restart, so no path starts there */
    bool is_teleported : 1; /* listed as such in this batch */
    bool is_spared : 1;     /* has a bad row in this batch */
    bool is_unsaved : 1;
    double pos[3], reported;
    /* No boundary that matters to it lies within the clearance of the anchor, so while it stays
     * that close, no level can change and nothing can be crossed. Where it is negative, neither
     * is known. */
    float anchor[3], clearance_squared;
    struct link presences;
    char id[];
};

/* What an entity is to a zone's alarm. An enemy of the right kind is waiting out the dwell. */
enum standing { STANDING_BYSTANDER, STANDING_WAITING, STANDING_INTRUDER, STANDING_COUNT };

/* An entity whose level for a zone is not `outside`. */
struct presence {
    struct link in_entity, in_post;
    struct entity *entity;
    struct post *post;
    double since;   /* when it began waiting */
    float distance; /* at its last event, for an exit from a zone whose outline is lost */
    uint8_t level, relation, standing;
};

/* An entity that counts for the alarm in this step. */
struct suspect {
    const struct entity *entity;
    enum level level;
    double distance;
};

/* A zone's state in one world. It exists only while someone is present or an alarm is open. */
struct post {
    struct link in_world;
    const struct zone *zone;
    struct link present[STANDING_COUNT]; /* the waiting and the intruders are in order of `since` */
    size_t intruders, intruders_inside;
    uint64_t episode; /* 0 while clear */
    bool is_breached;
    bool is_quiet; /* the alarm is open without an intruder */
    bool is_unsaved;
    double quiet_since;
    /* For this step alone. */
    struct link unsettled;
    struct suspect crosser; /* the deepest whose crossing counts */
    size_t passers;         /* how many of those are outside again */
    /* Its next dwell or hold. */
    double due;
    size_t timer; /* its place in the world's heap, counted from 1; 0 for none */
};

enum world_clock { WORLD_CLOCK_UNSET, WORLD_CLOCK_GAME, WORLD_CLOCK_OWN };

struct world {
    struct engine *engine;
    char *name;
    struct link in_engine;
    struct link by_activity; /* among the engine's online or forgettable worlds, or neither */
    struct layout layout;

    bool is_online, was_online;
    bool is_restored;    /* timers start again with its next batch */
    bool has_other_file; /* while restoring: than it had when it was stored */
    bool was_entered;    /* someone has been in a zone or its band */
    bool is_unsaved;
    enum world_clock clock;
    double time;
    double origin; /* `now` when its own clock read 0 */
    double last_batch;
    struct buffer run, previous_run;
    uint32_t step;
    uint64_t epoch, edition; /* see transfer.h */
    uint64_t edit_changes;   /* grows whenever an edit is made or dropped */

    struct map entities;
    struct link by_report; /* oldest first */
    struct map factions, details;
    struct map posts;
    struct link all_posts, unsettled;
    ARRAY(struct post *) timers;
};

struct engine {
    struct engine_options options;
    uint64_t seq;
    struct map worlds;
    struct link all_worlds;
    struct link online;      /* longest silent first */
    struct link forgettable; /* offline, and without edits: kept only to be shown */
    size_t online_count, entity_count, presence_count, alarm_count, edit_bytes;
    struct zone_file *no_zones; /* for a world whose name is no longer served */

    /* The step under way. */
    uint64_t step_first_seq;
    struct survey *survey;
    ARRAY(struct entity *) unsaved, spared;
    struct buffer *changes; /* see persist.h */
    const struct world *changes_world;

    struct pool presence_pool, post_pool;
};

#endif
