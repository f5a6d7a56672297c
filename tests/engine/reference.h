/* The rules of docs/rules.md for one world, done the slow and obvious way: every entity against
 * every zone in every step. It gives no `config` events, numbers nothing, and leaves the entity
 * out of an alarm where two intruders tie.
 *
 * reference.c has the steps, reference_presence.c the levels, and reference_alarms.c the events
 * that zones give. */
#ifndef TESTS_ENGINE_REFERENCE_H
#define TESTS_ENGINE_REFERENCE_H

#include "lib/engine/query.h"
#include "tests/engine/reference_edits.h"

struct ref_presence {
    enum level level;
    enum relation relation;
    bool counts;
    double since;
    enum level as_intruder; /* its level at the end of the last step, if it was one */
    bool is_new;
    bool has_intruded;  /* in the open alarm, and has not been outside since */
    enum level crossed; /* the peak of a crossing that counts in this step */
};

struct ref_entity {
    bool exists, is_restored;
    char id[8];
    struct row row;
    double reported;
    bool has_last_step;
    double last_length, last_seconds;
    struct ref_presence in[SPEC_ZONES];
    struct {
        bool has_been;
        double at;
    } warned[SPEC_ZONES];

    /* For the step under way. */
    bool existed, has_row, has_path, may_warn;
    struct row before;
    double seconds;
};

struct ref_zone {
    bool is_armed, is_open, is_breached, is_quiet, has_vanished;
    bool dropped_intruder, lost_anchor;
    double quiet_since, announced;
    enum control control;
    const char *capturer;
    double capture_since;
    struct row anchor; /* where it was last placed */
};

struct reference {
    struct log log;
    size_t accepted; /* rows of the last batch */

    struct spec file, spec;
    struct reference_edits edits;
    bool is_online, has_clock, has_time, has_date;
    bool is_restored, was_restarted; /* a reset ends the first, and only a batch the second */
    double now, time, origin, last_batch, date; /* the real date is `now` */
    char run[16], previous_run[16];
    struct ref_entity entities[SCENE_ENTITIES];
    struct ref_zone zones[SPEC_ZONES];
};

/* Release with reference_free(). */
struct reference *reference_new(const struct spec *file, double now);
void reference_free(struct reference *reference);

enum engine_status reference_perform(struct reference *reference, const struct act *act);

/* Follows a stop or a crash. How old the stored clock and positions are is the engine's choice, so
 * they are taken from `world`, which has the same file and has just been restored. Returns NULL, or
 * the promise that it broke. */
const char *reference_restart(struct reference *reference, const struct world_view *world,
                              bool is_clean);

/* Whether every level is the one that the entity's position gives. After a crash an old position
 * may lie in a newer zone, and when that is noticed is left open. */
bool reference_is_settled(const struct reference *reference);

/* The rest is shared by the reference's own files. */

#define EACH_ENTITY(name, r)                                                                       \
    for (struct ref_entity * (name) = (r)->entities; (name) < (r)->entities + SCENE_ENTITIES;      \
         (name)++)

/* A position on the ground and its height, which is NaN if it has none. */
struct spot {
    struct point at;
    double height;
};

static inline bool ref_is_active(const struct spec_zone *zone)
{
    return zone->figure && !zone->parts[PART_DISABLED];
}

/* The index of the entity that the zone follows; negative for none. */
static inline int ref_anchor_of(const struct spec_zone *zone)
{
    return (int)zone->parts[PART_FOLLOW] % SPEC_ROTATES - 1;
}

struct spot ref_spot(const struct reference *r, const struct row *row);
double ref_distance(const struct reference *r, const struct ref_entity *entity, size_t z);
double ref_bearing(const struct reference *r, const struct ref_entity *entity, size_t z);
enum relation ref_relation(const struct reference *r, const struct ref_entity *entity, size_t z);
enum level ref_level(const struct reference *r, const struct ref_entity *entity, size_t z);
bool ref_is_shielded(const struct reference *r, const struct ref_entity *entity, size_t z);
bool ref_would_count(const struct reference *r, const struct ref_entity *entity, size_t z);
bool ref_has_dwelt(const struct reference *r, const struct ref_presence *presence, size_t z);

/* The entity's step as the zone sees it. Returns false if there is no line between its ends. */
bool ref_line(const struct reference *r, const struct ref_entity *entity, size_t z,
              struct spot ends[2]);

/* The highest level on a line. */
enum level ref_peak(const struct spec_zone *zone, struct spot from, struct spot to);

/* `entity` may be NULL. */
void ref_tell(struct reference *r, size_t z, const struct ref_entity *entity, struct event event);

/* Gives the entity its levels in the zones of the mask, and works out where it counts. */
void ref_judge(struct reference *r, struct ref_entity *entity, unsigned zones, enum reason reason);

void ref_leave(struct reference *r, struct ref_entity *entity, size_t z, enum reason reason);

/* Gives the zone's events. Returns the faction that has captured it, if `may_capture`, or NULL. */
const char *ref_decide(struct reference *r, size_t z, bool may_capture);

/* For a zone that everyone has left. */
void ref_close(struct reference *r, size_t z, enum reason reason);

#endif
