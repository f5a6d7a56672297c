#include "lib/engine/restore.h"

#include <math.h>

#include "lib/engine/edit.h"
#include "lib/engine/entity.h"
#include "lib/engine/post.h"
#include "lib/engine/presence.h"
#include "lib/engine/record.h"
#include "lib/engine/reload.h"
#include "lib/engine/world.h"

struct restorer {
    struct record_reader in;
    struct engine *engine;
    struct world *world;
    double now;
    /* Posts first point to stand-ins, which have no outline, and then move to the real zones. */
    struct arena stand_ins;
};

static struct text read_utf8(struct restorer *restorer, size_t size_max)
{
    struct text text = record_read_text(&restorer->in, size_max);
    restorer->in.failed |= !text_is_utf8(text);
    return text;
}

static struct text read_name(struct restorer *restorer)
{
    return read_utf8(restorer, TEXT_NAME_MAX);
}

static struct text read_required_name(struct restorer *restorer)
{
    struct text name = read_name(restorer);
    restorer->in.failed |= !text_is_name(name);
    return restorer->in.failed ? TEXT("?") : name;
}

static const char *keep(struct restorer *restorer, struct text text)
{
    return arena_copy(&restorer->stand_ins, text).data;
}

static void read_select(struct restorer *restorer)
{
    struct engine *engine = restorer->engine;
    struct text name = read_required_name(restorer);
    restorer->world = map_find(&engine->worlds, name);
    if (!restorer->world) {
        restorer->world = world_new(engine, name, engine->no_zones);
        restorer->world->layout.file = reload_file_for(restorer->world);
    }
}

static void read_world(struct restorer *restorer)
{
    struct record_reader *in = &restorer->in;
    struct world *world = restorer->world;
    world->was_online = record_read_byte(in, 1);
    bool is_online = record_read_byte(in, world->was_online);
    if (is_online && !world->is_online)
        edit_mark_online(world);
    restorer->engine->online_count -= world->is_online;
    world->is_online = false;
    list_remove(&world->by_activity);
    if (is_online)
        world_mark_heard(world, restorer->now);
    world->was_entered = record_read_byte(in, 1);
    world->clock = record_read_byte(in, WORLD_CLOCK_OWN);
    record_read(in, &world->time, 8);
    in->failed |= !isfinite(world->time);
    world->origin = restorer->now - world->time;
    uint64_t digest = 0;
    record_read(in, &digest, 8);
    world->has_other_file = digest != world->layout.file->digest;
    world->epoch = world->edition = 0;
    world->run.size = world->previous_run.size = 0;
    buffer_append_text(&world->run, record_read_text(in, TEXT_NAME_MAX));
    buffer_append_text(&world->previous_run, record_read_text(in, TEXT_NAME_MAX));
}

static struct post *post_named(struct restorer *restorer, struct text id)
{
    struct post *post = map_find(&restorer->world->posts, id);
    if (post)
        return post;
    struct zone *stand_in = arena_take(&restorer->stand_ins, 1, sizeof *stand_in);
    *stand_in = (struct zone){.id = keep(restorer, id)};
    return post_for(restorer->world, stand_in);
}

static void read_post(struct restorer *restorer)
{
    struct record_reader *in = &restorer->in;
    struct post *post = post_named(restorer, read_required_name(restorer));
    struct zone *stand_in = (struct zone *)post->zone;
    struct text owner = read_name(restorer);
    struct text name = read_name(restorer);
    stand_in->owner = owner.size ? keep(restorer, owner) : NULL;
    stand_in->name = name.size ? keep(restorer, name) : NULL;
    restorer->engine->alarm_count -= post->episode != 0;
    record_read(in, &post->episode, 8);
    restorer->engine->alarm_count += post->episode != 0;
    post->is_breached = record_read_byte(in, post->episode != 0);
    uint32_t count = 0;
    record_read(in, &count, 4);
    in->failed |= count > in->rest.size;
    stand_in->meta_count = in->failed ? 0 : count;
    stand_in->meta = arena_take(&restorer->stand_ins, stand_in->meta_count, sizeof *stand_in->meta);
    for (size_t i = 0; i < stand_in->meta_count; i++) {
        stand_in->meta[i].key = keep(restorer, read_name(restorer));
        stand_in->meta[i].value = keep(restorer, read_utf8(restorer, UINT32_MAX));
    }
}

/* Returns the id. */
static struct text forget_entity(struct restorer *restorer)
{
    struct text id = read_name(restorer);
    restorer->in.failed |= id.size == 0;
    struct entity *entity = map_find(&restorer->world->entities, id);
    if (entity)
        entity_free(restorer->world, entity);
    return id;
}

static void read_presence(struct restorer *restorer, struct entity *entity, struct text id)
{
    struct record_reader *in = &restorer->in;
    in->failed |= !text_is_name(id);
    if (in->failed)
        return;
    struct post *post = post_named(restorer, id);
    /* Presences join the ends of the lists, so that is where a repeated one would be. */
    for (enum standing standing = 0; standing < STANDING_COUNT; standing++) {
        struct link *list = &post->present[standing];
        in->failed |= !list_is_empty(list) &&
                      OWNER_OF(list->previous, struct presence, in_post)->entity == entity;
    }
    struct presence *presence = presence_new(restorer->world, entity, post);
    enum level level = record_read_byte(in, LEVEL_INSIDE);
    presence->relation = (uint8_t)record_read_byte(in, RELATION_ENEMY);
    in->failed |= level == LEVEL_OUTSIDE || presence->relation == RELATION_UNSTATED;
    presence_set(restorer->world, presence, level, record_read_byte(in, STANDING_INTRUDER));
    /* An intruder has dwelt long enough, whatever the dwell is now. */
    presence->since = -INFINITY;
    record_read(in, &presence->distance, 4);
}

static void read_entity(struct restorer *restorer)
{
    struct record_reader *in = &restorer->in;
    struct world *world = restorer->world;
    struct entity *entity = entity_new(world, forget_entity(restorer));
    struct text faction = read_name(restorer);
    struct text kind = read_name(restorer);
    struct text label = read_name(restorer);
    struct row row = {.faction = faction.data,
                      .faction_size = (uint8_t)faction.size,
                      .kind = kind.data,
                      .kind_size = (uint8_t)kind.size,
                      .label = label.data,
                      .label_size = (uint8_t)label.size,
                      .has_height = record_read_byte(in, 1)};
    record_read(in, row.pos, sizeof row.pos);
    for (size_t axis = 0; axis < COUNT_OF(row.pos); axis++)
        in->failed |= !(fabs(row.pos[axis]) <= COORDINATE_MAX);
    entity_update(world, entity, &row);
    entity->is_restored = true;
    for (struct text id = read_name(restorer); id.size; id = read_name(restorer))
        read_presence(restorer, entity, id);
}

static struct patch read_patch(struct restorer *restorer)
{
    struct arena arena = {0};
    bool hides_file = record_read_byte(&restorer->in, 1);
    struct value fields = record_read_value(&restorer->in, &arena);
    struct patch patch = patch_new(hides_file, fields.type == VALUE_MAP ? &fields : NULL);
    arena_free(&arena);
    return patch;
}

static void read_zone_edit(struct restorer *restorer, struct layout *layout)
{
    struct zone_override *override = layout_override_zone(layout, read_required_name(restorer));
    override->made_offline = record_read_byte(&restorer->in, 1);
    struct patch current = read_patch(restorer);
    struct patch lasting = read_patch(restorer);
    edit_assign(restorer->engine, override, current, lasting, read_patch(restorer));
    layout_tidy_zone(layout, override);
}

static void read_relation_edit(struct restorer *restorer, struct layout *layout)
{
    struct text owner = read_required_name(restorer);
    struct relation_override *override =
        layout_override_relation(layout, owner, read_required_name(restorer));
    override->made_offline = record_read_byte(&restorer->in, 1);
    enum relation current = record_read_byte(&restorer->in, RELATION_ENEMY);
    edit_assign_relation(restorer->engine, override, current,
                         record_read_byte(&restorer->in, RELATION_ENEMY));
    layout_tidy_relation(layout, override);
}

static void read_record(struct restorer *restorer)
{
    unsigned tag = record_read_byte(&restorer->in, UINT8_MAX);
    if (!restorer->world && tag != RECORD_SELECT)
        tag = 0;
    switch (tag) {
    case RECORD_SELECT:
        read_select(restorer);
        break;
    case RECORD_WORLD:
        read_world(restorer);
        break;
    case RECORD_ENTITY:
        read_entity(restorer);
        break;
    case RECORD_FORGET:
        forget_entity(restorer);
        break;
    case RECORD_POST:
        read_post(restorer);
        break;
    case RECORD_ZONE:
        read_zone_edit(restorer, &restorer->world->layout);
        break;
    case RECORD_RELATION:
        read_relation_edit(restorer, &restorer->world->layout);
        break;
    case RECORD_FLEET:
        record_read(&restorer->in, &restorer->world->epoch, 8);
        record_read(&restorer->in, &restorer->world->edition, 8);
        break;
    default:
        restorer->in.failed = true;
    }
}

/* Nothing would ever end a presence or an alarm in a world that is offline or has no clock. */
static bool is_stranded(const struct world *world)
{
    if (world->is_online && world->clock != WORLD_CLOCK_UNSET)
        return false;
    LIST_EACH(link, &world->all_posts)
        if (OWNER_OF(link, struct post, in_world)->episode)
            return true;
    return world->entities.count > 0 || world->clock != WORLD_CLOCK_UNSET;
}

bool restore_engine(struct engine *engine, struct text records, uint64_t seq, double now)
{
    struct restorer restorer = {.in.rest = records, .engine = engine, .now = now};
    engine->seq = seq;
    while (restorer.in.rest.size && !restorer.in.failed)
        read_record(&restorer);
    LIST_EACH(link, &engine->all_worlds)
        restorer.in.failed |= is_stranded(OWNER_OF(link, struct world, in_engine));
    LIST_EACH(link, &engine->all_worlds) {
        struct world *world = OWNER_OF(link, struct world, in_engine);
        if (restorer.in.failed) {
            world_free(world);
            continue;
        }
        world_restart_timers(world);
        world->is_restored = true;
        reload_world(world, world->layout.file, world->has_other_file, now, NULL);
        world_release(world);
    }
    arena_free(&restorer.stand_ins);
    return !restorer.in.failed;
}

bool restore_edits(struct layout *layout, struct text records)
{
    struct engine uncounted = {0};
    struct restorer restorer = {.in.rest = records, .engine = &uncounted};
    while (restorer.in.rest.size && !restorer.in.failed) {
        unsigned tag = record_read_byte(&restorer.in, UINT8_MAX);
        if (tag == RECORD_ZONE)
            read_zone_edit(&restorer, layout);
        else if (tag == RECORD_RELATION)
            read_relation_edit(&restorer, layout);
        else
            return false;
    }
    return !restorer.in.failed;
}
