/* A zone as a tree again. */
#include <math.h>

#include "lib/config/zone.h"

static struct value point_value(struct point point, struct arena *arena)
{
    struct value pair = value_new_list(arena, 2);
    pair.items[0] = value_of_real(point.x);
    pair.items[1] = value_of_real(point.y);
    return pair;
}

struct value zone_ring_to_value(struct ring ring, struct arena *arena)
{
    struct value list = value_new_list(arena, ring.count);
    for (size_t i = 0; i < ring.count; i++)
        list.items[i] = point_value(ring.points[i], arena);
    return list;
}

static struct value map_with_room(size_t pairs, struct arena *arena)
{
    struct value map = value_new_map(arena, pairs);
    map.count = 0;
    return map;
}

static void put_polygon(struct value *map, const struct zone *zone, struct arena *arena)
{
    size_t count = 0;
    const struct ring *rings = outline_rings(zone->outline, &count);
    value_put(map, "polygon", zone_ring_to_value(rings[0], arena));
    if (count == 1)
        return;
    struct value holes = value_new_list(arena, count - 1);
    for (size_t i = 1; i < count; i++)
        holes.items[i - 1] = zone_ring_to_value(rings[i], arena);
    value_put(map, "holes", holes);
}

static void put_number(struct value *map, const char *key, double number, double unset)
{
    if (number != unset)
        value_put(map, key, value_of_real(number));
}

static void put_string(struct value *map, const char *key, const char *string)
{
    if (string)
        value_put(map, key, value_of_text(text_of(string)));
}

static void put_filled(struct value *map, const char *key, struct value collection)
{
    if (collection.count)
        value_put(map, key, collection);
}

static struct value figure_value(struct shape shape, struct arena *arena)
{
    struct value map = map_with_room(3, arena);
    value_put(&map, "center", point_value(shape.center, arena));
    value_put(&map, zone_size_name(shape.form),
              shape.form == ZONE_CIRCLE ? value_of_real(shape.size.x)
                                        : point_value(shape.size, arena));
    put_number(&map, "angle", shape.angle, 0);
    return map;
}

static struct value names_value(const struct name_set *set, struct arena *arena)
{
    struct value list = value_new_list(arena, set->count);
    for (size_t i = 0; i < set->count; i++)
        list.items[i] = value_of_text(text_of(set->names[i]));
    return list;
}

struct value zone_to_value(const struct zone *zone, struct arena *arena)
{
    struct value height = map_with_room(2, arena), meta = map_with_room(zone->meta_count, arena);
    put_number(&height, "min", zone->height_min, -INFINITY);
    put_number(&height, "max", zone->height_max, INFINITY);
    for (size_t i = 0; i < zone->meta_count; i++)
        put_string(&meta, zone->meta[i].key, zone->meta[i].value);

    struct value map = map_with_room(ZONE_FIELD_COUNT, arena);
    put_string(&map, "id", zone->id);
    put_string(&map, "name", zone->name);
    put_string(&map, "owner", zone->owner);
    if (zone->shape.form == ZONE_POLYGON)
        put_polygon(&map, zone, arena);
    else
        value_put(&map, zone_field_name(zone->shape.form), figure_value(zone->shape, arena));
    put_number(&map, "ring", zone->ring, 0);
    put_filled(&map, "height", height);
    put_number(&map, "margin", zone->margin, 0);
    put_number(&map, "dwell", zone->dwell, 0);
    put_number(&map, "hold", zone->hold, 0);
    put_filled(&map, "kinds", names_value(&zone->kinds, arena));
    put_filled(&map, "allow", names_value(&zone->allow, arena));
    if (!zone->enabled)
        value_put(&map, "enabled", value_of_bool(false));
    put_filled(&map, "meta", meta);
    return map;
}
