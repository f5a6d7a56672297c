/* Why an entity does or does not raise a zone's alarm, read from what the rules have decided. */
#ifndef LIB_ENGINE_EXPLAIN_H
#define LIB_ENGINE_EXPLAIN_H

#include "lib/base/buffer.h"
#include "lib/engine/query.h"

/* The first that applies is the answer. */
enum why {
    WHY_UNKNOWN,
    WHY_DISABLED,
    WHY_ANCHOR,
    WHY_DISTANCE,
    WHY_HEIGHT,
    WHY_RELATION,
    WHY_KIND,
    WHY_DISARMED,
    WHY_PRIORITY,
    WHY_DWELL,
    WHY_INTRUDER,
};

const char *why_name(enum why why);

struct explain_question {
    struct text entity;
    const struct zone *zone; /* one in force that the asker may see; NULL for the nearest */
    double now;              /* the engine's, to say how long ago a row or batch was refused */
    /* NULL if the asker may see everything. Otherwise an entity in no zone that it may see is
     * unknown, with no detail, and the text names no other zone. */
    bool (*may_see)(const void *context, const struct zone *zone);
    const void *context;
};

struct explanation {
    enum why why;
    const struct zone *zone; /* NULL if none was asked for and none is nearest */
    enum level level;
    double distance; /* NaN where there is none to tell */
};

/* Appends one sentence to `text`. Names stand in it as they are, so escape it for a terminal. */
struct explanation explain(const struct world_view *world, const struct explain_question *question,
                           struct buffer *text);

#endif
