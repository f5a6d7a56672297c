/* The time at which the engine's steps are taken, and whether any may be taken now. */
#ifndef DAEMON_JOURNAL_STEP_CLOCK_H
#define DAEMON_JOURNAL_STEP_CLOCK_H

#include "daemon/journal/journal.h"

/* How often the daemon ticks the engine and its services. */
#define STEP_CLOCK_TICK_MS 50

struct step_clock {
    /* When the step under way began, which other modules may read. */
    double began;     /* by clock_seconds() */
    double now;       /* as the engine was told */
    uint64_t step_ms; /* as the `at` of its events */

    const struct journal *journal;
    struct engine *engine;
    double seconds_lost, stall_seconds;
    double ticks_from;
    bool has_ticked, is_held_by_commit;
};

void step_clock_init(struct step_clock *clock, const struct journal *journal,
                     struct engine *engine);

void step_clock_configure(struct step_clock *clock, double offline_after);

/* The engine's `now`, for a step that is about to be taken; it tells the engine the date too.
 *
 * It stands still while steps are refused for want of storage. It runs on through a stall of the
 * loop or the disk, which is discounted only from the silence that takes a world offline. */
double step_clock_now(struct step_clock *clock);

/* After step_clock_now(): whether to tick the engine. Just after a stall it is better to hear the
 * games first, or their entities would time out. */
bool step_clock_may_tick(struct step_clock *clock);

/* Whether the daemon has been asked to stop. */
bool step_clock_is_stopping(const struct step_clock *clock);

/* False while the daemon stops, or the journal cannot store: its `failure` then says why. */
bool step_clock_takes_steps(const struct step_clock *clock);

#endif
