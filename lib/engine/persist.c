#include "lib/engine/persist.h"

#include "lib/engine/entity.h"
#include "lib/engine/record.h"

static void write_select(struct buffer *out, const struct world *world)
{
    record_byte(out, RECORD_SELECT);
    record_text(out, text_of(world->name));
}

static void write_world(struct buffer *out, const struct world *world)
{
    record_byte(out, RECORD_WORLD);
    record_byte(out, world->was_online);
    record_byte(out, world->is_online);
    record_byte(out, world->was_entered);
    record_byte(out, world->clock);
    buffer_append(out, &world->time, 8);
    buffer_append(out, &world->layout.file->digest, 8);
    record_text(out, buffer_text(&world->run));
    record_text(out, buffer_text(&world->previous_run));
    if (!world->epoch && !world->edition)
        return;
    record_byte(out, RECORD_FLEET);
    buffer_append(out, &world->epoch, 8);
    buffer_append(out, &world->edition, 8);
}

/* Without a world to measure in, each distance is that of the last event. */
static void write_entity(struct buffer *out, const struct entity *entity, const struct world *world)
{
    record_byte(out, RECORD_ENTITY);
    record_text(out, entity_key(entity));
    record_text(out, name_text(entity->faction));
    record_text(out, name_text(entity->kind));
    record_text(out, name_text(entity->label));
    record_byte(out, entity->has_height);
    buffer_append(out, entity->pos, sizeof entity->pos);
    LIST_EACH(link, &entity->presences) {
        const struct presence *presence = OWNER_OF(link, struct presence, in_entity);
        record_text(out, text_of(presence->post->zone->id));
        record_byte(out, presence->level);
        record_byte(out, presence->relation);
        record_byte(out, presence->standing);
        float distance = world ? (float)entity_distance(world, entity, presence->post->zone)
                               : presence->distance;
        buffer_append(out, &distance, 4);
    }
    record_text(out, (struct text){0});
}

/* It has what the zone's last events would need, should the zone be gone after a restart. */
static void write_post(struct buffer *out, const struct post *post)
{
    const struct zone *zone = post->zone;
    record_byte(out, RECORD_POST);
    record_text(out, text_of(zone->id));
    record_text(out, text_of(zone->owner));
    record_text(out, text_of(zone->name));
    buffer_append(out, &post->episode, 8);
    record_byte(out, post->is_breached);
    uint32_t meta_count = post->episode ? (uint32_t)zone->meta_count : 0;
    buffer_append(out, &meta_count, 4);
    for (size_t i = 0; i < meta_count; i++) {
        record_text(out, text_of(zone->meta[i].key));
        record_text(out, text_of(zone->meta[i].value));
    }
}

static void write_patch(struct buffer *out, const struct patch *patch)
{
    record_byte(out, patch->hides_file);
    record_value(out, &patch->fields);
}

static void write_zone_edit(struct buffer *out, const struct zone_override *override)
{
    record_byte(out, RECORD_ZONE);
    record_text(out, text_of(override->id));
    record_byte(out, override->made_offline);
    write_patch(out, &override->current);
    write_patch(out, &override->lasting);
    write_patch(out, &override->fresh);
}

static void write_relation_edit(struct buffer *out, const struct relation_override *override)
{
    record_byte(out, RECORD_RELATION);
    record_text(out, override->owner);
    record_text(out, override->faction);
    record_byte(out, override->made_offline);
    record_byte(out, override->current);
    record_byte(out, override->lasting);
}

void persist_edits(const struct layout *layout, struct buffer *out)
{
    LIST_EACH(link, &layout->all_zones)
        write_zone_edit(out, OWNER_OF(link, struct zone_override, in_layout));
    LIST_EACH(link, &layout->all_relations)
        write_relation_edit(out, OWNER_OF(link, struct relation_override, in_layout));
}

void persist_into(struct engine *engine, struct buffer *changes)
{
    engine->changes = changes;
    engine->changes_world = NULL;
}

/* The buffer, ready for a record about this world; NULL if nothing is being recorded. */
static struct buffer *changes_of(struct world *world)
{
    struct engine *engine = world->engine;
    if (engine->changes && engine->changes_world != world)
        write_select(engine->changes, world);
    engine->changes_world = world;
    world->is_unsaved = true;
    return engine->changes;
}

void persist_entity(struct world *world, const struct entity *entity)
{
    struct buffer *out = changes_of(world);
    if (out && list_is_empty(&entity->presences)) {
        record_byte(out, RECORD_FORGET);
        record_text(out, entity_key(entity));
    } else if (out) {
        write_entity(out, entity, NULL);
    }
}

void persist_post(struct world *world, struct post *post)
{
    struct buffer *out = changes_of(world);
    if (out)
        write_post(out, post);
    post->is_unsaved = false;
}

void persist_zone_edit(struct world *world, const struct zone_override *override)
{
    struct buffer *out = changes_of(world);
    world->edit_changes++;
    if (out)
        write_zone_edit(out, override);
}

void persist_relation_edit(struct world *world, const struct relation_override *override)
{
    struct buffer *out = changes_of(world);
    world->edit_changes++;
    if (out)
        write_relation_edit(out, override);
}

void persist_step(struct world *world)
{
    struct engine *engine = world->engine;
    for (size_t i = 0; i < engine->unsaved.count; i++) {
        persist_entity(world, engine->unsaved.items[i]);
        engine->unsaved.items[i]->is_unsaved = false;
    }
    engine->unsaved.count = 0;
    struct buffer *out = world->is_unsaved ? changes_of(world) : NULL;
    if (out)
        write_world(out, world);
    world->is_unsaved = false;
}

void persist_snapshot(const struct engine *engine, bool is_final, struct buffer *out)
{
    LIST_EACH(place, &engine->all_worlds) {
        const struct world *world = OWNER_OF(place, struct world, in_engine);
        write_select(out, world);
        write_world(out, world);
        persist_edits(&world->layout, out);
        LIST_EACH(link, &world->all_posts)
            write_post(out, OWNER_OF(link, struct post, in_world));
        LIST_EACH(link, &world->by_report) {
            const struct entity *entity = OWNER_OF(link, struct entity, by_report);
            if (is_final || !list_is_empty(&entity->presences))
                write_entity(out, entity, world);
        }
    }
}
