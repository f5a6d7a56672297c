/* Compares the alarms that one recording gives under two sets of zones.
 *
 * Two alarms of a zone are the same one if they are open at once, so a wider band that raises it
 * sooner neither adds nor loses it. Each alarm is paired with one other at most. */
#ifndef DAEMON_CLI_ALARM_DIFF_H
#define DAEMON_CLI_ALARM_DIFF_H

#include "daemon/cli/event_printer.h"
#include "lib/base/map.h"
#include "lib/base/memory.h"

enum diff_side { DIFF_OLD, DIFF_NEW };

/* Empty when zeroed. */
struct alarm_diff {
    ARRAY(struct diff_alarm *) alarms; /* in the order raised */
    struct map zones;
    size_t states; /* how many it has been given */
    struct arena arena;
};

/* `line` numbers the recording's lines. Add the events of both sides for one line before any for
 * the next. It also takes a `state`, as local_replay.h has it. */
void alarm_diff_add(struct alarm_diff *diff, enum diff_side side, size_t line,
                    const struct value *event);

/* Prints each `alarm` and `breach` that only one side has, then the totals, and frees it. */
void alarm_diff_finish(struct alarm_diff *diff, const struct event_printer *printer);

#endif
