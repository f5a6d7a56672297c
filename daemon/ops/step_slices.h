/* Lets a long step give way to other worlds. The engine pauses it after a slice of time, and this
 * goes on with it whenever the loop has seen to everyone else. */
#ifndef DAEMON_OPS_STEP_SLICES_H
#define DAEMON_OPS_STEP_SLICES_H

#include "daemon/journal/step_clock.h"

/* Lives inside its owner. */
struct slice_waiter {
    struct link link;
    const char *world;
    void (*done)(struct slice_waiter *waiter);
};

struct slices {
    struct engine *engine;
    struct step_clock *clock;
    uv_idle_t *idle;
    struct link steps;  /* waiters whose own step is under way */
    struct link queued; /* those that wait to begin one, oldest first */
    struct map held;    /* the names of worlds that must stand still */
    bool is_hurried;
};

void slices_init(struct slices *slices, uv_loop_t *loop, struct engine *engine,
                 struct step_clock *clock);

/* Requires an idle loop, which must then be run once more. */
void slices_close(struct slices *slices);

/* Whether the slice that began with the clock's last reading is over. */
bool slices_should_pause(const struct slices *slices);

/* Whether any step is paused, or waits to begin. */
bool slices_have_work(const struct slices *slices);

/* No step of this world begins or goes on, but for a timer's, until the next call releases it. The
 * name must last so long. That call returns whether any world was held. */
void slices_hold_world(struct slices *slices, const char *world);
bool slices_release_worlds(struct slices *slices);

/* Whether a new step of this world has to wait for its turn. */
bool slices_must_wait(const struct slices *slices, const char *world);

/* Calls `done` when the waiter's own step, which is under way, has ended. */
void slices_await_end(struct slices *slices, struct slice_waiter *waiter);

/* Calls `done` when the steps of its world that came before it have ended. */
void slices_await_turn(struct slices *slices, struct slice_waiter *waiter);

/* Takes up any step that the engine has paused outside a request, as in a tick or a reload, and
 * any that waited for the journal. Call it often. */
void slices_wake(struct slices *slices);

/* Ends every step now, and pauses no more. */
void slices_finish_all(struct slices *slices);

#endif
