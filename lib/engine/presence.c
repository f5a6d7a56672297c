#include "lib/engine/presence.h"

#include "lib/engine/entity.h"
#include "lib/engine/post.h"
#include "lib/engine/world.h"

struct presence *presence_new(struct world *world, struct entity *entity, struct post *post)
{
    struct presence *presence = pool_take(&world->engine->presence_pool, sizeof *presence);
    *presence = (struct presence){.entity = entity, .post = post};
    list_insert(&entity->presences, &presence->in_entity);
    list_insert(&post->present[STANDING_BYSTANDER], &presence->in_post);
    world->engine->presence_count++;
    return presence;
}

void presence_set(struct world *world, struct presence *presence, enum level level,
                  enum standing standing)
{
    struct post *post = presence->post;
    if (presence->standing == STANDING_INTRUDER) {
        post->intruders--;
        post->intruders_inside -= presence->level == LEVEL_INSIDE;
    }
    if (standing == STANDING_INTRUDER) {
        post->intruders++;
        post->intruders_inside += level == LEVEL_INSIDE;
    }
    if (presence->standing == STANDING_BYSTANDER)
        presence->since = world->time;
    if (presence->standing != standing)
        list_move(&post->present[standing], &presence->in_post);
    presence->level = (uint8_t)level;
    presence->standing = (uint8_t)standing;
    post_touch(world, post);
}

void presence_free(struct world *world, struct presence *presence)
{
    presence_set(world, presence, LEVEL_OUTSIDE, STANDING_BYSTANDER);
    list_remove(&presence->in_entity);
    list_remove(&presence->in_post);
    world->engine->presence_count--;
    pool_give(&world->engine->presence_pool, presence);
}

static void emit(struct world *world, struct event *event, enum level from, enum level to)
{
    event->type = to > from ? EVENT_ENTER : to < from ? EVENT_EXIT : EVENT_CHANGE;
    event->from = from;
    event->to = to;
    world_emit(world, event);
}

void presence_end(struct world *world, struct presence *presence, enum reason reason)
{
    const struct zone *zone = presence->post->zone;
    struct event event = {
        .zone = zone,
        .distance =
            zone->outline ? entity_distance(world, presence->entity, zone) : presence->distance,
        .relation = presence->relation,
        .reason = reason,
    };
    entity_describe(presence->entity, &event);
    emit(world, &event, presence->level, LEVEL_OUTSIDE);
    presence_free(world, presence);
}

static bool is_hostile(const struct zone *zone, const struct entity *entity, enum relation relation)
{
    return relation == RELATION_ENEMY &&
           (zone->kinds.count == 0 || map_find(&zone->kinds.lookup, name_text(entity->kind)));
}

/* Whether an enemy would be an intruder by now had it stayed where it was. */
static bool has_dwelt(const struct world *world, const struct presence *presence)
{
    double dwell = presence->post->zone->dwell;
    return dwell == 0 ||
           (presence->standing != STANDING_BYSTANDER && world->time - presence->since >= dwell);
}

/* Gives the sighting's events, if it has any, and returns the distance in them. */
static float report(struct world *world, const struct presence *presence,
                    const struct sighting *sighting, enum relation relation, struct cause cause)
{
    bool is_change = cause.new_faction || relation != presence->relation;
    if (!sighting->peak && sighting->level == sighting->was && !is_change)
        return presence->distance;
    struct event event = {
        .zone = sighting->zone,
        .distance = entity_distance(world, presence->entity, sighting->zone),
        .relation = relation,
        .reason = cause.reason,
    };
    entity_describe(presence->entity, &event);
    if (sighting->peak) {
        event.reason = REASON_CROSSED;
        emit(world, &event, sighting->was, sighting->peak);
        emit(world, &event, sighting->peak, sighting->level);
        if (is_hostile(sighting->zone, presence->entity, relation) && has_dwelt(world, presence))
            post_note_crossing(presence->post,
                               (struct suspect){presence->entity, sighting->peak, event.distance},
                               sighting->level);
    } else {
        if (sighting->level == sighting->was && cause.reason != REASON_EDIT)
            event.reason = REASON_FACTION;
        emit(world, &event, sighting->was, sighting->level);
    }
    entity_mark_unsaved(world, presence->entity);
    return (float)event.distance;
}

static void apply(struct world *world, struct entity *entity, const struct sighting *sighting,
                  struct cause cause)
{
    const struct zone *zone = sighting->zone;
    struct presence *presence = sighting->presence;
    if (!presence)
        presence = presence_new(world, entity, post_for(world, zone));
    enum relation relation = presence->relation;
    if (!sighting->presence || cause.new_terms)
        relation =
            layout_relation(&world->layout, zone, entity_key(entity), name_text(entity->faction));
    presence->distance = report(world, presence, sighting, relation, cause);
    presence->relation = (uint8_t)relation;
    world->was_entered = true;
    if (sighting->level == LEVEL_OUTSIDE) {
        presence_free(world, presence);
        return;
    }
    enum standing standing = presence->standing;
    if (is_hostile(zone, entity, relation) == (standing == STANDING_BYSTANDER)) {
        standing = standing == STANDING_BYSTANDER ? STANDING_WAITING : STANDING_BYSTANDER;
        entity_mark_unsaved(world, entity);
    }
    presence_set(world, presence, sighting->level, standing);
}

void presence_apply(struct world *world, struct entity *entity, const struct sighting *sightings,
                    size_t count, struct cause cause)
{
    /* Exits, then crossings and changes, then enters. */
    for (int turn = -1; turn <= 1; turn++) {
        for (const struct sighting *s = sightings; s < sightings + count; s++) {
            int direction = s->peak ? 0 : (s->level > s->was) - (s->level < s->was);
            if (direction == turn && (direction || s->peak || (s->presence && cause.new_terms)))
                apply(world, entity, s, cause);
        }
    }
}
