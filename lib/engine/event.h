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
    EVENT_ESCALATE,
    EVENT_INBOUND,
    EVENT_CONTROL,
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
    REASON_DISARMED,
    REASON_ANCHOR,
};

/* Who holds a zone that can be captured. CONTROL_CAPTURED is only ever seen in an event. */
enum control { CONTROL_HELD, CONTROL_CAPTURING, CONTROL_CONTESTED, CONTROL_CAPTURED };

struct faction_count {
    struct text faction; /* empty for those who have none */
    size_t count;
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
    bool has_no_path;  /* an exit to `outside` by a step without a path: `pos` may be anywhere */
    bool has_vanished; /* a quiet clear: one of the last intruders was dropped, and did not leave */
    bool has_stayed;   /* a quiet clear: an intruder ceased to be one, and is still there */
    bool is_takeover;  /* an `online` after an epoch whose events another journal has */

    size_t intruders, inside; /* alarm, breach and escalate */
    double bearing;           /* those and inbound: degrees clockwise from the second ground axis */
    double eta;               /* inbound: seconds */

    /* For EVENT_CONTROL, whose `faction` is the one that is capturing or has captured. */
    enum control control;
    const struct faction_count *counts; /* sorted by faction */
    size_t counts_size;

    const struct value *change; /* for EVENT_CONFIG, a map of `action` and what it changed */
};

const char *level_name(enum level level);
const char *event_type_name(enum event_type type);
const char *reason_name(enum reason reason);
const char *control_name(enum control control);

#endif
