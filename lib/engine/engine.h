/* The rules: batches and edits go in, events come out. It has no clock and does no I/O.
 *
 * `now` is seconds on any clock that never runs backward. It times silence, and is the clock of
 * worlds whose batches have none. World names must pass text_is_name(). A call that does not
 * return OUTCOME_DONE has changed nothing. One thread at a time may use an engine. */
#ifndef LIB_ENGINE_ENGINE_H
#define LIB_ENGINE_ENGINE_H

#include "lib/config/zone_file.h"
#include "lib/engine/batch.h"
#include "lib/engine/event.h"

struct engine_limits {
    size_t entities, presences, step_events, worlds;
};

#define ENGINE_DEFAULT_LIMITS ((struct engine_limits){1000000, 4000000, 1000000, 4000})

struct engine_options {
    const struct kernel *kernel;
    struct engine_limits limits;
    double offline_after;
    /* The zone file for a world, or NULL for a name that is not served. A file must live until
     * the engine is freed, or engine_reload() has returned with another in its place. */
    const struct zone_file *(*zones_for)(void *context, const char *world);
    /* Must not call the engine. */
    void (*on_event)(void *context, const struct event *event);
    void *context;
};

enum outcome {
    OUTCOME_DONE,
    OUTCOME_UNKNOWN_WORLD,
    OUTCOME_UNKNOWN_ZONE,
    OUTCOME_INVALID_ZONE,
    OUTCOME_TIME_MISSING,    /* the world runs on the game's clock */
    OUTCOME_TIME_UNEXPECTED, /* it does not */
    OUTCOME_STALE_TIME,
    OUTCOME_STALE_RUN,
    OUTCOME_TOO_MANY_WORLDS,
    OUTCOME_TOO_MANY_EDITS,
};

/* A sentence for whoever asked. */
const char *outcome_message(enum outcome outcome);

#define BATCH_REJECTED_LISTED 100

struct batch_result {
    size_t accepted;
    size_t faults[ROW_FAULT_COUNT]; /* how many rows had each */
    struct rejected_row {
        uint32_t index;
        enum row_fault fault;
    } rejected[BATCH_REJECTED_LISTED]; /* the first ones, in order */
    size_t rejected_count;
};

struct engine;

/* Release with engine_free(), which gives no events and accepts NULL. */
struct engine *engine_new(const struct engine_options *options);
void engine_free(struct engine *engine);

/* New limits apply to what comes next; nothing is dropped for them. */
void engine_configure(struct engine *engine, struct engine_limits limits, double offline_after);

/* The newest event so far. */
uint64_t engine_seq(const struct engine *engine);

enum outcome engine_step(struct engine *engine, const char *name, const struct batch *batch,
                         double now, struct batch_result *result);

/* Fires what has come due: silence, and dwell, hold and timeout in worlds that run on `now`. */
void engine_tick(struct engine *engine, double now);

/* Everyone exits and alarms clear. Transient edits go, or with `all_edits` every one. */
enum outcome engine_reset(struct engine *engine, const char *name, bool all_edits, double now);

/* Sets `count` zones, all or none. OUTCOME_INVALID_ZONE comes with errors in `problems`. */
enum outcome engine_set_zones(struct engine *engine, const char *name, const struct value *zones,
                              size_t count, bool transient, double now, struct problems *problems);

enum outcome engine_delete_zone(struct engine *engine, const char *name, const char *id,
                                bool transient, double now);

/* Takes away all of one zone's edits, which leaves the file's zone if there is one. */
enum outcome engine_revert_zone(struct engine *engine, const char *name, const char *id,
                                bool transient, double now);

/* Owner and faction must pass text_is_name(). */
enum outcome engine_set_relation(struct engine *engine, const char *name, struct relation_edit edit,
                                 bool transient, double now);

/* Asks `zones_for` again for every world, and applies each difference as an edit. Warns in
 * `problems` of file changes that run-time edits hide. */
void engine_reload(struct engine *engine, double now, struct problems *problems);

/* Gives a `config` event that belongs to no world. */
void engine_announce(struct engine *engine, const struct value *change);

#endif
