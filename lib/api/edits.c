/* Edits of one zone or relation. */
#include "lib/engine/edits/edits.h"

#include "lib/api/engine.h"
#include "lib/base/suggest.h"
#include "lib/config/yaml.h"

static struct edit_options options_of(unsigned flags, struct problems *problems)
{
    return (struct edit_options){.transient = flags & PICKET_EDIT_TRANSIENT, .problems = problems};
}

/* Keeps the errors, and frees the problems and what the call took. */
static enum picket_engine_status finish(struct picket_engine *engine, enum engine_status status,
                                        struct problems *problems)
{
    struct buffer *errors = &engine->edit_errors;
    errors->size = 0;
    for (size_t i = 0; i < problems->kept.count; i++)
        if (problems->kept.items[i].is_error)
            buffer_format(errors, "%s%s", errors->size ? "\n" : "", problems->kept.items[i].line);
    buffer_string(errors);
    problems_free(problems);
    arena_clear(&engine->call_arena);
    if (status == ENGINE_UNKNOWN_ZONE)
        return PICKET_ENGINE_UNKNOWN_ZONE;
    return status == ENGINE_OK ? PICKET_ENGINE_OK : PICKET_ENGINE_BAD_EDIT;
}

enum picket_engine_status picket_engine_set_zone(struct picket_engine *engine, const char *zone,
                                                 unsigned flags)
{
    enum picket_engine_status status =
        api_begin_call(engine, zone && flags <= PICKET_EDIT_TRANSIENT);
    if (status != PICKET_ENGINE_OK)
        return status;
    struct problems problems = {0};
    struct edit_options options = options_of(flags, &problems);
    struct value map;
    if (!yaml_read(text_of(zone), &engine->call_arena, &map, &problems))
        return finish(engine, ENGINE_INVALID_ZONE, &problems);
    return finish(engine, edits_set_zones(engine->rules, API_WORLD, &map, 1, &options), &problems);
}

static bool is_list_field(const char *name)
{
    for (enum zone_field field = ZONE_KINDS; field < ZONE_EDIT_FIELD_COUNT; field++)
        if (text_is_ignoring_case(text_of(name), zone_field_name(field)))
            return field <= ZONE_DENY || field >= ZONE_FIELD_COUNT;
    return false;
}

enum picket_engine_status picket_engine_set_field(struct picket_engine *engine, const char *zone,
                                                  const char *field, const char *text,
                                                  unsigned flags)
{
    enum picket_engine_status status =
        api_begin_call(engine, zone && field && flags <= PICKET_EDIT_TRANSIENT);
    if (status != PICKET_ENGINE_OK)
        return status;
    struct value map = value_new_map(&engine->call_arena), value = value_of_text(text_of(text));
    struct value list = value_new_list(&engine->call_arena, 1);
    list.items[0] = value;
    value_put(&map, "id", value_of_text(text_of(zone)));
    value_put(&map, field, text && is_list_field(field) ? list : value);
    struct problems problems = {0};
    struct edit_options options = options_of(flags, &problems);
    return finish(engine, edits_set_zones(engine->rules, API_WORLD, &map, 1, &options), &problems);
}

typedef enum engine_status removal_fn(struct engine *engine, const char *world, const char *id,
                                      const struct edit_options *options);

static enum picket_engine_status remove_by(removal_fn *removal, struct picket_engine *engine,
                                           const char *zone, unsigned flags)
{
    enum picket_engine_status status =
        api_begin_call(engine, zone && flags <= PICKET_EDIT_TRANSIENT);
    if (status != PICKET_ENGINE_OK)
        return status;
    struct problems problems = {0};
    struct edit_options options = options_of(flags, &problems);
    return finish(engine, removal(engine->rules, API_WORLD, zone, &options), &problems);
}

enum picket_engine_status picket_engine_delete_zone(struct picket_engine *engine, const char *zone,
                                                    unsigned flags)
{
    return remove_by(edits_delete_zone, engine, zone, flags);
}

enum picket_engine_status picket_engine_revert_zone(struct picket_engine *engine, const char *zone,
                                                    unsigned flags)
{
    return remove_by(edits_revert_zone, engine, zone, flags);
}

enum picket_engine_status picket_engine_set_relation(struct picket_engine *engine,
                                                     const char *owner, const char *faction,
                                                     const char *word, unsigned flags)
{
    enum picket_engine_status status = api_begin_call(
        engine, owner && faction && flags <= (PICKET_EDIT_TRANSIENT | PICKET_EDIT_MUTUAL));
    if (status != PICKET_ENGINE_OK)
        return status;
    struct problems problems = {0};
    struct edit_options options = options_of(flags, &problems);
    enum relation relation = relation_parse(text_of(word));
    if (word && relation == RELATION_UNSTATED) {
        problems_error(&problems, (struct place){0}, "relation must be enemy, neutral or friendly");
        return finish(engine, ENGINE_INVALID_ZONE, &problems);
    }
    struct relation_edit edits[] = {{text_of(owner), text_of(faction), relation},
                                    {text_of(faction), text_of(owner), relation}};
    size_t count = flags & PICKET_EDIT_MUTUAL ? 2 : 1;
    return finish(engine, edits_set_relations(engine->rules, API_WORLD, edits, count, &options),
                  &problems);
}

const char *picket_engine_edit_error(const struct picket_engine *engine)
{
    return engine && engine->edit_errors.size ? engine->edit_errors.data : "";
}
