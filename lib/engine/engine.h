/* The rules: batches and edits go in, events come out. It has no clock and does no I/O.
 *
 * `now` is seconds on any clock that never runs backward. It times silence, and is the clock of
 * worlds whose batches have none. World names must pass text_is_name(). A call that does not
 * return ENGINE_OK has changed nothing. edits/edits.h has the edits, and query.h the questions.
 * One thread at a time may use an engine. */
#ifndef LIB_ENGINE_ENGINE_H
#define LIB_ENGINE_ENGINE_H

#include "lib/config/zone_file.h"
#include "lib/engine/event.h"
#include "lib/engine/position_batch.h"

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

enum engine_status {
    ENGINE_OK,
    ENGINE_UNKNOWN_WORLD,
    ENGINE_UNKNOWN_ZONE,
    ENGINE_INVALID_ZONE,
    ENGINE_TIME_MISSING,    /* the world runs on the game's clock */
    ENGINE_TIME_UNEXPECTED, /* it does not */
    ENGINE_STALE_TIME,
    ENGINE_STALE_RUN,
    ENGINE_TOO_MANY_WORLDS,
    ENGINE_OVER_WORLD_SHARE,
    ENGINE_TOO_MANY_EDITS,
    ENGINE_CONFLICT,
};

/* A sentence for whoever asked. */
const char *engine_status_message(enum engine_status status);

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

/* Tells the real date, in Unix seconds, at which worlds without a `date` of their own read their
 * schedules. Call it before steps and ticks. It gives no events, and the date may run backward. */
void engine_set_date(struct engine *engine, double date);

/* The newest event so far. */
uint64_t engine_seq(const struct engine *engine);

enum engine_status engine_step(struct engine *engine, const char *name, const struct batch *batch,
                               double now, struct batch_result *result);

/* Counts, for query.h, a batch that was refused before it reached engine_step(). Does nothing
 * for a world of which the engine holds nothing. */
void engine_note_refusal(struct engine *engine, const char *name, const char *message, double now);

/* Fires what has come due: silence, a schedule's turn, and the timers of worlds that run on `now`.
 */
void engine_tick(struct engine *engine, double now);

/* Leaves `seconds` out of every world's silence, for a stall of the caller's own that ended at
 * `now`. Only `offline_after` is affected. */
void engine_excuse_silence(struct engine *engine, double seconds, double now);

/* Drops the entity as a batch's `gone` would, and forgets its rejected rows. Its id is then in no
 * new snapshot, unless a zone or an edit names it. */
void engine_drop_entity(struct engine *engine, const char *name, struct text id, double now);

/* Asks `zones_for` again for every world, and applies each difference as an edit. Warns in
 * `problems` of file changes that run-time edits hide. */
void engine_reload(struct engine *engine, double now, struct problems *problems);

/* The same, world by world. After engine_reload_begin(), a world whose file has changed is *due*
 * until it has been reloaded and that step has ended; its old file must live so long. A busy world
 * is left for a later call. engine_reload_more() goes on until `should_pause`, and returns whether
 * no world is due any more. */
void engine_reload_begin(struct engine *engine);
bool engine_reload_more(struct engine *engine, double now, struct problems *problems);
bool engine_is_reload_due(const struct engine *engine, const char *name);
void engine_reload_world(struct engine *engine, const char *name, double now,
                         struct problems *problems);

/* Gives a `config` event that belongs to no world. */
void engine_announce(struct engine *engine, const struct value *change);

/* Long steps.
 *
 * With `should_pause` set, the engine asks it about every 0.1 ms of measuring. On a yes, the call
 * returns with that world *busy*: its step goes on in engine_continue(). Until then its batch and
 * result must live, and queries show its levels and alarms from before the step. Other worlds go on
 * as usual. A call that would change a busy world finishes its step first. */
void engine_set_pause(struct engine *engine, bool (*should_pause)(void *context), void *context);

/* With NULL, whether any world is. */
bool engine_is_busy(const struct engine *engine, const char *name);

/* Goes on with the world's step, if it is busy, until that ends or pauses again. With NULL, takes
 * the world that has waited longest. */
void engine_continue(struct engine *engine, const char *name);

/* Measures ahead, if that is long, the distances that a reset or the closing of zones would need.
 * It changes no result, and may leave the world busy. */
void engine_prepare(struct engine *engine, const char *name);

#endif
