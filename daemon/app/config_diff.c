#include "daemon/app/config_diff.h"

#include "lib/codec/pack.h"

enum { LISTED_MAX = 200 };

enum heading { ADDED, REMOVED, CHANGED, SETTINGS, HEADING_COUNT };

struct difference {
    struct value lists[HEADING_COUNT];
    struct arena *arena;
};

static void note(struct difference *difference, enum heading heading, const char *name)
{
    struct value *list = &difference->lists[heading];
    if (list->count == LISTED_MAX)
        return;
    for (size_t i = 0; i < list->count; i++)
        if (text_is(value_text(&list->items[i]), name))
            return;
    list->items[list->count++] = value_of_text(arena_copy(difference->arena, text_of(name)));
}

static bool same_when_packed(const struct value *a, const struct value *b)
{
    struct buffer first = {0};
    struct buffer second = {0};
    pack_value(&first, a ? a : &(struct value){0});
    pack_value(&second, b ? b : &(struct value){0});
    bool same = text_equal(buffer_text(&first), buffer_text(&second));
    buffer_free(&first);
    buffer_free(&second);
    return same;
}

static void compare_settings(struct difference *difference, const struct zone_file *old,
                             const struct zone_file *new)
{
    if (old->context.up != new->context.up)
        note(difference, SETTINGS, "up");
    if (old->has_max_speed != new->has_max_speed || old->max_speed != new->max_speed)
        note(difference, SETTINGS, "max_speed");
    if (old->timeout != new->timeout)
        note(difference, SETTINGS, "timeout");
    if (!schedules_equal(&old->schedules, &new->schedules))
        note(difference, SETTINGS, "schedules");
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++)
        if (!same_when_packed(old->context.defaults.fields[field],
                              new->context.defaults.fields[field]))
            note(difference, SETTINGS, "defaults");
    struct value before =
        relations_to_value((struct relations){.file = old->factions}, difference->arena);
    struct value after =
        relations_to_value((struct relations){.file = new->factions}, difference->arena);
    if (!same_when_packed(&before, &after))
        note(difference, SETTINGS, "factions");
}

static void compare_files(struct difference *difference, const struct zone_file *old,
                          const struct zone_file *new)
{
    if (!old || !new || old == new)
        return;
    for (size_t i = 0; i < new->zone_count; i++) {
        const struct zone *before = map_find(&old->by_id, text_of(new->zones[i]->id));
        if (!before || !zone_equal(before, new->zones[i]))
            note(difference, before ? CHANGED : ADDED, new->zones[i]->id);
    }
    for (size_t i = 0; i < old->zone_count; i++)
        if (!map_find(&new->by_id, text_of(old->zones[i]->id)))
            note(difference, REMOVED, old->zones[i]->id);
    compare_settings(difference, old, new);
}

static bool same_routes(const struct loaded_config *old, const struct loaded_config *new)
{
    for (size_t i = 0; i < old->routes.count && i < new->routes.count; i++)
        if (strcmp(old->routes.items[i].match, new->routes.items[i].match) != 0 ||
            strcmp(old->routes.items[i].path, new->routes.items[i].path) != 0)
            return false;
    return old->routes.count == new->routes.count;
}

bool config_diff_describe(const struct loaded_config *old, const struct loaded_config *new,
                          struct value *map, struct arena *arena)
{
    static const char *const keys[HEADING_COUNT] = {"added", "removed", "changed", "settings"};
    struct difference difference = {.arena = arena};
    for (enum heading heading = 0; heading < HEADING_COUNT; heading++) {
        difference.lists[heading] = value_new_list(arena, LISTED_MAX);
        difference.lists[heading].count = 0;
    }
    for (size_t i = 0; i < new->files.count; i++) {
        const struct loaded_zone_file *before =
            loaded_config_find_file(old, new->files.items[i]->path);
        if (before)
            compare_files(&difference, before->file, new->files.items[i]->file);
    }
    if (!same_routes(old, new))
        note(&difference, SETTINGS, "worlds");
    bool differs = false;
    for (enum heading heading = 0; heading < HEADING_COUNT; heading++) {
        value_put(map, keys[heading], difference.lists[heading]);
        differs |= difference.lists[heading].count > 0;
    }
    return differs;
}
