#include "daemon/store/filter.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "lib/engine/event.h"

struct filter {
    struct map lists[FILTER_FIELD_COUNT];
    ARRAY(const char *) world_bounds;
    struct map owner_bounds;
    size_t bytes;
    struct arena arena;
};

static const char *const keys[FILTER_FIELD_COUNT] = {"worlds", "zones", "owners", "entities",
                                                     "types"};

static struct text text_key(const void *text)
{
    return *(const struct text *)text;
}

struct filter *filter_new(void)
{
    struct filter *filter = memory_new(1, sizeof *filter);
    for (enum filter_field field = 0; field < FILTER_FIELD_COUNT; field++)
        filter->lists[field].key_of = text_key;
    filter->owner_bounds.key_of = text_key;
    return filter;
}

void filter_free(struct filter *filter)
{
    if (!filter)
        return;
    for (enum filter_field field = 0; field < FILTER_FIELD_COUNT; field++)
        map_free(&filter->lists[field]);
    map_free(&filter->owner_bounds);
    free(filter->world_bounds.items);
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

static bool is_event_type(struct text name)
{
    for (enum event_type type = 0; type < EVENT_TYPE_COUNT; type++)
        if (text_is(name, event_type_name(type)))
            return true;
    return false;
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
        if (field == FILTER_TYPES && !is_event_type(name))
            return refuse(refusal, CODE_BAD_REQUEST,
                          "\"%.*s\" is no type of event; they are enter, exit, change, alarm, "
                          "breach, clear, online, offline and config",
                          TEXT_ARGS(name));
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
    *ARRAY_ADD(&filter->world_bounds) = arena_copy(&filter->arena, text_of(pattern)).data;
    filter->bytes += strlen(pattern) + 16;
}

void filter_bound_owner(struct filter *filter, const char *owner)
{
    add_name(filter, &filter->owner_bounds, text_of(owner));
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

static bool is_within_world_bounds(const struct filter *filter, struct text world)
{
    if (filter->world_bounds.count == 0)
        return true;
    char name[TEXT_NAME_MAX + 1];
    snprintf(name, sizeof name, "%.*s", TEXT_ARGS(world));
    for (size_t i = 0; i < filter->world_bounds.count; i++)
        if (fnmatch(filter->world_bounds.items[i], name, 0) == 0)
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
                          : filter->world_bounds.count > 0)
        return false;
    if (!event->zone.data)
        return filter->owner_bounds.count == 0 || !text_equal(event->type, TEXT("config"));
    return filter_passes(filter, FILTER_ZONES, event->zone) &&
           filter_passes(filter, FILTER_OWNERS, event->owner) &&
           (!event->entity.data || filter_passes(filter, FILTER_ENTITIES, event->entity));
}
