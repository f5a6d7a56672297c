#include "daemon/ops/sliced_read.h"

#include <stdlib.h>

#include "daemon/util/clock.h"

enum {
    ITEMS_BETWEEN_CLOCK_READINGS = 256,
    /* Worlds that keep changing are in the end read without a pause. */
    PAUSING_PASSES = 4,
    PAUSING_RESTARTS = 2,
};

static struct text part_key(const void *part)
{
    return text_of(((const struct world_part *)part)->name);
}

static void drop_all(struct sliced_read *read)
{
    size_t iter = 0;
    for (struct world_part *part; (part = map_next(&read->parts, &iter));) {
        buffer_free(&part->bytes);
        free(part->name);
        free(part);
    }
    map_free(&read->parts);
    read->paused_in = NULL;
    read->type->drop_all(read);
}

void sliced_read_free(struct sliced_read *read)
{
    if (!read)
        return;
    drop_all(read);
    filter_free(read->filter);
    free(read);
}

const struct world_part *sliced_read_part(const struct sliced_read *read, const char *world)
{
    return map_find(&read->parts, text_of(world));
}

bool sliced_read_is_outdated(const struct sliced_read *read)
{
    return read->reloads != read->queue->reloads;
}

static bool is_out_of_time(const struct sliced_read *read)
{
    return read->pass <= PAUSING_PASSES && slices_should_pause(read->queue->slices);
}

bool sliced_read_pauses(struct sliced_read *read)
{
    return read && ++read->items > SLICED_READ_SMALL_WORLD_ITEMS &&
           read->items % ITEMS_BETWEEN_CLOCK_READINGS == 0 && read->restarts <= PAUSING_RESTARTS &&
           is_out_of_time(read);
}

/* The world's part, ready to be read into; NULL if it needs no reading in this pass. */
static struct world_part *part_to_read(struct sliced_read *read, const struct world_view *world)
{
    struct world_part *part = map_find(&read->parts, text_of(world->name));
    if (!part) {
        if (*read->only_world ? strcmp(read->only_world, world->name) != 0
                              : !filter_passes(read->filter, FILTER_WORLDS, text_of(world->name)))
            return NULL;
        part = memory_new(1, sizeof *part);
        part->name = memory_copy_string(world->name);
        map_add(&read->parts, part);
    }
    if (part->pass == read->pass ||
        (part->pass && world_seqs_newest(read->queue->seqs, world->name) <= part->seq)) {
        part->pass = read->pass;
        return NULL;
    }
    if (part == read->paused_in && world->revision == read->revision)
        return part;
    /* A timer has changed the world that it paused in, or that world is gone. */
    if (read->paused_in) {
        read->type->drop_world(read, read->paused_in);
        read->restarts++;
    }
    if (part->pass)
        read->type->drop_world(read, part);
    part->pass = 0;
    read->items = 0;
    return part;
}

/* Worlds come and go during a pause, so it walks them from the first again. */
static bool go_on_with_pass(struct sliced_read *read)
{
    const struct engine *engine = read->queue->slices->engine;
    bool has_read = false;
    for (struct world_view world = {0}; query_next_world(engine, &world);) {
        struct world_part *part = part_to_read(read, &world);
        if (!part)
            continue;
        read->paused_in = NULL;
        if (has_read && is_out_of_time(read))
            return false;
        if (!read->type->read_world(read, &world, part)) {
            read->paused_in = part;
            read->revision = world.revision;
            return false;
        }
        part->seq = engine_seq(engine);
        part->pass = read->pass;
        has_read = true;
    }
    if (read->paused_in)
        read->type->drop_world(read, read->paused_in);
    read->paused_in = NULL;
    return true;
}

/* Returns whether it is complete. */
static bool take_slice(struct sliced_read *read)
{
    step_clock_now(read->queue->slices->clock);
    while (go_on_with_pass(read)) {
        if (!read->has_paused || !read->type->is_of_one_moment)
            return true;
        read->has_paused = false;
        read->pass++;
    }
    read->has_paused = true;
    return false;
}

bool read_queue_try(struct read_queue *queue, struct sliced_read *read)
{
    read->queue = queue;
    read->reloads = queue->reloads;
    read->parts.key_of = part_key;
    read->pass = 1;
    if (!queue->is_held && take_slice(read))
        return true;
    drop_all(read);
    read->pass = 1;
    read->has_paused = false;
    return false;
}

/* Steps that a read has held up get as long again before the next, or reads could starve them. */
static void end_first_read(struct read_queue *queue, struct sliced_read *read)
{
    double now = clock_seconds();
    bool has_held_up = slices_release_worlds(queue->slices);
    queue->rests_until = has_held_up ? now + (now - queue->began) : 0;
    queue->began = 0;
    list_remove(&read->link);
    read->done(read->context);
}

static void on_idle(uv_idle_t *idle)
{
    struct read_queue *queue = idle->data;
    if (list_is_empty(&queue->reads) || (queue->is_held && !queue->began)) {
        uv_idle_stop(idle);
        return;
    }
    if (!queue->began && clock_seconds() < queue->rests_until && slices_have_work(queue->slices))
        return;
    queue->began = queue->began ? queue->began : clock_seconds();
    struct sliced_read *read = CONTAINER_OF(queue->reads.next, struct sliced_read, link);
    if (*read->is_abandoned || sliced_read_is_outdated(read) || take_slice(read))
        end_first_read(queue, read);
    else if (read->paused_in)
        slices_hold_world(queue->slices, read->paused_in->name);
}

void read_queue_wake(struct read_queue *queue)
{
    uv_idle_start(queue->idle, on_idle);
}

void read_queue_add(struct sliced_read *read, const bool *is_abandoned, void (*done)(void *context),
                    void *context)
{
    read->is_abandoned = is_abandoned;
    read->done = done;
    read->context = context;
    list_insert(&read->queue->reads, &read->link);
    read_queue_wake(read->queue);
}

void read_queue_init(struct read_queue *queue, uv_loop_t *loop, struct slices *slices,
                     const struct world_seqs *seqs)
{
    *queue = (struct read_queue){.slices = slices, .seqs = seqs};
    list_init(&queue->reads);
    queue->idle = memory_new(1, sizeof *queue->idle);
    uv_idle_init(loop, queue->idle);
    queue->idle->data = queue;
}

static void free_handle(uv_handle_t *handle)
{
    free(handle);
}

void read_queue_close(struct read_queue *queue)
{
    uv_close((uv_handle_t *)queue->idle, free_handle);
}
