#include "proto/edit_request.h"

#include "lib/base/buffer.h"
#include "lib/engine/edits/pair_key.h"
#include "lib/engine/edits/zones_view.h"
#include "lib/engine/query.h"
#include "proto/request.h"
#include "proto/request_keys.h"

struct edit_request {
    struct engine *engine;
    const char *world;
    const struct value *map;
    struct edit_options options;
    struct arena *arena;
    struct refusal *refusal;
};

/* The engine's own errors, where it gives any, name the zone and the field. */
static bool conclude(const struct edit_request *request, enum engine_status status)
{
    if (status == ENGINE_OK)
        return true;
    struct refusal *refusal = request->refusal;
    const struct problems *problems = request->options.problems;
    request_refuse_status(refusal, request->world, status);
    struct buffer lines = {0};
    for (size_t i = 0; i < problems->kept.count && lines.size < sizeof refusal->message; i++)
        if (problems->kept.items[i].is_error)
            buffer_format(&lines, "%s%s", lines.size ? "; " : "", problems->kept.items[i].line);
    if (lines.size)
        refuse(refusal, refusal->code, "%s", buffer_string(&lines));
    buffer_free(&lines);
    return false;
}

static bool read_lifetime(struct edit_request *request)
{
    struct edit_options *options = &request->options;
    if (!request_flag(request->map, "transient", &options->transient, request->refusal) ||
        (options->transient &&
         !request_text(request->map, "run", request->arena, &options->run, request->refusal)))
        return false;
    if (options->run.size == 0)
        options->run.data = NULL;
    return true;
}

/* Lua has no nil in a table, so false will do for it; and it writes an empty table as a list. */
static bool read_expect(struct edit_request *request)
{
    const struct value *given = value_find(request->map, "expect");
    if (!value_is_given(given) || (given->type == VALUE_LIST && given->count == 0))
        return true;
    struct value *expect = arena_take(request->arena, 1, sizeof *expect);
    *expect = value_new_map(request->arena);
    for (size_t i = 0; given->type == VALUE_MAP && i < given->count; i++) {
        struct text id = value_name(&given->items[2 * i], request->arena);
        const struct value *version = &given->items[2 * i + 1];
        bool is_none =
            version->type == VALUE_NIL || (version->type == VALUE_BOOL && !version->truth);
        if (text_is_name(id) && (is_none || version->type == VALUE_TEXT))
            value_put_pair(expect, value_of_text(id), is_none ? (struct value){0} : *version);
    }
    request->options.expect = expect;
    return (given->type == VALUE_MAP && expect->count == given->count) ||
           refuse(request->refusal, CODE_BAD_REQUEST,
                  "expect must be a map from each zone's id to its text in `versions`, or to nil");
}

bool edit_request_zones(const struct value *request, const struct value **zones, size_t *count)
{
    const struct value *one = value_find(request, "zone");
    const struct value *many = value_find(request, "zones");
    if (value_is_given(one) ? value_is_given(many) : !value_is(many, VALUE_LIST))
        return false;
    *zones = value_is_given(one) ? one : many->items;
    *count = value_is_given(one) ? 1 : many->count;
    return true;
}

static bool set_zones(struct edit_request *request)
{
    const struct value *zones = NULL;
    size_t count = 0;
    if (!edit_request_zones(request->map, &zones, &count))
        return refuse(request->refusal, CODE_BAD_REQUEST, "give `zone`, a map, or `zones`, a list");
    return read_lifetime(request) && read_expect(request) &&
           conclude(request, edits_set_zones(request->engine, request->world, zones, count,
                                             &request->options));
}

static bool edit_by_id(struct edit_request *request, typeof(edits_delete_zone) *edit)
{
    const char *id = request_name(request->map, "zone", request->arena, request->refusal);
    if (!id || !read_lifetime(request) || !read_expect(request))
        return false;
    enum engine_status status = edit(request->engine, request->world, id, &request->options);
    if (status == ENGINE_UNKNOWN_ZONE)
        return refuse(request->refusal, CODE_UNKNOWN_ZONE, "world \"%s\" has no zone \"%s\"",
                      request->world, id);
    return conclude(request, status);
}

static bool delete_zone(struct edit_request *request)
{
    return edit_by_id(request, edits_delete_zone);
}

static bool revert_zone(struct edit_request *request)
{
    return edit_by_id(request, edits_revert_zone);
}

static bool restore_zone(struct edit_request *request)
{
    const char *id = request_name(request->map, "zone", request->arena, request->refusal);
    const struct value *edits = value_find(request->map, "edits");
    return id && read_expect(request) &&
           conclude(request,
                    edits_restore_zone(request->engine, request->world, id,
                                       edits ? edits : &(struct value){0}, &request->options));
}

/* Appends one relation to `relations`, or two if it is mutual. */
static bool read_relation(const struct edit_request *request, const struct value *map,
                          bool is_revert, bool is_mutual, struct relation_edit *relations,
                          size_t *count)
{
    struct refusal *refusal = request->refusal;
    const char *owner = request_name(map, "owner", request->arena, refusal);
    const char *faction = owner ? request_name(map, "faction", request->arena, refusal) : NULL;
    if (!faction || !request_flag(map, "mutual", &is_mutual, refusal))
        return false;
    if (strcmp(faction, "*") == 0)
        return refuse(refusal, CODE_BAD_REQUEST, "\"*\" may be the owner, but not the faction");
    if (is_mutual && strcmp(owner, "*") == 0)
        return refuse(refusal, CODE_BAD_REQUEST, "a relation of \"*\" cannot be mutual");
    enum relation relation =
        is_revert ? RELATION_UNSTATED : relation_parse(value_text(value_find(map, "relation")));
    if (!is_revert && relation == RELATION_UNSTATED)
        return refuse(refusal, CODE_BAD_REQUEST, "relation must be enemy, neutral or friendly");
    relations[(*count)++] = (struct relation_edit){text_of(owner), text_of(faction), relation};
    if (is_mutual)
        relations[(*count)++] = (struct relation_edit){text_of(faction), text_of(owner), relation};
    return true;
}

static bool read_listed_relation(const struct edit_request *request, const struct value *list,
                                 size_t index, bool is_revert, bool is_mutual,
                                 struct relation_edit *relations, size_t *count)
{
    static const char *const keys[] = {"owner", "faction", "relation", "mutual", NULL};
    struct refusal *refusal = request->refusal;
    const struct value *map = &list->items[index];
    if (map->type != VALUE_MAP)
        return refuse(refusal, CODE_BAD_REQUEST, "relations[%zu] must be a map", index);
    return (request_keys_read(map, (struct request_keys){.own = keys}, request->arena, refusal) &&
            read_relation(request, map, is_revert, is_mutual, relations, count)) ||
           refuse(refusal, refusal->code, "relations[%zu]: %s", index, refusal->message);
}

struct keyed_edits {
    struct text key;
    const struct value *edits;
};

static struct text keyed_edits_key(const void *item)
{
    return ((const struct keyed_edits *)item)->key;
}

/* Absent unless the map names an owner and a faction. */
static struct text pair_key(const struct value *map, struct arena *arena)
{
    char key[EDIT_KEY_BYTES];
    struct text owner = value_name(value_find(map, "owner"), arena);
    struct text faction = value_name(value_find(map, "faction"), arena);
    if (!text_is_name(owner) || !text_is_name(faction))
        return (struct text){0};
    return arena_copy(arena, edit_key_join(key, owner, faction));
}

struct value edit_request_relation_edits(const struct world_zones *in_force,
                                         const struct value *pairs, struct arena *arena)
{
    struct value all = world_zones_relation_edits(in_force, arena);
    struct keyed_edits *keyed = arena_take(arena, all.count, sizeof *keyed);
    struct map by_pair = {.key_of = keyed_edits_key};
    for (size_t i = 0; i < all.count; i++) {
        keyed[i] = (struct keyed_edits){pair_key(&all.items[i], arena), &all.items[i]};
        map_add(&by_pair, &keyed[i]);
    }
    struct value list = value_new_list(arena, value_length(pairs));
    for (size_t i = 0; i < list.count; i++) {
        const struct value *pair = &pairs->items[i];
        const struct keyed_edits *found = map_find(&by_pair, pair_key(pair, arena));
        list.items[i] = found ? *found->edits : value_new_map(arena);
        if (!found) {
            value_put(&list.items[i], "owner", *value_find(pair, "owner"));
            value_put(&list.items[i], "faction", *value_find(pair, "faction"));
        }
    }
    map_free(&by_pair);
    return list;
}

static bool says_the_same(const struct value *a, const struct value *b, const char *key)
{
    const struct value *one = value_find(a, key), *other = value_find(b, key);
    return value_is_given(one) == value_is_given(other) &&
           text_equal(value_text(one), value_text(other));
}

static bool has_expected_relations(const struct edit_request *request)
{
    const struct value *expect = value_find(request->map, "expect");
    struct arena *arena = request->arena;
    struct world_view world;
    if (!value_is_given(expect) || !query_world(request->engine, request->world, &world))
        return true;
    bool is_valid = expect->type == VALUE_LIST && expect->count <= EDIT_RELATIONS_MAX;
    for (size_t i = 0; is_valid && i < expect->count; i++)
        is_valid = pair_key(&expect->items[i], arena).data != NULL;
    if (!is_valid)
        return refuse(request->refusal, CODE_BAD_REQUEST,
                      "expect must be a list of at most %d maps as in `relation_edits`, each with "
                      "an owner and a faction",
                      EDIT_RELATIONS_MAX);
    struct value present = edit_request_relation_edits(world.zones, expect, arena);
    for (size_t i = 0; i < present.count; i++) {
        const struct value *edits = &present.items[i];
        if (!says_the_same(edits, &expect->items[i], "lasting") ||
            !says_the_same(edits, &expect->items[i], "transient"))
            return refuse(request->refusal, CODE_CONFLICT,
                          "the relation of \"%.*s\" to \"%.*s\" has changed since it was read",
                          TEXT_ARGS(value_name(value_find(edits, "faction"), arena)),
                          TEXT_ARGS(value_name(value_find(edits, "owner"), arena)));
    }
    return true;
}

static bool edit_relations(struct edit_request *request, bool is_revert)
{
    const struct value *list = value_find(request->map, "relations");
    bool is_listed = value_is_given(list), is_mutual = false;
    if (is_listed &&
        (list->type != VALUE_LIST || value_is_given(value_find(request->map, "owner"))))
        return refuse(request->refusal, CODE_BAD_REQUEST,
                      "give `owner` and `faction`, or else `relations`, a list");
    if (!read_lifetime(request) ||
        !request_flag(request->map, "mutual", &is_mutual, request->refusal))
        return false;
    size_t count = 0;
    struct relation_edit *relations =
        arena_take(request->arena, 2 * (is_listed ? (size_t)list->count : 1), sizeof *relations);
    if (!is_listed &&
        !read_relation(request, request->map, is_revert, is_mutual, relations, &count))
        return false;
    for (size_t i = 0; i < value_length(list); i++)
        if (!read_listed_relation(request, list, i, is_revert, is_mutual, relations, &count))
            return false;
    return has_expected_relations(request) &&
           conclude(request, edits_set_relations(request->engine, request->world, relations, count,
                                                 &request->options));
}

static bool set_relations(struct edit_request *request)
{
    return edit_relations(request, false);
}

static bool revert_relations(struct edit_request *request)
{
    return edit_relations(request, true);
}

static bool reset(struct edit_request *request)
{
    bool all_edits = false;
    return request_flag(request->map, "edits", &all_edits, request->refusal) &&
           conclude(request,
                    edits_reset(request->engine, request->world, all_edits, &request->options));
}

bool edit_request_apply(struct engine *engine, const char *op, const char *world,
                        const struct value *request, struct edit_options options,
                        struct arena *arena, struct refusal *refusal)
{
    static const struct {
        const char *op;
        bool (*apply)(struct edit_request *request);
    } edits[] = {
        {"zone.set", set_zones},
        {"zone.delete", delete_zone},
        {"zone.revert", revert_zone},
        {"zone.restore", restore_zone},
        {"relation.set", set_relations},
        {"relation.revert", revert_relations},
        {"reset", reset},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        if (strcmp(op, edits[i].op) != 0)
            continue;
        struct problems problems = {0};
        options.problems = &problems;
        bool is_done =
            edits[i].apply(&(struct edit_request){engine, world, request, options, arena, refusal});
        problems_free(&problems);
        return is_done;
    }
    return refuse(refusal, CODE_UNKNOWN_OP, "\"%s\" is no edit", op);
}
