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

struct picket_count {
    const char *faction; /* "" for none */
    size_t count;
};

/* Fields and words are the protocol's. A field that the type lacks is NULL or 0. Later releases may
 * add types, reasons, and fields at the end. */
struct picket_event {
    size_t size;      /* of this struct in the library that is running */
    const char *type; /* enter, exit, change, inbound, alarm, breach, escalate, clear or control */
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

    /* Since 0.2. */
    size_t inside;      /* how many of the intruders are */
    double bearing;     /* of the entity from the zone, in degrees clockwise from the second axis */
    double eta;         /* for inbound, in seconds */
    const char *status; /* for control: held, contested, capturing or captured, by `faction` */
    const struct picket_count *counts;
    size_t count_count;
    bool vanished; /* for clear: the last intruders did not all leave, for one was dropped */
    bool stayed;   /* for clear: an intruder ceased to be one, and is still there */
};

/* The event and its text last for the call. The handler must return, and must not free the engine;
 * the calls that would change or question the engine give it PICKET_ENGINE_BUSY. */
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
    PICKET_ENGINE_UNKNOWN_ZONE = 5,
    PICKET_ENGINE_BAD_EDIT = 6, /* see picket_engine_edit_error() */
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

/* Zero it, and set `size` to its sizeof: later releases may add fields at the end. */
struct picket_batch {
    size_t size;
    double time_seconds;
    const struct picket_row *rows;
    size_t count;
    unsigned flags;
    /* NULL, or one for each row: degrees clockwise, by which zones that follow it are turned. */
    const double *headings;
    /* Unix seconds. Schedules are read at the last date given since a reset, or else by the
     * system's clock. */
    bool has_date;
    double date;
};

/* picket_engine_step(), with headings and a date. */
PICKET_API enum picket_engine_status picket_engine_step_batch(struct picket_engine *engine,
                                                              const struct picket_batch *batch);

/* Why the `nth` bad row of the last step was skipped, counting from 0, or NULL if there were no
 * more; the first 100 are kept. Sets `*index`, unless that is NULL, to its place in `rows`. */
PICKET_API const char *picket_engine_rejected(const struct picket_engine *engine, size_t nth,
                                              size_t *index);

/* Puts other zones in force at once, with the events of a reload. */
PICKET_API enum picket_engine_status picket_engine_use_zones(struct picket_engine *engine,
                                                             struct picket_zones *zones);

/* Everyone exits, alarms clear, the clock is forgotten and transient edits go. */
PICKET_API enum picket_engine_status picket_engine_reset(struct picket_engine *engine);

/* Questions. An answer lasts until the next call that is given its engine, and later releases may
 * add fields at its end. */

struct picket_zone_state {
    size_t size;
    const char *zone, *name, *owner;
    const char *state; /* clear, alarm or breach */
    uint64_t episode;
    size_t intruders, inside;
    bool enabled, armed;
    const struct picket_count *counts; /* of everyone who is inside */
    size_t count_count;
    const char *control;    /* NULL without `capture`; else held, contested or capturing */
    const char *capturer;   /* while capturing, the faction */
    double capture_seconds; /* and for how long so far */
};

PICKET_API enum picket_engine_status
picket_engine_zone_state(struct picket_engine *engine, const char *zone,
                         const struct picket_zone_state **state);

struct picket_location {
    size_t size;
    const char *zone, *name, *owner;
    const char *level;    /* inside or ring */
    const char *relation; /* of the zone to the faction that was asked about */
    double distance;
    int priority;
    bool armed;
    const struct picket_meta *meta;
    size_t meta_count;
};

/* The zones that a newcomer would be in, or in the band of, highest priority first. It reads the
 * row's `pos`, `faction` and PICKET_ROW_NO_HEIGHT. `*locations` is set to `*count` pointers. */
PICKET_API enum picket_engine_status
picket_engine_locate(struct picket_engine *engine, const struct picket_row *where,
                     const struct picket_location *const **locations, size_t *count);

/* Edits. They lie over this engine's zones, through picket_engine_use_zones() too, and give their
 * events before they return. */

enum picket_edit_flag {
    PICKET_EDIT_TRANSIENT = 1, /* until the next reset */
    PICKET_EDIT_MUTUAL = 2,    /* for a relation: both ways */
};

/* `zone` is YAML or JSON, as the protocol's zone.set takes it: an id and the fields to change, or a
 * whole new zone. */
PICKET_API enum picket_engine_status picket_engine_set_zone(struct picket_engine *engine,
                                                            const char *zone, unsigned flags);

/* Sets one field, such as "owner", "armed" or "allow_add", to a text that needs no quoting. For a
 * list, it is the one item. NULL takes the field's edit away. */
PICKET_API enum picket_engine_status picket_engine_set_field(struct picket_engine *engine,
                                                             const char *zone, const char *field,
                                                             const char *value, unsigned flags);

PICKET_API enum picket_engine_status picket_engine_delete_zone(struct picket_engine *engine,
                                                               const char *zone, unsigned flags);

/* The zone is then as the file has it, or gone if the file lacks it. */
PICKET_API enum picket_engine_status picket_engine_revert_zone(struct picket_engine *engine,
                                                               const char *zone, unsigned flags);

/* `relation` is "enemy", "neutral" or "friendly", or NULL for what the file says. */
PICKET_API enum picket_engine_status
picket_engine_set_relation(struct picket_engine *engine, const char *owner, const char *faction,
                           const char *relation, unsigned flags);

/* A line for each error of the last edit, until the next; "" if it had none. */
PICKET_API const char *picket_engine_edit_error(const struct picket_engine *engine);

#endif
