/* The `schedules` of a zone file: hours of the week by the wall clock of its `timezone`. */
#ifndef LIB_CONFIG_SCHEDULE_H
#define LIB_CONFIG_SCHEDULE_H

#include "lib/base/map.h"
#include "lib/base/problems.h"

#define SCHEDULES_MAX 1000
#define SCHEDULE_SPANS_MAX 1000

struct schedule {
    const char *name;
    size_t number; /* its place among the file's, from 0 */
    struct place place;
    const struct time_zone *time_zone;
    struct schedule_span *spans; /* as written */
    size_t span_count;
    /* The seconds since Monday 00:00 at which it begins or ceases to hold, in order. */
    int32_t *turns;
    size_t turn_count;
    bool holds_before_turns;
};

/* Empty when zeroed. Nothing in it changes once read, so threads may share it. */
struct schedules {
    const char *time_zone_name; /* NULL if the file has none */
    struct time_zone *time_zone;
    struct schedule *items; /* in the order written */
    size_t count;
    struct map by_name;
    struct arena arena;
};

/* Reads a file's `timezone` and `schedules`, either of which may be NULL. Reports every error. */
void schedules_read(struct schedules *schedules, const struct value *time_zone,
                    const struct value *map, struct problems *problems);
void schedules_free(struct schedules *schedules);

/* Returns NULL if there is none of that name. `schedules` may be NULL. */
const struct schedule *schedules_find(const struct schedules *schedules, struct text name);

/* Puts `timezone` and `schedules`, where there are any, in the zone file's form. Borrows names. */
void schedules_put(const struct schedules *schedules, struct value *map, struct arena *arena);

/* Dates are Unix seconds, and may be any number but NaN. Each call takes about a microsecond, so
 * keep the answer until the next turn. */
bool schedule_holds(const struct schedule *schedule, double date);

/* The first whole second after `date` at which schedule_holds() differs; INFINITY if none does. */
double schedule_next_turn(const struct schedule *schedule, double date);

static inline bool schedule_never_holds(const struct schedule *schedule)
{
    return schedule->turn_count == 0 && !schedule->holds_before_turns;
}

/* Whether they hold at the same dates, as far as their hours and the names of their time zones
 * tell. */
bool schedules_equal(const struct schedules *a, const struct schedules *b);

#endif
