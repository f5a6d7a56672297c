#include "daemon/ops/step_slices.h"

#include <stdlib.h>

#include "daemon/util/clock.h"

static const double slice_seconds = 0.002;

static struct slice_waiter *waiter_at(struct link *link)
{
    return CONTAINER_OF(link, struct slice_waiter, link);
}

bool slices_should_pause(const struct slices *slices)
{
    return !slices->is_hurried && clock_seconds() - slices->clock->began > slice_seconds;
}

static bool should_pause(void *slices)
{
    return slices_should_pause(slices);
}

void slices_init(struct slices *slices, uv_loop_t *loop, struct engine *engine,
                 struct step_clock *clock)
{
    *slices = (struct slices){.engine = engine, .clock = clock, .held.key_of = map_string_key};
    list_init(&slices->steps);
    list_init(&slices->queued);
    slices->idle = memory_new(1, sizeof *slices->idle);
    uv_idle_init(loop, slices->idle);
    slices->idle->data = slices;
    engine_set_pause(engine, should_pause, slices);
}

static void free_handle(uv_handle_t *handle)
{
    free(handle);
}

void slices_close(struct slices *slices)
{
    engine_set_pause(slices->engine, NULL, NULL);
    uv_close((uv_handle_t *)slices->idle, free_handle);
}

static bool has_world(const struct link *waiters, const char *world)
{
    LIST_EACH(link, waiters)
        if (strcmp(waiter_at(link)->world, world) == 0)
            return true;
    return false;
}

void slices_hold_world(struct slices *slices, const char *world)
{
    if (!map_find(&slices->held, text_of(world)))
        map_add(&slices->held, world);
}

bool slices_release_worlds(struct slices *slices)
{
    bool has_held = slices->held.count > 0;
    map_free(&slices->held);
    return has_held;
}

static bool holds_a_step(const struct slices *slices)
{
    size_t iter = 0;
    for (const char *world; (world = map_next(&slices->held, &iter));)
        if (engine_is_busy(slices->engine, world))
            return true;
    return false;
}

static bool is_taken(const struct slices *slices, const char *world)
{
    return (engine_is_busy(slices->engine, NULL) && engine_is_busy(slices->engine, world)) ||
           has_world(&slices->steps, world) ||
           (slices->held.count && map_find(&slices->held, text_of(world)));
}

bool slices_must_wait(const struct slices *slices, const char *world)
{
    return is_taken(slices, world) || has_world(&slices->queued, world);
}

/* Each is taken from a list of its own, for it may add or remove others. */
static void tell_of_ended_steps(struct slices *slices)
{
    struct link ended;
    list_init(&ended);
    LIST_EACH(link, &slices->steps)
        if (!engine_is_busy(slices->engine, waiter_at(link)->world))
            list_move(&ended, link);
    while (!list_is_empty(&ended)) {
        struct slice_waiter *waiter = waiter_at(ended.next);
        list_remove(&waiter->link);
        waiter->done(waiter);
    }
}

static void run_slice(struct slices *slices)
{
    step_clock_now(slices->clock);
    engine_continue(slices->engine, NULL);
    tell_of_ended_steps(slices);
}

/* Only one goes at a time, for it may itself take a slice. */
static void begin_next_queued(struct slices *slices)
{
    LIST_EACH(link, &slices->queued) {
        struct slice_waiter *waiter = waiter_at(link);
        if (!is_taken(slices, waiter->world)) {
            list_remove(link);
            waiter->done(waiter);
            return;
        }
    }
}

bool slices_have_work(const struct slices *slices)
{
    return !list_is_empty(&slices->steps) || !list_is_empty(&slices->queued) ||
           engine_is_busy(slices->engine, NULL);
}

static void on_idle(uv_idle_t *idle)
{
    struct slices *slices = idle->data;
    /* A step that ends may make a million events. slices_wake() tries again. */
    bool is_held = journal_is_backed_up(slices->clock->journal);
    if (!is_held) {
        if (!holds_a_step(slices))
            run_slice(slices);
        begin_next_queued(slices);
    }
    if (is_held || !slices_have_work(slices))
        uv_idle_stop(idle);
}

void slices_wake(struct slices *slices)
{
    if (slices_have_work(slices))
        uv_idle_start(slices->idle, on_idle);
}

void slices_await_end(struct slices *slices, struct slice_waiter *waiter)
{
    list_insert(&slices->steps, &waiter->link);
    slices_wake(slices);
}

void slices_await_turn(struct slices *slices, struct slice_waiter *waiter)
{
    list_insert(&slices->queued, &waiter->link);
    slices_wake(slices);
}

void slices_finish_all(struct slices *slices)
{
    slices->is_hurried = true;
    while (!list_is_empty(&slices->steps) || engine_is_busy(slices->engine, NULL))
        run_slice(slices);
}
