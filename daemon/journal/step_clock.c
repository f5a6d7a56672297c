#include "daemon/journal/step_clock.h"

#include <math.h>

#include "daemon/util/clock.h"

/* The loop ticks, and a disk answers, far more often than this. */
static const double stall_seconds_min = 0.25;
/* Time for games that were kept waiting to send again. */
static const double grace_seconds_max = 1.5;

void step_clock_init(struct step_clock *clock, const struct journal *journal, struct engine *engine)
{
    *clock = (struct step_clock){.journal = journal,
                                 .engine = engine,
                                 .began = clock_seconds(),
                                 .stall_seconds = stall_seconds_min,
                                 .has_ticked = true};
}

/* Stalls that are too short to make a live game seem silent are not discounted, or a busy daemon
 * would be slow to notice a dead one. */
void step_clock_configure(struct step_clock *clock, double offline_after)
{
    clock->stall_seconds = fmax(stall_seconds_min, offline_after / 10);
}

static void hold_ticks(struct step_clock *clock, double now, double stalled_seconds)
{
    clock->ticks_from = now + fmin(stalled_seconds, grace_seconds_max);
}

double step_clock_now(struct step_clock *clock)
{
    double now = clock_seconds();
    double elapsed = now - clock->began;
    double commit_age = journal_commit_age(clock->journal, now);
    bool has_failed = clock->journal->failure != NULL;
    clock->seconds_lost += has_failed ? elapsed : 0;
    clock->began = now;
    clock->now = now - clock->seconds_lost;
    clock->step_ms = clock_unix_ms();
    engine_set_date(clock->engine, (double)clock->step_ms / 1000);
    if (has_failed)
        return clock->now;
    /* A game that waits for a reply sends nothing while the disk hangs. */
    if (elapsed > clock->stall_seconds || commit_age > clock->stall_seconds)
        engine_excuse_silence(clock->engine, elapsed, clock->now);
    /* One stall after another must not keep timers from ever firing. */
    if (commit_age > stall_seconds_min && (clock->has_ticked || clock->is_held_by_commit)) {
        hold_ticks(clock, now, commit_age);
        clock->is_held_by_commit = true;
    } else {
        if (elapsed > stall_seconds_min && clock->has_ticked)
            hold_ticks(clock, now, elapsed);
        clock->is_held_by_commit = false;
    }
    clock->has_ticked &= now >= clock->ticks_from;
    return clock->now;
}

bool step_clock_may_tick(struct step_clock *clock)
{
    bool may_tick = step_clock_takes_steps(clock) && clock->began >= clock->ticks_from;
    clock->has_ticked |= may_tick;
    return may_tick;
}

bool step_clock_is_stopping(const struct step_clock *clock)
{
    return clock->journal->is_stopping;
}

bool step_clock_takes_steps(const struct step_clock *clock)
{
    return !clock->journal->is_stopping && !clock->journal->failure;
}
