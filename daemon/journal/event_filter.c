#include "daemon/journal/event_filter.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"
#include "lib/engine/event.h"

struct filter {
    struct map lists[FILTER_FIELD_COUNT];
    ARRAY(const char *) world_patterns;
    struct map world_bounds, owner_bounds;
    size_t bytes;
    struct arena arena;
};

static const char *const keys[FILTER_FIELD_COUNT] = {"worlds",   "zones", "owners",
                                                     "entities", "types", "relations"};

static struct text text_key(const void *text)
{
    return *(const struct text *)text;
}

struct filter *filter_new(void)
{
    struct filter *filter = memory_new(1, sizeof *filter);
    for (enum filter_field field = 0; field < FILTER_FIELD_COUNT; field++)
        filter->lists[field].key_of = text_key;
    filter->world_bounds.key_of = filter->owner_bounds.key_of = text_key;
    return filter;
}

void filter_free(struct filter *filter)
{
    if (!filter)
        return;
    for (enum filter_field field = 0; field < FILTER_FIELD_COUNT; field++)
        map_free(&filter->lists[field]);
    map_free(&filter->owner_bounds);
    map_free(&filter->world_bounds);
    free(filter->world_patterns.items);
    arena_free(&filter->arena);
    free(filter);
}

static void add_name(struct filter *filter, struct map *names, struct text name)
{
    if (map_find(names, name))
        return;
    struct text *copy = arena_take(&filter->arena, 1, sizeof *copy);
    *copy = arena_copy(&filter->arena, name);
    map_add(names, copy);
    filter->bytes += name.size + 64;
}

void filter_add(struct filter *filter, enum filter_field field, struct text name)
{
    add_name(filter, &filter->lists[field], name);
}

static bool check_word(struct text name, const char *what, const char *const *words, size_t count,
                       struct refusal *refusal)
{
    if (text_is_one_of(name, words, count))
        return true;
    struct buffer list = {0};
    for (size_t i = 0; i < count; i++)
        buffer_format(&list, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " and ", words[i]);
    refuse(refusal, CODE_BAD_REQUEST, "\"%.*s\" is no %s; they are %s", TEXT_ARGS(name), what,
           buffer_string(&list));
    buffer_free(&list);
    return false;
}

static bool check_name(enum filter_field field, struct text name, struct refusal *refusal)
{
    static const char *const relations[] = {"friendly", "neutral", "enemy"};
    if (field == FILTER_RELATIONS)
        return check_word(name, "relation", relations, COUNT_OF(relations), refusal);
    if (field != FILTER_TYPES)
        return true;
    const char *types[EVENT_TYPE_COUNT];
    for (enum event_type type = 0; type < EVENT_TYPE_COUNT; type++)
        types[type] = event_type_name(type);
    return check_word(name, "type of event", types, EVENT_TYPE_COUNT, refusal);
}

static bool read_names(struct filter *filter, enum filter_field field, const struct value *list,
                       struct arena *digits, struct refusal *refusal)
{
    for (size_t i = 0; i < value_length(list); i++) {
        struct text name = value_name(&list->items[i], digits);
        if (!name.data || name.size > TEXT_NAME_MAX)
            return refuse(refusal, name.data ? CODE_TOO_LARGE : CODE_BAD_REQUEST,
                          "%s[%zu] must be text of at most %d bytes", keys[field], i,
                          TEXT_NAME_MAX);
        if (!check_name(field, name, refusal))
            return false;
        filter_add(filter, field, name);
    }
    return true;
}

bool filter_read_field(struct filter *filter, const struct value *request, enum filter_field field,
                       struct refusal *refusal)
{
    const char *key = keys[field];
    const struct value *list = value_find(request, key);
    if (value_is_given(list) && list->type != VALUE_LIST)
        return refuse(refusal, CODE_BAD_REQUEST, "%s must be a list", key);
    if (value_length(list) > FILTER_NAMES_MAX)
        return refuse(refusal, CODE_TOO_LARGE, "%s may list %d names at most", key,
                      FILTER_NAMES_MAX);
    /* Apart from the filter's own, which must hold nothing that filter_bytes() does not count. */
    struct arena digits = {0};
    bool is_read = read_names(filter, field, list, &digits, refusal);
    arena_free(&digits);
    return is_read;
}

struct filter *filter_read(const struct value *request, struct refusal *refusal)
{
    struct filter *filter = filter_new();
    for (enum filter_field field = 0; field < FILTER_FIELD_COUNT; field++) {
        if (!filter_read_field(filter, request, field, refusal)) {
            filter_free(filter);
            return NULL;
        }
    }
    return filter;
}

void filter_bound_world(struct filter *filter, const char *pattern)
{
    if (!strpbrk(pattern, "*?[\\")) {
        filter_bound_exact_world(filter, pattern);
        return;
    }
    *ARRAY_ADD(&filter->world_patterns) = arena_copy(&filter->arena, text_of(pattern)).data;
    filter->bytes += strlen(pattern) + 16;
}

void filter_bound_exact_world(struct filter *filter, const char *world)
{
    add_name(filter, &filter->world_bounds, text_of(world));
}

void filter_bound_owner(struct filter *filter, const char *owner)
{
    add_name(filter, &filter->owner_bounds, text_of(owner));
}

struct text filter_next_name(const struct filter *filter, enum filter_field field, size_t *iter)
{
    const struct text *name = map_next(&filter->lists[field], iter);
    return name ? *name : (struct text){0};
}

const struct map *filter_candidates(const struct filter *filter, enum filter_field field)
{
    const struct map *names = &filter->lists[field];
    if (names->count == 0 && field == FILTER_OWNERS)
        names = &filter->owner_bounds;
    if (names->count == 0 && field == FILTER_WORLDS && filter->world_patterns.count == 0)
        names = &filter->world_bounds;
    return names->count ? names : NULL;
}

size_t filter_bytes(const struct filter *filter)
{
    return filter ? sizeof *filter + filter->bytes : 0;
}

bool filter_passes_all(const struct filter *filter)
{
    return filter->bytes == 0;
}

static bool admits(const struct map *names, struct text name)
{
    return names->count == 0 || (name.data && map_find(names, name));
}

static bool has_world_bounds(const struct filter *filter)
{
    return filter->world_bounds.count > 0 || filter->world_patterns.count > 0;
}

static bool is_within_world_bounds(const struct filter *filter, struct text world)
{
    if (!has_world_bounds(filter) || map_find(&filter->world_bounds, world))
        return true;
    char name[TEXT_NAME_MAX + 1];
    snprintf(name, sizeof name, "%.*s", TEXT_ARGS(world));
    for (size_t i = 0; i < filter->world_patterns.count; i++)
        if (fnmatch(filter->world_patterns.items[i], name, 0) == 0)
            return true;
    return false;
}

bool filter_passes(const struct filter *filter, enum filter_field field, struct text name)
{
    return admits(&filter->lists[field], name) &&
           (field != FILTER_WORLDS || is_within_world_bounds(filter, name)) &&
           (field != FILTER_OWNERS || admits(&filter->owner_bounds, name));
}

bool filter_passes_event(const struct filter *filter, const struct event_head *event)
{
    if (!filter_passes(filter, FILTER_TYPES, event->type))
        return false;
    if (event->world.data ? !filter_passes(filter, FILTER_WORLDS, event->world)
                          : has_world_bounds(filter))
        return false;
    if (!event->zone.data)
        return filter->owner_bounds.count == 0 || !text_equal(event->type, TEXT("config"));
    return filter_passes(filter, FILTER_ZONES, event->zone) &&
           filter_passes(filter, FILTER_OWNERS, event->owner) &&
           (!event->entity.data || filter_passes(filter, FILTER_ENTITIES, event->entity)) &&
           (!event->relation.data || filter_passes(filter, FILTER_RELATIONS, event->relation));
}

static void append_without_position(struct text bytes, struct buffer *out)
{
    struct arena arena = {0};
    struct value event = {0};
    unpack_value(&bytes, SIZE_MAX, &arena, &event);
    struct pack_open map = pack_open_map(out);
    for (size_t i = 0; i < event.count; i++) {
        struct text key = value_text(&event.items[2 * i]);
        if (text_is(key, "pos") || text_is(key, "distance"))
            continue;
        pack_text(pack_item(&map), key);
        pack_value(out, &event.items[2 * i + 1]);
    }
    pack_close(&map);
    arena_free(&arena);
}

bool filter_append_event(const struct filter *filter, const struct event_head *event,
                         struct buffer *out)
{
    if (!filter_passes_event(filter, event))
        return false;
    if (event->has_left_without_path && filter->owner_bounds.count > 0)
        append_without_position(event->bytes, out);
    else
        buffer_append_text(out, event->bytes);
    return true;
}
