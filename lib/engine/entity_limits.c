#include "lib/engine/entity_limits.h"

#include <math.h>

#include "lib/engine/query.h"

static bool passes(size_t held, ptrdiff_t more, size_t limit)
{
    return more > 0 && held + (size_t)more > limit;
}

static struct sender_usage usage_of(const struct engine *engine, const struct share *share,
                                    size_t entities, size_t worlds)
{
    const struct engine_limits *limits = &engine->options.limits;
    size_t presences = entities;
    if (entities != SHARE_ALL && entities != SHARE_HALF_OF_REST)
        presences = (size_t)ceil((double)limits->presences *
                                 fmin(1, (double)entities / (double)limits->entities));
    return (struct sender_usage){
        share_usage(worlds, limits->worlds, share->worlds, engine->online_count),
        share_usage(entities, limits->entities, share->held.entities, engine->held.entities),
        share_usage(presences, limits->presences, share->held.presences, engine->held.presences)};
}

enum row_fault population_check(const struct world *world, ptrdiff_t entities, ptrdiff_t presences)
{
    const struct engine *engine = world->engine;
    const struct engine_limits *limits = &engine->options.limits;
    if (passes(engine->held.entities, entities, limits->entities))
        return ROW_OVER_ENTITIES;
    if (passes(engine->held.presences, presences, limits->presences))
        return ROW_OVER_PRESENCES;
    const struct share *share = world->share;
    if (!share || share->entity_share == SHARE_ALL)
        return ROW_VALID;
    struct sender_usage usage = usage_of(engine, share, share->entity_share, SHARE_ALL);
    return passes(usage.entities.held, entities, usage.entities.most) ||
                   passes(usage.presences.held, presences, usage.presences.most)
               ? ROW_OVER_SHARE
               : ROW_VALID;
}

struct sender_usage query_sender(const struct engine *engine, const struct sender *sender)
{
    static const struct share nothing;
    const struct share *share = sender->name.size ? map_find(&engine->shares, sender->name) : NULL;
    return usage_of(engine, share ? share : &nothing, sender->entities, sender->worlds);
}

enum engine_status query_room_for_world(const struct engine *engine, const struct sender *sender)
{
    if (engine->online_count >= engine->options.limits.worlds)
        return ENGINE_TOO_MANY_WORLDS;
    struct share_usage worlds = query_sender(engine, sender).worlds;
    return worlds.held < worlds.most ? ENGINE_OK : ENGINE_OVER_WORLD_SHARE;
}

struct text population_share_key(const void *share)
{
    return text_of(((const struct share *)share)->sender);
}

static void leave_share(struct world *world)
{
    struct share *share = world->share;
    if (!share)
        return;
    world->share = NULL;
    population_add(&share->held, -(ptrdiff_t)world->held.entities,
                   -(ptrdiff_t)world->held.presences);
    if (--share->worlds == 0) {
        map_remove(&world->engine->shares, share);
        free(share);
    }
}

static void join_share(struct world *world, struct text sender)
{
    struct share *share = map_find(&world->engine->shares, sender);
    if (!share) {
        share = memory_new(1, sizeof *share + sender.size + 1);
        memcpy(share->sender, sender.data, sender.size);
        map_add(&world->engine->shares, share);
    }
    share->worlds++;
    population_add(&share->held, (ptrdiff_t)world->held.entities, (ptrdiff_t)world->held.presences);
    world->share = share;
    world->is_unsaved = true;
}

void population_set_share(struct world *world, const struct sender *sender)
{
    bool has_sender = sender && sender->name.size;
    if (world->share && !(has_sender && text_is(sender->name, world->share->sender)))
        leave_share(world);
    if (!has_sender)
        return;
    if (!world->share)
        join_share(world, sender->name);
    world->share->entity_share = sender->entities;
}
