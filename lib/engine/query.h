/* Questions about an engine that change nothing.
 *
 * Answers are views, which borrow from the engine and last until its next step. Each query_next_*
 * function starts from a zeroed view, and returns false after the last:
 *
 *     for (struct world_view world = {0}; query_next_world(engine, &world);)
 */
#ifndef LIB_ENGINE_QUERY_H
#define LIB_ENGINE_QUERY_H

#include "lib/base/share.h"
#include "lib/engine/edits/world_zones.h"
#include "lib/engine/engine.h"
#include "lib/engine/follower_placement.h"
#include "lib/engine/refused_input_log.h"

struct engine_totals {
    size_t worlds_online, entities, presences, alarms_open;
    struct engine_limits limits;
};

struct engine_totals query_totals(const struct engine *engine);

struct sender_usage {
    struct share_usage worlds, entities, presences;
};

struct sender_usage query_sender(const struct engine *engine, const struct sender *sender);

/* ENGINE_OK if one more of that sender's worlds may come online. */
enum engine_status query_room_for_world(const struct engine *engine, const struct sender *sender);

/* Pass it by address: it may point into itself. */
struct world_view {
    const char *name;
    bool is_known; /* the engine holds something of it; if not, it has its zone file and no more */
    bool is_online, was_online;
    bool has_game_clock;
    double time;
    bool has_own_date; /* `date` is from a batch */
    double date;       /* at which it reads schedules */
    double last_batch; /* the engine's `now` at the last accepted one */
    struct text run, previous_run;
    uint64_t epoch, edits_version; /* see world_transfer.h */
    struct text edit_stamps;       /* likewise */
    uint64_t edit_changes;         /* grows whenever an edit is made or dropped */
    uint64_t revision;             /* while it is the same, views into this world still hold */
    size_t entity_count;
    const struct world_zones *zones; /* the zones and relations in force */
    const struct refusals *refusals;

    /* For the engine. */
    const struct engine *engine;
    const struct world *world;
    struct world_zones unedited;
};

/* Returns false, with a zeroed view, if the name is not served. The view may borrow `name`. */
bool query_world(const struct engine *engine, const char *name, struct world_view *view);

/* The known worlds, oldest first. */
bool query_next_world(const struct engine *engine, struct world_view *view);

struct entity_view {
    struct text id, faction, kind, label; /* absent where there is none */
    const double *pos;                    /* as last reported */
    size_t pos_count;
    double heading;
    double reported; /* on the world's clock */

    const struct entity *entity; /* for the engine */
};

/* Returns false if the world has no such entity. */
bool query_entity(const struct world_view *world, struct text id, struct entity_view *view);

/* The world's entities, longest unreported first. */
bool query_next_entity(const struct world_view *world, struct entity_view *view);

struct zone_view {
    const struct zone *zone;
    uint64_t episode; /* 0 while clear */
    bool is_breached;
    size_t intruders, intruders_inside;
    bool is_armed;
    bool is_placed;             /* it follows an anchor, which is known */
    struct placement placement; /* PLACEMENT_FIXED unless `is_placed` */
    enum control control;
    struct text capturer;   /* while CONTROL_CAPTURING, the faction */
    double capture_seconds; /* and for how long so far */

    const struct zone_state *state; /* for the engine */
};

/* `zone` is one of those in force in the world. */
struct zone_view query_zone(const struct world_view *world, const struct zone *zone);

/* The zones where someone is present or an alarm is open, and perhaps some others. */
bool query_next_active_zone(const struct world_view *world, struct zone_view *view);

/* How many entities are `inside`, as a map from faction ("" for none), sorted. */
struct value query_counts(const struct zone_view *zone, struct arena *arena);

/* An entity whose level for a zone is not `outside`. */
struct presence_view {
    struct entity_view entity;
    const struct zone *zone;
    enum level level;
    enum relation relation;
    bool is_intruder;

    const struct presence *presence; /* for the engine */
};

/* Who is in a zone, intruders first. */
bool query_next_in_zone(const struct zone_view *zone, struct presence_view *view);

/* The zones that an entity is in. */
bool query_next_of_entity(const struct entity_view *entity, struct presence_view *view);

struct location {
    const struct zone *zone;
    enum level level;
    double distance;
    enum relation relation;
    bool is_armed;
};

struct locations {
    ARRAY(struct location) found;
};

/* Fills `locations`, which is empty, with each zone where a newcomer at `pos` would not be outside:
 * highest priority first, then in order. */
void query_zones_at(const struct world_view *view, const double pos[3], bool has_height,
                    struct text faction, struct locations *locations);

struct position_diagnosis {
    bool is_near;         /* some position is, or has been, at or near a zone */
    size_t other_up;      /* of the entities sampled, how many the other `up` would put in one */
    size_t out_of_height; /* how many are above or below one */
};

/* Helps to tell why nothing fires. It looks at a thousand entities at most, and at none while
 * anyone is in a zone. */
struct position_diagnosis query_diagnosis(const struct world_view *view);

/* The factions that entities have and that neither the file nor an edit names, as a sorted list
 * of text that borrows from the world. */
struct value query_unnamed_factions(const struct world_view *view, struct arena *arena);

#endif
