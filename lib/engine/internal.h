/* The engine's state. Private to lib/engine: others ask through query.h. */
#ifndef LIB_ENGINE_INTERNAL_H
#define LIB_ENGINE_INTERNAL_H

#include "lib/base/buffer.h"
#include "lib/base/list.h"
#include "lib/engine/edits/world_zones.h"
#include "lib/engine/engine.h"
#include "lib/engine/follower_placement.h"
#include "lib/engine/intern.h"
#include "lib/engine/object_pool.h"
#include "lib/engine/refused_input_log.h"

/* A row within the clearance reads the fields before `step`, and writes only those from there to
 * `presences`. Keeping each group together spares cache lines. */
struct entity {
    struct link by_report;
    const void *ahead; /* only ever prefetched, so it may have been freed */
    uint64_t number;   /* its id, where `has_number`: spares turning each row's id into digits */
    struct interned *faction, *kind, *label;
    /* No fixed boundary that matters to it lies within the clearance of the centre, so while it
     * stays that close, no level can change and nothing can be crossed. Negative is not known. */
    float center[3], clearance_squared;
    uint32_t step; /* the last of the world's steps that had a valid row for it */
    uint8_t id_size;
    bool has_height : 1;
    bool has_number : 1;
    bool is_new : 1;       /* has no position yet */
    bool is_restored : 1;  /* its position is from before a restart, so no path starts there */
    bool had_no_path : 1;  /* in its last step */
    bool was_restored : 1; /* before that step, if it had no path */
    bool is_anchor : 1;    /* a zone follows it */
    bool is_in_follower : 1;
    bool has_waits : 1; /* see inbound_repeat_waits.h */
    bool is_stored : 1; /* the stored state may have a record of it */
    bool is_unsaved : 1;
    /* For the step under way alone. */
    bool is_gone : 1, is_teleported : 1; /* listed as such */
    bool has_bad_row : 1;
    bool is_queued : 1; /* among those to look at without a row */
    bool has_verdict : 1;
    uint8_t nearest_level : 2;
    double pos[3], reported;
    double last_seconds;       /* of its last step; negative if it has none to go by */
    float last_length_squared; /* of that step, on the ground */
    float heading;
    struct link presences;
    /* See struct clearance; the distance is from the centre. NULL is not known. */
    const struct zone *nearest;
    float others_clearance;
    /* No fixed zone that it is outside and could count at has its band this near on the ground.
     * It is kept up only while the world has zones that warn. */
    float warn_clearance;
    char id[];
};

/* How far an entity can go before a fixed zone could give it an event. The zone that limits this
 * most is kept apart, for an entity near a boundary can then be measured against that one alone. */
struct clearance {
    const struct zone *nearest; /* may be NULL, with `to_nearest` infinite */
    double to_nearest, to_others;
    enum level nearest_level;
};

/* What an entity is to a zone's alarm. One that counts is dwelling until it is an intruder. */
enum role { ROLE_NONE, ROLE_DWELLING, ROLE_INTRUDER, ROLE_COUNT };

/* What it is to the zone's capture. SIDE_NONE is left out of the counts too. */
enum side { SIDE_NONE, SIDE_ONLOOKER, SIDE_DEFENDER, SIDE_ATTACKER, SIDE_COUNT };

/* An entity whose level for a zone is not `outside`. */
struct presence {
    struct link in_entity, in_zone_state;
    struct entity *entity;
    struct zone_state *state;
    double since;    /* when it began to count */
    double distance; /* as last measured; see presence_distance() */
    uint32_t measured;
    /* In a zone that follows: how far the two could shift before the entity's position might have
     * another level, and how far the zone could before the position that is stored might. */
    float room, saved_room;
    uint8_t level, relation;
    uint8_t role : 2, side : 2;
    bool is_shielded : 1; /* the entity is inside a zone of higher priority */
    bool is_new : 1;      /* an intruder that no event has told of at its level */
    bool is_former : 1;   /* it was an intruder in the open alarm, and is none now */
};

/* An entity that an alarm could name. */
struct trigger {
    const struct entity *entity;
    enum level level;
    double distance;
};

static inline void trigger_keep_deeper(struct trigger *deepest, struct trigger other)
{
    if (other.level > deepest->level ||
        (other.level == deepest->level && other.distance < deepest->distance))
        *deepest = other;
}

/* A zone's state in one world. It exists only while someone is present or an alarm is open. */
struct zone_state {
    struct link in_world;
    struct link in_scheduled; /* in no list unless the zone has a schedule */
    const struct zone *zone;
    struct placement placement; /* of a zone that follows an entity */
    uint32_t moves;             /* counts changes of zone and placement, which void distances */
    bool is_armed;
    bool is_unsaved;
    struct link present[ROLE_COUNT]; /* the dwelling and the intruders are in order of `since` */

    size_t intruders, intruders_inside, intruders_new, intruders_former;
    uint64_t episode; /* 0 while clear */
    bool is_breached;
    bool is_quiet;     /* the alarm is open without an intruder */
    bool has_vanished; /* and one of the last was dropped */
    double quiet_since;
    double announced; /* the time of the last alarm, breach or escalate */

    size_t sides[SIDE_COUNT];
    enum control control;
    struct interned *capturer;
    double capture_since;

    /* For the step under way alone. */
    struct link dirty; /* in the world's `woken` where `is_woken`, or else in its `dirty` */
    bool is_woken;
    struct trigger deepest_crossing; /* of those that count */
    size_t crossed_count;            /* how many of those are not intruders after the step */
    size_t crossed_inside;           /* how many of all of them reached `inside` */
    bool dropped_intruder, lost_anchor, sides_changed;
    bool awaits_owner; /* it is captured, and the edit is still to come */
    const struct entity
        *visitor; /* lets inbound_warnings.c see at once that an entity is present */

    /* Its next dwell, hold, escalation or capture. */
    double due;
    size_t timer; /* its place in the world's heap, counted from 1; 0 for none */
};

/* Where the zones have changed in the step under way. */
struct recheck_area {
    bool is_everywhere, has_box;
    struct box box; /* holds every zone that changed, as it was and as it is */
};

/* The dates, from `from` up to but not including `until`, over which something stays the same. */
struct date_span {
    double from, until;
};

struct population {
    size_t entities, presences;
};

/* What the worlds of one sender hold, and may hold. */
struct share {
    struct population held;
    size_t entity_share, worlds;
    char sender[];
};

enum { ROWS_PREFETCHED = 16 };

enum world_clock { WORLD_CLOCK_UNSET, WORLD_CLOCK_GAME, WORLD_CLOCK_OWN };

struct world {
    struct engine *engine;
    char *name;
    struct link in_engine;
    struct link by_activity; /* among the engine's online or evictable worlds, or neither */
    struct link in_ticking;
    struct world_zones in_force;

    bool is_online, was_online;
    bool is_restored;    /* timers start again with its next batch */
    bool is_restoring;   /* its step must give no event but those of a changed file */
    bool has_other_file; /* while restoring: than it had when it was stored */
    bool has_anchors;    /* some entity may be marked as one */
    bool was_entered;    /* someone has been in a zone or its band */
    bool has_new_zones; /* or relations, so its entities' `nearest` and `warn_clearance` are void */
    bool is_taken_over; /* its next `online` is a takeover */
    bool is_unsaved;
    enum world_clock clock;
    double time;
    double origin; /* `now` when its own clock read 0 */
    double now;    /* of its last step */
    double last_batch;
    double silent_since; /* `last_batch`, less any excused stalls */
    struct buffer run, previous_run;
    uint64_t epoch, edits_version; /* see world_transfer.h */
    struct buffer edit_stamps;     /* likewise */
    uint64_t edit_changes;         /* grows whenever an edit is made or dropped */

    bool has_own_date;
    double date;
    struct schedule_reading *readings; /* one for each of the file's schedules, or NULL */
    struct link scheduled;             /* the zone states whose zones have a schedule */
    struct date_span armed_span;       /* in which none of those turns */

    uint64_t revision;       /* see struct world_view */
    uint64_t changes_number; /* the engine's, when it last wrote a record of this world */
    bool is_reload_due;
    uint32_t step_count;
    struct step *step; /* the one under way, or paused; NULL between steps */
    struct recheck_area recheck;
    struct refusals refusals;
    struct population held;
    struct share *share; /* may be NULL */

    struct map entities;
    struct link by_report;              /* oldest first */
    const void *ahead[ROWS_PREFETCHED]; /* as an entity's, for the first rows that are matched */
    struct map factions, details;
    struct map zone_states;
    struct link all_zone_states;
    struct link dirty, woken; /* the states that the step has touched, and those only due */
    ARRAY(struct zone_state *) timers;
    struct map waits;
    size_t wait_count, waits_after_sweep;
};

struct engine {
    struct engine_options options;
    uint64_t seq;
    double date;
    struct map worlds, shares;
    struct link all_worlds;
    struct link online;           /* longest silent first */
    struct link ticking;          /* those in which something can come due between batches */
    struct link evictable_worlds; /* offline, and without edits: kept only to be shown */
    struct population held;       /* with what paused steps are about to add */
    size_t online_count, alarm_count, wait_count;
    struct edit_budget edit_budget;
    struct value_listeners value_listeners;
    struct zone_file *no_zones; /* for a world whose name is no longer served */
    /* The edit that a capture makes. Edits are built on steps, so steps reach it only this way. */
    void (*capture)(struct world *world, const char *id, struct text faction, bool lasting,
                    double now);

    bool (*should_pause)(void *context);
    void *pause_context;
    size_t work;        /* since should_pause() last said no */
    unsigned nesting;   /* of steps within steps, which never pause */
    bool is_finishing;  /* a paused step, which does not pause again */
    struct link paused; /* steps, longest waiting first */
    struct step *spare_step;
    struct evaluator *evaluator;

    ARRAY(struct zone_state *) settling;
    ARRAY(struct entity *) unsaved;
    struct buffer *changes; /* see state_write.h */
    const struct world *changes_world;
    uint64_t changes_number; /* how many buffers `changes` has been */
    uint64_t revision;       /* the highest of any world so far */

    struct pool presence_pool, zone_state_pool;
};

static inline struct text entity_id(const struct entity *entity)
{
    return (struct text){entity->id, entity->id_size};
}

static inline struct point entity_ground(const struct world *world, const struct entity *entity)
{
    return ground_of(entity->pos, entity->has_height, world->in_force.file->context.up);
}

static inline struct presence *presence_in_zone(const struct link *link)
{
    return CONTAINER_OF(link, struct presence, in_zone_state);
}

static inline struct presence *presence_of_entity(const struct link *link)
{
    return CONTAINER_OF(link, struct presence, in_entity);
}

static inline struct entity *entity_by_report(const struct link *link)
{
    return CONTAINER_OF(link, struct entity, by_report);
}

/* Notes that what the stored state holds of it is out of date. */
static inline void entity_mark_unsaved(struct world *world, struct entity *entity)
{
    if (!entity->is_unsaved)
        *ARRAY_ADD(&world->engine->unsaved) = entity;
    entity->is_unsaved = true;
}

#endif
