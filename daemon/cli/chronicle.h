/* Turns events into spans: each visit of an entity to a zone, and each alarm, from start to end. */
#ifndef DAEMON_CLI_CHRONICLE_H
#define DAEMON_CLI_CHRONICLE_H

#include "lib/base/buffer.h"
#include "lib/base/map.h"
#include "lib/base/memory.h"
#include "lib/base/value.h"

struct span {
    bool is_alarm;
    /* For an alarm, the entity is the one that raised it. Absent where there is none. */
    struct text world, zone, owner, entity, faction, label;
    struct text relation; /* `enemy` if it ever was one */
    struct text ending;   /* the reason of its last event */
    bool reached_inside;
    double from_ms; /* minus infinity if that was before the oldest event kept */
    double to_ms;   /* infinity while it lasts */
    uint64_t order;
    struct text key;
    struct arena arena;
};

struct chronicle {
    double since_ms, until_ms;
    ARRAY(struct span *) spans; /* those that overlap that time; whole once it is finished */
    struct map open;
    uint64_t opened;
    struct buffer key;
};

struct chronicle chronicle_new(double since_ms, double until_ms);

/* Give every event that is kept, in order. */
void chronicle_add(struct chronicle *chronicle, const struct value *event);

/* Takes the reply to `state` as of the last event, for those whose arrival is no longer kept, and
 * sorts the spans by their start. */
void chronicle_finish(struct chronicle *chronicle, const struct value *state);

void chronicle_free(struct chronicle *chronicle);

#endif
