#include "lib/engine/inbound_repeat_waits.h"

enum { SWEEP_MIN = 1024 };

struct entity_waits {
    struct entity *entity;
    struct map by_zone;
};

struct text inbound_waits_key(const void *waits)
{
    return entity_id(((const struct entity_waits *)waits)->entity);
}

static struct text wait_key(const void *wait)
{
    return text_of(((const struct inbound_wait *)wait)->zone);
}

static struct entity_waits *waits_of(const struct world *world, const struct entity *entity)
{
    return entity->has_waits ? map_find(&world->waits, entity_id(entity)) : NULL;
}

const struct map *inbound_waits_of(const struct world *world, const struct entity *entity)
{
    const struct entity_waits *waits = waits_of(world, entity);
    return waits ? &waits->by_zone : NULL;
}

static bool is_running(const struct world *world, const struct inbound_wait *wait,
                       const struct zone *zone)
{
    return world->time - wait->since < zone->repeat;
}

bool inbound_waits_has(const struct world *world, const struct entity *entity,
                       const struct zone *zone)
{
    const struct map *by_zone = inbound_waits_of(world, entity);
    const struct inbound_wait *wait = by_zone ? map_find(by_zone, text_of(zone->id)) : NULL;
    return wait && is_running(world, wait, zone);
}

static void count(struct world *world, ptrdiff_t more)
{
    world->wait_count += (size_t)more;
    world->engine->wait_count += (size_t)more;
}

void inbound_waits_start(struct world *world, struct entity *entity, struct text zone, double since)
{
    struct entity_waits *waits = waits_of(world, entity);
    if (!waits) {
        waits = memory_new(1, sizeof *waits);
        *waits = (struct entity_waits){entity, {.key_of = wait_key}};
        map_add(&world->waits, waits);
        entity->has_waits = true;
    }
    struct inbound_wait *wait = map_find(&waits->by_zone, zone);
    if (!wait) {
        wait = memory_new(1, sizeof *wait + zone.size + 1);
        memcpy(wait->zone, zone.data, zone.size);
        map_add(&waits->by_zone, wait);
        count(world, 1);
    }
    wait->since = since;
}

void inbound_waits_drop(struct world *world, struct entity *entity)
{
    struct entity_waits *waits = waits_of(world, entity);
    if (!waits)
        return;
    size_t cursor = 0;
    for (struct inbound_wait *wait; (wait = map_next(&waits->by_zone, &cursor));)
        free(wait);
    count(world, -(ptrdiff_t)waits->by_zone.count);
    map_free(&waits->by_zone);
    map_remove(&world->waits, waits);
    free(waits);
    entity->has_waits = false;
}

static void sweep_entity(struct world *world, struct entity_waits *waits)
{
    struct map kept = {.key_of = wait_key};
    size_t cursor = 0;
    for (struct inbound_wait *wait; (wait = map_next(&waits->by_zone, &cursor));) {
        const struct zone *zone = world_zones_zone(&world->in_force, wait->zone);
        if (zone && is_running(world, wait, zone)) {
            map_add(&kept, wait);
        } else {
            free(wait);
            count(world, -1);
        }
    }
    map_free(&waits->by_zone);
    waits->by_zone = kept;
}

void inbound_waits_sweep(struct world *world)
{
    if (world->wait_count < 2 * world->waits_after_sweep + world->waits.count + SWEEP_MIN)
        return;
    size_t cursor = 0;
    for (struct entity_waits *waits; (waits = map_next(&world->waits, &cursor));)
        sweep_entity(world, waits);
    world->waits_after_sweep = world->wait_count;
}
