#include "lib/engine/state/changes.h"

#include "lib/engine/state/records.h"

/* The buffer, ready for a record about this world; NULL if nothing is being recorded. */
static struct buffer *changes_of(struct world *world)
{
    struct engine *engine = world->engine;
    if (engine->changes && engine->changes_world != world)
        record_select(engine->changes, text_of(world->name));
    engine->changes_world = world;
    world->changes_number = engine->changes_number;
    world->is_unsaved = true;
    return engine->changes;
}

void changes_write_drop(struct world *world, struct entity *entity)
{
    struct buffer *out = entity->is_stored ? changes_of(world) : NULL;
    if (out)
        record_drop(out, entity_id(entity));
    entity->is_stored = false;
}

static void write_entity(struct world *world, struct entity *entity)
{
    entity->is_unsaved = false;
    if (!record_is_kept(entity)) {
        changes_write_drop(world, entity);
        return;
    }
    struct buffer *out = changes_of(world);
    if (out)
        record_entity(out, world, entity, RECORD_CHANGE);
    entity->is_stored = true;
    if (entity->is_in_follower)
        LIST_EACH(link, &entity->presences)
            presence_of_entity(link)->saved_room = presence_of_entity(link)->room;
}

void changes_write_entities(struct world *world)
{
    struct engine *engine = world->engine;
    for (size_t i = 0; i < engine->unsaved.count; i++)
        write_entity(world, engine->unsaved.items[i]);
    engine->unsaved.count = 0;
}

void changes_write_zone_state(struct world *world, struct zone_state *state)
{
    struct buffer *out = changes_of(world);
    if (out)
        record_zone_state(out, state, RECORD_CHANGE);
    state->is_unsaved = false;
}

struct buffer *changes_write_edit(struct world *world)
{
    struct buffer *out = changes_of(world);
    world->edit_changes++;
    if (out)
        record_edit(out);
    return out;
}

void changes_write_stamps(struct world *world)
{
    struct buffer *out = changes_of(world);
    if (out)
        record_stamps(out, world);
}

void changes_write_step(struct world *world)
{
    changes_write_entities(world);
    struct buffer *out = world->is_unsaved ? changes_of(world) : NULL;
    if (out)
        record_world(out, world, RECORD_CHANGE);
    world->is_unsaved = false;
}
