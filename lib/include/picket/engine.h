/* Picket's rules inside your own process: positions go in and events come out, with no daemon.
 *
 * An engine is one world on the game's clock. It starts no thread and stores nothing. One thread at
 * a time may use an engine; any number of engines, on any threads, may share one set of zones. All
 * text is UTF-8 and is copied. Running out of memory ends the process. */
#ifndef PICKET_ENGINE_H
#define PICKET_ENGINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <picket/export.h>

/* Zones */

/* A checked zone file. It never changes. */
struct picket_zones;

/* `line` reads `file:line:column: zone "id": cause`, and lasts for the call. */
typedef void picket_problem_fn(const char *line, bool is_error, void *context);

/* Both give each error and warning to `on_problem`, which may be NULL, and return NULL if there was
 * an error. `name` stands for the file in messages, and may be NULL. */
PICKET_API struct picket_zones *picket_zones_read(const char *path, picket_problem_fn *on_problem,
                                                  void *context);
PICKET_API struct picket_zones *picket_zones_parse(const char *text, size_t size, const char *name,
                                                   picket_problem_fn *on_problem, void *context);

/* Engines that use the zones keep them for as long as they need to. Accepts NULL. */
PICKET_API void picket_zones_free(struct picket_zones *zones);

/* Events */

struct picket_meta {
    const char *key, *value;
};

/* Fields and words are the protocol's. A field that the type lacks is NULL or 0. Later releases may
 * add types, reasons, and fields at the end. */
struct picket_event {
    size_t size;      /* of this struct in the library that is running */
    const char *type; /* enter, exit, change, alarm, breach or clear */
    double time;
    const char *zone, *name, *owner;
    const struct picket_meta *meta;
    size_t meta_count;

    const char *entity, *faction, *kind, *label;
    double pos[3];
    size_t pos_count; /* 2 for ground coordinates without a height */
    double distance;

    const char *relation, *from, *to, *reason;
    uint64_t episode; /* the same in an alarm, its breach and its clear */
    size_t intruders;
};

/* The event and its text last for the call. The handler must return, and must not free the engine;
 * the calls that would change the engine give it PICKET_ENGINE_BUSY. */
typedef void picket_event_fn(const struct picket_event *event, void *context);

/* The engine */

struct picket_engine;

/* A call that does not give PICKET_ENGINE_OK has changed nothing. */
enum picket_engine_status {
    PICKET_ENGINE_OK = 0,
    PICKET_ENGINE_BAD_ARGUMENT = 1, /* NULL, an unknown flag, or a time that is not finite */
    PICKET_ENGINE_TOO_MANY_ROWS = 2,
    PICKET_ENGINE_STALE = 3, /* the time is below the last; reset for a new mission */
    PICKET_ENGINE_BUSY = 4,
};

/* A phrase for people, never NULL. */
PICKET_API const char *picket_engine_status_text(enum picket_engine_status status);

/* Returns NULL if `zones` or `on_event` is NULL. */
PICKET_API struct picket_engine *picket_engine_new(struct picket_zones *zones,
                                                   picket_event_fn *on_event, void *context);

/* Gives no events. Accepts NULL. */
PICKET_API void picket_engine_free(struct picket_engine *engine);

#define PICKET_ENGINE_ROWS_MAX 200000

enum picket_row_mark {
    PICKET_ROW_RESPAWNED = 1,  /* a new life: it leaves where it was, and appears here */
    PICKET_ROW_TELEPORTED = 2, /* it did not travel here */
    PICKET_ROW_NO_HEIGHT = 4,  /* `pos` begins with two ground coordinates */
    PICKET_ROW_GONE = 8,       /* it has left the game; only `id` is read */
};

struct picket_row {
    const char *id;
    const char *faction, *kind, *label; /* NULL for none */
    double pos[3];                      /* in the game's own axes */
    unsigned marks;                     /* of enum picket_row_mark */
};

enum picket_step_flag {
    PICKET_STEP_FULL = 1, /* whoever has no row is gone */
};

/* Applies a batch at the game's `time_seconds`, and gives its events before it returns. Dwell, hold
 * and timeout run on that clock alone, so keep stepping when there are no rows. A bad row is
 * skipped, and the rest apply. */
PICKET_API enum picket_engine_status picket_engine_step(struct picket_engine *engine,
                                                        double time_seconds,
                                                        const struct picket_row *rows, size_t count,
                                                        unsigned flags);

/* Why the `nth` bad row of the last step was skipped, counting from 0, or NULL if there were no
 * more; the first 100 are kept. Sets `*index`, unless that is NULL, to its place in `rows`. */
PICKET_API const char *picket_engine_rejected(const struct picket_engine *engine, size_t nth,
                                              size_t *index);

/* Puts other zones in force at once, with the events of a reload. */
PICKET_API enum picket_engine_status picket_engine_use_zones(struct picket_engine *engine,
                                                             struct picket_zones *zones);

/* Everyone exits, alarms clear and the clock is forgotten. */
PICKET_API enum picket_engine_status picket_engine_reset(struct picket_engine *engine);

#endif
