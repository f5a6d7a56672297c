/* Giving a world's events. */
#ifndef LIB_ENGINE_EMIT_H
#define LIB_ENGINE_EMIT_H

#include "lib/engine/internal.h"

/* Fills in `seq`, `world` and `time`, and reports the event. */
static inline void world_emit(struct world *world, struct event *event)
{
    struct engine *engine = world->engine;
    event->seq = ++engine->seq;
    event->world = world->name;
    event->time = world->time;
    event->epoch = world->epoch;
    world->is_unsaved = true;
    engine->options.on_event(engine->options.context, event);
}

/* Fills in the fields of an event that tell who and where the entity is. */
static inline void event_set_entity(struct event *event, const struct entity *entity)
{
    event->entity = entity_id(entity);
    event->faction = intern_text(entity->faction);
    event->kind = intern_text(entity->kind);
    event->label = intern_repaired(entity->label);
    event->pos = entity->pos;
    event->pos_count = entity->has_height ? 3 : 2;
}

#endif
