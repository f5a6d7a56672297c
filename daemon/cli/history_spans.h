/* Turns events into spans: each visit of an entity to a zone, each alarm and each fight for a zone,
 * from start to end. Times are milliseconds, of Unix time or of the game's clock. */
#ifndef DAEMON_CLI_HISTORY_SPANS_H
#define DAEMON_CLI_HISTORY_SPANS_H

#include "lib/base/buffer.h"
#include "lib/base/map.h"
#include "lib/base/memory.h"
#include "lib/base/value.h"

enum span_type {
    SPAN_VISIT,
    SPAN_ALARM,
    SPAN_CONTROL,
    SPAN_ESCALATE, /* this and the next are instants */
    SPAN_INBOUND,
    SPAN_DOWN, /* the daemon was */
    SPAN_TYPE_COUNT,
};

const char *span_type_name(enum span_type type);

/* Time spent in the band and inside, in milliseconds, without any in which the daemon was down. */
struct time_spent {
    double in_band, inside;
};

/* Its strings are the history's, so equal ones are one pointer. Each is NULL if there is none. */
struct span {
    enum span_type type;
    const char *world, *zone, *owner;
    const char *entity, *label, *faction, *kind; /* for an alarm, whoever raised it */
    const char *relation;                        /* `enemy` if it ever was one */
    const char *level;                           /* the deepest, or a control's status */
    const char *ending;
    double from; /* minus infinity if that was before the oldest event kept */
    double to;   /* infinity while it lasts */
    double length;
    struct time_spent spent, spent_in_range;
    uint64_t seq;
};

/* An event, or an entry of the reply to `state`, as far as it bears on one span. */
struct span_source {
    enum span_type type;
    const struct value *world, *zone, *entity; /* maps; for an event, all three are the event */
};

struct downtime {
    double from, to;
};

/* Fill in the first group, and then call history_init(). */
struct history {
    double since, until;
    bool on_game_clock;
    double oldest; /* where a span is counted from if its start is not kept */
    /* Which spans to keep, of those that overlap the range. */
    bool (*wants)(const void *context, const struct span *span);
    const void *context;

    ARRAY(struct span) spans;
    ARRAY(struct downtime) downtimes;
    /* The gap in a recording that it has got to. */
    struct history_gap {
        const char *reason; /* NULL if there is none */
        double from;
        uint64_t seq;
    } gap;
    uint64_t event_count;
    struct map open, names;
    struct buffer key;
    struct arena arena;
};

void history_init(struct history *history);
void history_free(struct history *history);

/* Give these, in order, before any event. `to` may be infinity. */
void history_add_downtime(struct history *history, double from, double to, struct text reason);

/* Returns false for an event that belongs to no span of any length. */
bool span_source_of_event(const struct value *event, struct span_source *source);

/* Whether the event is certainly the first of its span, or the last. */
bool span_begins_with(const struct value *event);
bool span_ends_with(const struct value *event);

/* The key of a span: its type, world, zone and entity. The text lasts until the next call. */
struct text history_key(struct history *history, const struct span_source *source);
bool history_is_open(const struct history *history, struct text key);

/* Give the events of each key in order. */
void history_add_event(struct history *history, const struct value *event);

/* Takes a recording's `gap`, `state` or `gap_end`, as local_replay.h has them, in its place among
 * the events. Time in a gap is not counted, and spans are opened and closed to agree with a state.
 */
void history_add_mark(struct history *history, const struct value *mark);

/* Takes a span that `state` shows as going on, unless it is open already. */
void history_add_ongoing(struct history *history, const struct span_source *source);

/* Adds the spans that are still open to the result, measured up to what `now` gives for their
 * world. */
void history_file_open(struct history *history, double (*now)(void *context, const char *world),
                       void *context);

/* By their start. */
void history_sort(struct history *history);

#endif
