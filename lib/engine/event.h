/* What the engine reports. */
#ifndef LIB_ENGINE_EVENT_H
#define LIB_ENGINE_EVENT_H

#include "lib/config/factions.h"
#include "lib/config/zone.h"

enum level { LEVEL_OUTSIDE, LEVEL_RING, LEVEL_INSIDE };

enum event_type {
    EVENT_ENTER,
    EVENT_EXIT,
    EVENT_CHANGE,
    EVENT_ALARM,
    EVENT_BREACH,
    EVENT_CLEAR,
    EVENT_ONLINE,
    EVENT_OFFLINE,
    EVENT_CONFIG,
    EVENT_TYPE_COUNT,
};

enum reason {
    REASON_NONE,
    REASON_APPEARED,
    REASON_MOVED,
    REASON_CROSSED,
    REASON_TELEPORTED,
    REASON_FACTION,
    REASON_GONE,
    REASON_TIMEOUT,
    REASON_EDIT,
    REASON_RESET,
    REASON_OFFLINE,
    REASON_QUIET,
    REASON_HANDOVER,
};

/* Borrowed for the length of the callback. Fields that its type lacks are zero. */
struct event {
    uint64_t seq;
    enum event_type type;
    const char *world; /* NULL for a reload */
    double time;
    uint64_t epoch;          /* 0 outside a fleet */
    const struct zone *zone; /* its outline may be NULL if it went while the daemon was down */

    struct text entity, faction, kind, label; /* absent where there is none */
    const double *pos;                        /* as last reported */
    size_t pos_count;
    double distance;

    enum relation relation;
    enum level from, to;
    enum reason reason;
    uint64_t episode;
    size_t intruders;
    const struct value *change; /* for EVENT_CONFIG, a map of `action` and what it changed */
};

const char *level_name(enum level level);
const char *event_type_name(enum event_type type);
const char *reason_name(enum reason reason);

#endif
