/* The calls that set, delete, revert and restore zones. */
#include <stdlib.h>

#include "lib/codec/pack.h"
#include "lib/engine/edits/edit_call.h"
#include "lib/engine/edits/edit_commit.h"
#include "lib/engine/edits/edit_step_hooks.h"
#include "lib/engine/edits/prepare_shapes.h"
#include "lib/engine/edits/zone_change_plan.h"
#include "lib/engine/edits/zones_view.h"
#include "lib/engine/world.h"

/* An event lists this many zones at most, and counts the rest. */
enum { LISTED_ZONES_MAX = 1000 };

/* A deletion's event carries the zone's edits, unless they are larger than this. */
enum { DELETED_EDITS_BYTES_MAX = 64 << 10 };

/* The zone that will be in force once a change that takes effect at once is made. */
static const struct zone *zone_after(const struct world_zones *in_force,
                                     const struct zone_change *change)
{
    if (change->zone || patch_hides_file(change->layers.effective))
        return change->zone;
    return map_find(&in_force->file->by_id, text_of(change->id));
}

/* A bit for each field that differs; for a new zone, that it has. */
static uint32_t changed_fields(const struct zone *old, const struct zone *new)
{
    struct arena arena = {0};
    uint32_t fields = 0;
    for (enum zone_field field = ZONE_NAME; new &&field < ZONE_FIELD_COUNT; field++) {
        bool is_changed = field == new->shape.form;
        if (old)
            is_changed = !zone_field_equal(old, new, field);
        else if (!is_changed)
            is_changed = zone_field_to_value(new, field, &arena).type != VALUE_NIL;
        fields |= (uint32_t)is_changed << field;
    }
    arena_free(&arena);
    return fields;
}

/* So that anyone can restore the zone. */
static void put_deleted_edits(struct value *details, const struct world_zones *in_force,
                              const char *id, struct arena *arena)
{
    struct value edits = world_zones_zone_edits(in_force, id, arena);
    struct buffer packed = {0};
    pack_value(&packed, &edits);
    if (edits.count && packed.size <= DELETED_EDITS_BYTES_MAX)
        value_put(details, "edits", edits);
    buffer_free(&packed);
}

static void emit_changes(struct world *world, const char *action, const struct zone_change *changes,
                         size_t count, const struct edit_options *options)
{
    struct arena arena = {0};
    struct value ids = value_new_list(&arena, count < LISTED_ZONES_MAX ? count : LISTED_ZONES_MAX);
    struct value names = value_new_list(&arena, ZONE_FIELD_COUNT), details = value_new_map(&arena);
    size_t changed = ids.count = names.count = 0;
    uint32_t all_fields = 0;
    for (const struct zone_change *change = changes; change < changes + count; change++) {
        const struct zone *old = world_zones_zone(&world->in_force, change->id);
        const struct zone *new = zone_after(&world->in_force, change);
        uint32_t fields = changed_fields(old, new);
        all_fields |= fields;
        if ((fields || (old && !new)) && changed++ < LISTED_ZONES_MAX)
            ids.items[ids.count++] = value_of_text(text_of(change->id));
    }
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++)
        if (all_fields & 1U << field)
            names.items[names.count++] = value_of_text(text_of(zone_field_name(field)));
    value_put(&details, "zones", ids);
    if (changed > ids.count)
        value_put(&details, "unlisted", value_of_natural(changed - ids.count));
    if (names.count)
        value_put(&details, "fields", names);
    if (changed && strcmp(action, "zone.delete") == 0)
        put_deleted_edits(&details, &world->in_force, changes->id, &arena);
    if (changed)
        edit_emit(world, action, details, options->transient, options->by);
    arena_free(&arena);
}

/* One step, which takes over the changes' layers and zones. */
static void commit(struct world *world, const char *action, struct zone_change *changes,
                   size_t count, enum edit_span span, const struct edit_options *options,
                   struct text charged)
{
    world_begin_step(world, options->now);
    if (span != SPAN_NAMED_RUN)
        emit_changes(world, action, changes, count, options);
    world_zones_begin_changes(&world->in_force, count);
    for (struct zone_change *change = changes; change < changes + count; change++) {
        struct edit_record record = {.kind = OVERRIDE_ZONE,
                                     .key = text_of(change->id),
                                     .layers = change->layers,
                                     .by = charged};
        edit_commit(world, record, change->zone);
        change->layers = (struct layers){0};
        change->zone = NULL;
    }
    world_zones_end_changes(&world->in_force);
    world_end_step(world);
}

/* Frees the changes, having made them if the status allows. */
static enum engine_status finish(struct edit_call *call, enum engine_status status,
                                 const char *action, struct zone_change *changes, size_t count)
{
    if (status == ENGINE_OK)
        commit(call->world, action, changes, count, call->timing.span, &call->options,
               text_of(call->options.by));
    for (size_t i = 0; i < count; i++)
        zone_change_free(&changes[i]);
    return edit_call_end(call, status);
}

/* A zone for a later run is counted as if it were built, so that there is room for it then. */
static bool has_room_for(struct edit_call *call, const struct zone_change *change)
{
    const struct world_zones *in_force = &call->world->in_force;
    struct text id = text_of(change->id);
    const struct override *old = map_find(&in_force->overrides[OVERRIDE_ZONE], id);
    const struct zone *before = world_zones_zone(in_force, change->id);
    if (change->only_removes && before && change->zone && !zone_equal(before, change->zone))
        return edit_call_may_remove(call);
    edit_cost_add(&call->cost, old ? &old->charge : NULL,
                  world_zones_override_bytes(in_force, id, &change->layers, change->zone));
    return edit_cost_fits(&call->cost, call->options.problems);
}

/* What is in force must fit a zone file. */
static bool has_places_for(const struct edit_call *call, const struct zone_change *changes,
                           size_t count)
{
    const struct world_zones *in_force = &call->world->in_force;
    size_t added = 0;
    for (size_t i = 0; i < count; i++)
        added += !world_zones_zone(in_force, changes[i].id) && zone_after(in_force, &changes[i]);
    if (added == 0 || world_zones_count_max(in_force) + added <= ZONE_FILE_ZONES_MAX)
        return true;
    struct index_hits zones = {0};
    world_zones_list(in_force, &zones);
    free(zones.found.items);
    return zones.found.count + added <= ZONE_FILE_ZONES_MAX ||
           problems_error(call->options.problems, (struct place){0},
                          "the world would have over the limit of %d zones", ZONE_FILE_ZONES_MAX);
}

static struct text change_key(const void *change)
{
    return text_of(((const struct zone_change *)change)->id);
}

static enum engine_status stage_zones(struct edit_call *call, const struct value *zones,
                                      size_t count, struct zone_change *changes,
                                      struct arena *arena)
{
    const struct world_zones *in_force = &call->world->in_force;
    const struct prepared_shapes *shapes = call->options.shapes;
    struct problems *problems = call->options.problems;
    size_t errors = problems->errors;
    if (shapes && (shapes->up != in_force->file->context.up || shapes->count != count))
        shapes = NULL;
    if (shapes && !prepared_shapes_are_valid(shapes, problems))
        return ENGINE_INVALID_ZONE;
    const struct zone_change *staged =
        shapes && shapes->world && shapes->world->file == in_force->file ? shapes->changes : NULL;
    bool has_room = true;
    struct map seen = {.key_of = change_key};
    for (size_t i = 0; has_room && i < count; i++) {
        struct zone_fields given;
        if (!zone_fields_read_edit(&given, &zones[i], problems))
            continue;
        struct text id = zone_fields_id(&given, arena, problems);
        if (id.data && map_find(&seen, id)) {
            problems_error(problems, given.place, "zone \"%s\" is given twice", id.data);
        } else if (id.data) {
            changes[i].id = id.data;
            map_add(&seen, &changes[i]);
            if (!(staged && zone_change_reuse(&changes[i], in_force, &staged[i], call->timing)))
                zone_change_set(&changes[i], in_force, &given, shapes ? shapes->zones[i] : NULL,
                                call->timing, problems);
        }
        if (problems->errors == errors)
            has_room = has_room_for(call, &changes[i]);
        else
            zone_change_free(&changes[i]);
    }
    map_free(&seen);
    if (has_room && problems->errors > errors)
        return ENGINE_INVALID_ZONE;
    return has_room && has_places_for(call, changes, count) ? ENGINE_OK : ENGINE_TOO_MANY_EDITS;
}

enum engine_status edits_set_zones(struct engine *engine, const char *world,
                                   const struct value *zones, size_t count,
                                   const struct edit_options *options)
{
    struct edit_call call;
    enum engine_status status = edit_call_begin(&call, engine, world, options);
    if (status == ENGINE_OK && count > ZONE_FILE_ZONES_MAX) {
        problems_error(call.options.problems, (struct place){0},
                       "%zu zones are over the limit of %d", count, ZONE_FILE_ZONES_MAX);
        status = ENGINE_TOO_MANY_EDITS;
    }
    if (status != ENGINE_OK)
        return edit_call_end(&call, status);
    struct arena arena = {0};
    struct zone_change *changes = memory_new(count, sizeof *changes);
    status = stage_zones(&call, zones, count, changes, &arena);
    status = finish(&call, status, "zone.set", changes, count);
    free(changes);
    arena_free(&arena);
    return status;
}

enum engine_status edits_delete_zone(struct engine *engine, const char *world, const char *id,
                                     const struct edit_options *options)
{
    struct edit_call call;
    struct zone_change change = {.id = id};
    enum engine_status status = edit_call_begin(&call, engine, world, options);
    if (status == ENGINE_OK && !zone_change_delete(&change, &call.world->in_force, call.timing))
        status = ENGINE_UNKNOWN_ZONE;
    if (status == ENGINE_OK && !edit_call_may_remove(&call))
        status = ENGINE_TOO_MANY_EDITS;
    return finish(&call, status, "zone.delete", &change, 1);
}

enum engine_status edits_revert_zone(struct engine *engine, const char *world, const char *id,
                                     const struct edit_options *options)
{
    struct edit_call call;
    struct zone_change change = {.id = id};
    enum engine_status status = edit_call_begin(&call, engine, world, options);
    if (status == ENGINE_OK && !zone_change_revert(&change, &call.world->in_force, call.timing))
        status = ENGINE_UNKNOWN_ZONE;
    return finish(&call, status, "zone.revert", &change, 1);
}

enum engine_status edits_restore_zone(struct engine *engine, const char *world, const char *id,
                                      const struct value *edits, const struct edit_options *options)
{
    struct edit_call call;
    struct zone_change change = {.id = id};
    struct edit_options lasting = *options;
    lasting.transient = false;
    enum engine_status status = edit_call_begin(&call, engine, world, &lasting);
    if (status == ENGINE_OK &&
        !zone_change_restore(&change, &call.world->in_force, edits, call.options.problems))
        status = ENGINE_INVALID_ZONE;
    if (status == ENGINE_OK && !(has_room_for(&call, &change) && has_places_for(&call, &change, 1)))
        status = ENGINE_TOO_MANY_EDITS;
    return finish(&call, status, "zone.restore", &change, 1);
}

void edit_capture(struct world *world, const char *zone_id, struct text faction, bool lasting,
                  double now)
{
    /* The id and the faction may belong to what the edit replaces. */
    struct arena arena = {0};
    struct zone_change change = {.id = arena_copy(&arena, text_of(zone_id)).data};
    struct value owner = value_of_text(arena_copy(&arena, faction));
    const struct override *old =
        map_find(&world->in_force.overrides[OVERRIDE_ZONE], text_of(zone_id));
    struct text charged =
        arena_copy(&arena, old ? edit_charge_name(&old->charge) : (struct text){0});
    struct edit_timing timing = {.span = lasting ? SPAN_LASTING : SPAN_THIS_RUN};
    struct problems problems = {0};
    /* It fails only for a faction that can own nothing, such as "*". */
    if (zone_change_set(&change, &world->in_force,
                        &(struct zone_fields){.fields[ZONE_OWNER] = &owner}, NULL, timing,
                        &problems))
        commit(world, "zone.set", &change, 1, timing.span,
               &(struct edit_options){.now = now, .transient = !lasting}, charged);
    zone_change_free(&change);
    problems_free(&problems);
    arena_free(&arena);
}
