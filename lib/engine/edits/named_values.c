#include "lib/engine/edits/named_values.h"

#include "lib/engine/edits/edit_call.h"
#include "lib/engine/edits/edit_commit.h"
#include "lib/engine/edits/pair_key.h"
#include "lib/engine/world.h"

static bool are_names(const char *kind, const char *name)
{
    return text_is_name(text_of(kind)) && text_is_name(text_of(name));
}

static bool has_room_for(struct edit_call *call, const struct edit_record *record)
{
    const struct value_entry *old = map_find(&call->world->in_force.values.by_key, record->key);
    size_t bytes = 0;
    value_entry_free(value_entry_new(edit_key_first(record->key), edit_key_second(record->key),
                                     record->value, &bytes));
    edit_cost_add(&call->cost, old ? &old->charge : NULL, bytes);
    return edit_cost_fits(&call->cost, call->options.problems);
}

enum engine_status named_value_set(struct engine *engine, const char *world, const char *kind,
                                   const char *name, const struct value *value,
                                   const struct edit_options *options)
{
    struct edit_call call;
    enum engine_status status =
        edit_call_begin(&call, engine, world,
                        &(struct edit_options){.now = options->now,
                                               .by = options->by,
                                               .share_bytes = options->share_bytes,
                                               .problems = options->problems});
    if (status != ENGINE_OK)
        return edit_call_end(&call, status);
    if (!are_names(kind, name) || (value && !edit_value_fits_depth(value, EDIT_DEPTH_MAX))) {
        problems_error(call.options.problems, (struct place){0},
                       "the name is not valid, or the value is nested too deeply");
        return edit_call_end(&call, ENGINE_INVALID_ZONE);
    }
    char key[EDIT_KEY_BYTES];
    struct edit_record record = {.is_named_value = true,
                                 .key = edit_key_join(key, text_of(kind), text_of(name)),
                                 .value = value_is_given(value) ? value : NULL,
                                 .by = text_of(call.options.by)};
    if (record.value && !has_room_for(&call, &record))
        return edit_call_end(&call, ENGINE_TOO_MANY_EDITS);
    world_begin_step(call.world, options->now);
    edit_commit_value(call.world, &record);
    world_end_step(call.world);
    return edit_call_end(&call, ENGINE_OK);
}

const struct value *named_value_find(const struct engine *engine, const char *world,
                                     const char *kind, const char *name)
{
    const struct world *found = map_find(&engine->worlds, text_of(world));
    const struct value_entry *entry =
        found && are_names(kind, name)
            ? value_table_find(&found->in_force.values, text_of(kind), text_of(name))
            : NULL;
    return entry ? &entry->value : NULL;
}

static void visit_world(const struct world *world, const char *kind, named_value_fn *visit,
                        void *context)
{
    LIST_EACH(link, &world->in_force.values.entries) {
        const struct value_entry *entry = value_entry_at(link);
        if (strcmp(entry->kind, kind) == 0)
            visit(context,
                  &(struct named_value){world->name, entry->kind, entry->name, &entry->value});
    }
}

void named_values_visit(const struct engine *engine, const char *world, const char *kind,
                        named_value_fn *visit, void *context)
{
    const struct world *found = world ? map_find(&engine->worlds, text_of(world)) : NULL;
    if (found)
        visit_world(found, kind, visit, context);
    if (world)
        return;
    LIST_EACH(link, &engine->all_worlds)
        visit_world(CONTAINER_OF(link, struct world, in_engine), kind, visit, context);
}

size_t named_value_count(const struct engine *engine, const char *world, const char *kind)
{
    const struct world *found = map_find(&engine->worlds, text_of(world));
    return found ? value_table_count(&found->in_force.values, text_of(kind)) : 0;
}

void named_values_listen(struct engine *engine, const char *kind, named_value_fn *listener,
                         void *context)
{
    struct value_listeners *listeners = &engine->value_listeners;
    size_t i = 0;
    while (i < listeners->list.count && strcmp(listeners->list.items[i].kind, kind) != 0)
        i++;
    *(i < listeners->list.count ? &listeners->list.items[i] : ARRAY_ADD(&listeners->list)) =
        (struct value_listener){kind, listener, context};
}
