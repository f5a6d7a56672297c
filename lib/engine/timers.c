#include "lib/engine/timers.h"

/* Places count from 1, so that the children of n are 2n and 2n + 1. */
static struct post *at(const struct world *world, size_t place)
{
    return world->timers.items[place - 1];
}

static void put(struct world *world, size_t place, struct post *post)
{
    world->timers.items[place - 1] = post;
    post->timer = place;
}

static void sift(struct world *world, size_t place, struct post *post)
{
    for (; place > 1 && at(world, place / 2)->due > post->due; place /= 2)
        put(world, place, at(world, place / 2));
    for (size_t child = 2 * place; child <= world->timers.count; place = child, child *= 2) {
        child += child < world->timers.count && at(world, child + 1)->due < at(world, child)->due;
        if (at(world, child)->due >= post->due)
            break;
        put(world, place, at(world, child));
    }
    put(world, place, post);
}

void timers_set(struct world *world, struct post *post, double due)
{
    if (!post->timer) {
        *ARRAY_ADD(&world->timers) = post;
        post->timer = world->timers.count;
    }
    post->due = due;
    sift(world, post->timer, post);
}

void timers_cancel(struct world *world, struct post *post)
{
    if (!post->timer)
        return;
    struct post *last = at(world, world->timers.count--);
    if (last != post)
        sift(world, post->timer, last);
    post->timer = 0;
}

struct post *timers_take_due(struct world *world, double time)
{
    if (world->timers.count == 0 || at(world, 1)->due > time)
        return NULL;
    struct post *post = at(world, 1);
    timers_cancel(world, post);
    return post;
}
