#include "lib/import/fivem_tables.h"

#include "lib/base/buffer.h"

#define NAME_DEPTH_MAX 8
#define OPTIONS_MAX 64

static bool is_one_of(struct text key, const char *const *words)
{
    while (*words && !text_is_ignoring_case(key, *words))
        words++;
    return *words;
}

static bool has(struct lua_value table, const char *key)
{
    return lua_member(table, key).type != LUA_NIL;
}

/* The nearest key above it that says more than "zone", and its place in any lists below that. */
static struct text name_by_keys(const struct lua_table *table, struct arena *arena)
{
    static const char *const vague[] = {"zone",     "zones",   "shape",  "points",    "poly",
                                        "polyzone", "polygon", "target", "targets",   "box",
                                        "area",     "coords",  "data",   "locations", NULL};
    const struct lua_entry *path[NAME_DEPTH_MAX];
    size_t count = 0, named = NAME_DEPTH_MAX;
    for (; table && table->parent_entry && count < NAME_DEPTH_MAX; table = table->parent) {
        const struct lua_entry *entry = table->parent_entry;
        if (count && text_is_ignoring_case(entry->key, "Config"))
            break;
        struct lua_value whole = {.type = LUA_TABLE, .table = (struct lua_table *)table};
        if (count == 1 && !path[0]->index && is_one_of(path[0]->key, vague) &&
            lua_member(whole, "name").type == LUA_STRING)
            return lua_member(whole, "name").text;
        path[count++] = entry;
        if (!text_is_name(entry->key))
            continue;
        named = count - 1;
        if (!is_one_of(entry->key, vague))
            break;
    }
    if (named == NAME_DEPTH_MAX)
        return (struct text){0};
    struct buffer name = {0};
    buffer_append_text(&name, path[named]->key);
    while (named-- > 0)
        if (path[named]->index)
            buffer_format(&name, "-%zu", path[named]->index);
    struct text copy = arena_copy(arena, buffer_text(&name));
    buffer_free(&name);
    return copy;
}

/* The axes of a list's first point, if it has at least three items. */
static unsigned list_axis_count(struct lua_value list)
{
    return lua_length(list) >= 3 ? fivem_axis_count(lua_item(list, 1)) : 0;
}

/* Lists of vector3 are also routes and spawn points, so their key or their neighbours must tell. */
static struct lua_value find_outline(struct lua_value table)
{
    static const char *const keys[] = {"points",   "shape",    "poly", "polygon",
                                       "polyzone", "vertices", NULL};
    bool has_heights = has(table, "minZ") || has(table, "maxZ") || has(table, "thickness");
    struct lua_value found = {0};
    size_t lists = 0;
    for (const struct lua_entry *entry = table.table->first; entry; entry = entry->next) {
        unsigned axes = list_axis_count(entry->value);
        if (axes && is_one_of(entry->key, keys) && (axes < 4 || has_heights))
            return entry->value;
        if (axes && axes < 4 && has_heights && !(axes == 3 && has(table, "length"))) {
            found = entry->value;
            lists++;
        }
    }
    return lists == 1 ? found : (struct lua_value){0};
}

static struct lua_value find_center(struct lua_value table)
{
    static const char *const keys[] = {"coords", "center",   "centre", "coord",
                                       "loc",    "location", "pos",    "position"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        struct lua_value value = lua_member(table, keys[i]);
        if (value.type == LUA_VECTOR || fivem_axis_count(value))
            return value;
    }
    if (fivem_axis_count(table))
        return table;
    struct lua_value only = {0};
    size_t count = 0;
    for (const struct lua_entry *entry = table.table->first; entry; entry = entry->next) {
        if (entry->value.type == LUA_VECTOR && !text_is_ignoring_case(entry->key, "size")) {
            only = entry->value;
            count++;
        }
    }
    return count == 1 && !has(table, "size") ? only : (struct lua_value){0};
}

static bool looks_like_zone(struct lua_value table)
{
    bool has_places = false;
    for (const struct lua_entry *entry = table.table->first; entry; entry = entry->next)
        has_places |=
            entry->value.type == LUA_VECTOR || lua_item(entry->value, 1).type == LUA_VECTOR;
    return has(table, "minZ") || has(table, "maxZ") ||
           (has(table, "length") && has(table, "width")) ||
           ((has_places || has(table, "coords") || has(table, "points")) &&
            (has(table, "radius") || has(table, "thickness") ||
             lua_member(table, "size").type == LUA_VECTOR));
}

static void read_outline(struct fivem_zone *zone, struct lua_value outline)
{
    zone->place = outline;
    outline.table->is_used = true;
    bool has_axis_z = list_axis_count(outline) > 2;
    if (has(zone->options, "thickness") && has_axis_z) {
        fivem_ox_poly(zone);
        return;
    }
    fivem_polygon(zone);
    if (has_axis_z && !has(zone->options, "minZ") && !has(zone->options, "maxZ"))
        zone->candidate->warning = "its table gives no thickness, so it holds every height";
}

/* PolyZone's options may be a table of their own, ready to be passed on. */
static struct lua_value find_options(struct lua_value table)
{
    static const char *const keys[] = {"options", "data"};
    for (size_t i = 0; i < COUNT_OF(keys) && !has(table, "minZ"); i++) {
        struct lua_value options = lua_member(table, keys[i]);
        if (options.type != LUA_TABLE || options.table->entry_count > OPTIONS_MAX)
            continue;
        if ((has(options, "minZ") || has(options, "maxZ") || has(options, "heading") ||
             has(options, "rotation") || has(options, "useZ")) &&
            find_center(options).type == LUA_NIL && find_outline(options).type == LUA_NIL)
            return options;
    }
    return table;
}

static struct lua_value find_member(struct lua_value table, const struct fivem_zone *zone,
                                    const char *key)
{
    return lua_member(has(zone->options, key) ? zone->options : table, key);
}

/* A table need not use the word of the library that its other keys suggest, which is `usual`. */
static void find_angle(struct lua_value table, struct fivem_zone *zone, const char *usual)
{
    const char *const keys[] = {usual, "heading", "rotation"};
    static const char *const likely_keys[] = {"angle", "rot", "h"};
    for (size_t i = 0; i < COUNT_OF(keys) && zone->angle.type == LUA_NIL; i++)
        zone->angle = find_member(table, zone, keys[i]);
    if (zone->angle.type != LUA_NIL)
        return;
    for (size_t i = 0; i < COUNT_OF(likely_keys) && zone->angle.type == LUA_NIL; i++)
        zone->angle = find_member(table, zone, likely_keys[i]);
    if (zone->angle.type == LUA_NIL)
        zone->angle = fivem_axis(zone->place, 3);
    if (zone->angle.type != LUA_NIL && lua_to_number(zone->angle) != 0)
        zone->candidate->warning = "it has no heading or rotation, so it is turned by its angle, "
                                   "rot or h, or by its centre's fourth number";
}

/* These have a place and a size too, but are only drawn. */
static bool is_blip_or_marker(struct lua_value table)
{
    const struct lua_entry *entry = table.table->parent_entry;
    const struct lua_table *parent = table.table->parent;
    if (entry && entry->index && parent)
        entry = parent->parent_entry;
    return has(table, "sprite") || (entry && (import_mentions(entry->key, "blip") ||
                                              import_mentions(entry->key, "marker")));
}

/* One number that may be a radius, a diameter or a side; or nil. */
static struct lua_value find_vague_size(struct lua_value table)
{
    static const char *const keys[] = {"size", "range", "distance", "diameter"};
    for (size_t i = 0; i < COUNT_OF(keys) && !is_blip_or_marker(table); i++)
        if (has(table, keys[i]))
            return lua_member(table, keys[i]);
    return (struct lua_value){0};
}

static bool read_shape(struct lua_value table, struct fivem_zone *zone)
{
    struct lua_value outline = find_outline(table), size = lua_member(table, "size");
    struct lua_value use_poly = lua_member(table, "usePoly");
    zone->options = find_options(table);
    zone->place = find_center(table);
    bool has_center = zone->place.type != LUA_NIL,
         is_ox_box = has_center && fivem_axis_count(size) == 3;
    if (outline.type == LUA_TABLE && !(is_ox_box && use_poly.type == LUA_BOOL && !use_poly.truth)) {
        read_outline(zone, outline);
    } else if (has_center && has(table, "length") && has(table, "width")) {
        zone->size[0] = lua_member(table, "length");
        zone->size[1] = lua_member(table, "width");
        find_angle(table, zone, "heading");
        fivem_box(zone);
    } else if (is_ox_box) {
        zone->size[0] = size;
        find_angle(table, zone, "rotation");
        fivem_ox_box(zone);
    } else if (has_center && has(table, "radius")) {
        zone->size[0] = lua_member(table, "radius");
        fivem_circle(zone);
    } else if (list_axis_count(table) == 2 && lua_item(table, 1).type == LUA_VECTOR) {
        read_outline(zone, table);
    } else if (looks_like_zone(table)) {
        zone->candidate->skipped = "this table looks like a zone, but has no list of points, nor "
                                   "one centre with a size, a radius, or a length and width";
    } else if (has_center && find_vague_size(table).type != LUA_NIL) {
        zone->size[0] = find_vague_size(table);
        zone->candidate->skipped = "this table has a centre and a size, range or distance, which "
                                   "does not tell its shape: if it is a circle, call that `radius`";
    } else {
        return false;
    }
    zone->options.table->is_used = true;
    return true;
}

bool fivem_read_table(struct lua_table *table, struct fivem_zone *zone)
{
    struct lua_value value = {.type = LUA_TABLE, .table = table};
    if (table->is_used || !read_shape(value, zone))
        return false;
    struct arena *arena = zone->importer->arena;
    zone->candidate->id = lua_to_text(lua_member(value, "name"), arena);
    if (!zone->candidate->id.size)
        zone->candidate->id = name_by_keys(table, arena);
    struct text label = lua_to_text(lua_member(value, "label"), arena);
    if (label.size)
        importer_set_field(zone->importer, zone->candidate, ZONE_NAME, value_of_text(label));
    return true;
}
