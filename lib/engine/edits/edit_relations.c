/* The call that sets and reverts relations. */
#include <stdlib.h>

#include "lib/engine/edits/edit_call.h"
#include "lib/engine/edits/edit_commit.h"
#include "lib/engine/edits/pair_key.h"
#include "lib/engine/world.h"

static struct text record_key(const void *record)
{
    return ((const struct edit_record *)record)->key;
}

static bool has_valid_names(struct relation_edit edit, struct problems *problems)
{
    if (!text_is_name(edit.owner) || !text_is_name(edit.faction))
        return problems_error(problems, (struct place){0},
                              "an owner and a faction must each be 1 to %d bytes of UTF-8",
                              TEXT_NAME_MAX);
    return !text_is(edit.faction, "*") ||
           problems_error(problems, (struct place){0},
                          "\"*\" may be the owner, but not the faction");
}

/* Fills `records` with one for each owner and faction, and returns how many there are. */
static size_t stage(const struct edit_call *call, const struct relation_edit *edits, size_t count,
                    struct edit_record *records, struct arena *arena)
{
    const struct map *overrides = &call->world->in_force.overrides[OVERRIDE_RELATION];
    struct patch *patches[RELATION_ENEMY + 1];
    for (enum relation relation = 0; relation <= RELATION_ENEMY; relation++)
        patches[relation] = patch_of_relation(relation);
    struct map staged = {.key_of = record_key};
    for (const struct relation_edit *edit = edits; edit < edits + count; edit++) {
        char bytes[EDIT_KEY_BYTES];
        struct text key = edit_key_join(bytes, edit->owner, edit->faction);
        struct edit_record *record = map_find(&staged, key);
        if (!record) {
            const struct override *old = map_find(overrides, key);
            record = &records[staged.count];
            *record =
                (struct edit_record){.kind = OVERRIDE_RELATION,
                                     .key = arena_copy(arena, key),
                                     .layers = old ? layers_copy(&old->layers) : (struct layers){0},
                                     .by = text_of(call->options.by)};
            map_add(&staged, record);
        }
        if (edit->relation || !layers_are_empty(&record->layers))
            layers_apply(&record->layers, patches[edit->relation], call->timing);
    }
    for (enum relation relation = 0; relation <= RELATION_ENEMY; relation++)
        patch_release(patches[relation]);
    count = staged.count;
    map_free(&staged);
    return count;
}

static bool has_room_for(struct edit_call *call, const struct edit_record *records, size_t count)
{
    const struct world_zones *in_force = &call->world->in_force;
    for (const struct edit_record *record = records; record < records + count; record++) {
        const struct override *old = map_find(&in_force->overrides[OVERRIDE_RELATION], record->key);
        edit_cost_add(&call->cost, old ? &old->charge : NULL,
                      world_zones_override_bytes(in_force, record->key, &record->layers, NULL));
    }
    return edit_cost_fits(&call->cost, call->options.problems);
}

static void commit(const struct edit_call *call, struct edit_record record)
{
    const struct world_zones *in_force = &call->world->in_force;
    struct text owner = edit_key_first(record.key), faction = edit_key_second(record.key);
    enum relation filed = factions_listed(in_force->file->factions, owner, faction);
    enum relation before = factions_listed(in_force->edited_factions, owner, faction);
    enum relation after = patch_relation(record.layers.effective);
    edit_commit(call->world, record, NULL);
    if ((before ? before : filed) == (after ? after : filed))
        return;
    struct arena arena = {0};
    struct value details = value_new_map(&arena);
    enum relation relation = relations_find(world_zones_relations(in_force), owner, faction);
    value_put(&details, "owner", value_of_text(owner));
    value_put(&details, "faction", value_of_text(faction));
    value_put(&details, "relation", value_of_text(text_of(relation_name(relation))));
    edit_emit(call->world, after ? "relation.set" : "relation.revert", details,
              call->options.transient, call->options.by);
    arena_free(&arena);
}

enum engine_status edits_set_relations(struct engine *engine, const char *world,
                                       const struct relation_edit *relations, size_t count,
                                       const struct edit_options *options)
{
    struct edit_call call;
    enum engine_status status = edit_call_begin(&call, engine, world, options);
    bool only_reverts = true;
    for (size_t i = 0; status == ENGINE_OK && i < count; i++) {
        only_reverts &= relations[i].relation == RELATION_UNSTATED;
        if (!has_valid_names(relations[i], call.options.problems))
            status = ENGINE_INVALID_ZONE;
    }
    if (status == ENGINE_OK && count > EDIT_RELATIONS_MAX) {
        problems_error(call.options.problems, (struct place){0},
                       "%zu relations in one edit are over the limit of %d", count,
                       EDIT_RELATIONS_MAX);
        status = ENGINE_TOO_MANY_EDITS;
    }
    if (status != ENGINE_OK)
        return edit_call_end(&call, status);

    struct arena arena = {0};
    struct edit_record *records = memory_new(count, sizeof *records);
    count = stage(&call, relations, count, records, &arena);
    if (only_reverts || has_room_for(&call, records, count)) {
        world_begin_step(call.world, options->now);
        for (size_t i = 0; i < count; i++)
            commit(&call, records[i]);
        world_end_step(call.world);
    } else {
        status = ENGINE_TOO_MANY_EDITS;
        for (size_t i = 0; i < count; i++)
            layers_free(&records[i].layers);
    }
    free(records);
    arena_free(&arena);
    return edit_call_end(&call, status);
}
