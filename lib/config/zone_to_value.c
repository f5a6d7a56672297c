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

static struct value holes_value(const struct zone *zone, struct arena *arena)
{
    size_t count = 0;
    const struct ring *rings = outline_rings(zone->outline, &count);
    struct value holes = value_new_list(arena, count ? count - 1 : 0);
    for (size_t i = 1; i < count; i++)
        holes.items[i - 1] = zone_ring_to_value(rings[i], arena);
    return holes;
}

/* These three give nil for what need not be said. */

static struct value number_unless(double number, double unset)
{
    return number == unset ? (struct value){0} : value_of_real(number);
}

static struct value bool_unless(bool truth, bool unset)
{
    return truth == unset ? (struct value){0} : value_of_bool(truth);
}

static struct value unless_empty(struct value collection)
{
    return collection.count ? collection : (struct value){0};
}

static void put_given(struct value *map, const char *key, struct value value)
{
    if (value_is_given(&value))
        value_put(map, key, value);
}

static struct value integer_unless(int32_t integer, int32_t unset)
{
    if (integer == unset)
        return (struct value){0};
    return integer < 0 ? (struct value){.type = VALUE_NEGATIVE, .negative = integer}
                       : value_of_natural((uint64_t)integer);
}

static struct value shape_value(const struct zone *zone, struct arena *arena)
{
    struct shape shape = zone->shape;
    size_t count = 0;
    if (shape.form == ZONE_POLYGON)
        return zone_ring_to_value(outline_rings(zone->outline, &count)[0], arena);
    struct value map = value_new_map(arena);
    value_put(&map, "center", point_value(shape.center, arena));
    value_put(&map, zone_size_name(shape.form),
              shape.form == ZONE_CIRCLE ? value_of_real(shape.size.x)
                                        : point_value(shape.size, arena));
    put_given(&map, "angle", number_unless(shape.angle, 0));
    return map;
}

static struct value height_value(const struct zone *zone, struct arena *arena)
{
    if (isinf(zone->height_min) && isinf(zone->height_max))
        return (struct value){0};
    struct value map = value_new_map(arena);
    put_given(&map, "min", number_unless(zone->height_min, -INFINITY));
    put_given(&map, "max", number_unless(zone->height_max, INFINITY));
    return map;
}

static struct value follow_value(const struct zone *zone, struct arena *arena)
{
    struct value entity = value_of_text(text_of(zone->follow));
    if (!zone->rotates)
        return entity;
    struct value map = value_new_map(arena);
    value_put(&map, "entity", entity);
    value_put(&map, "rotate", value_of_bool(true));
    return map;
}

static struct value capture_value(const struct capture *capture, struct arena *arena)
{
    struct value map = value_new_map(arena);
    value_put(&map, "seconds", value_of_real(capture->seconds));
    put_given(&map, "min", integer_unless(capture->min, 1));
    put_given(&map, "by", unless_empty(name_set_to_value(&capture->by, arena)));
    put_given(&map, "kinds", unless_empty(name_set_to_value(&capture->kinds, arena)));
    put_given(&map, "lasting", bool_unless(capture->lasting, false));
    return map;
}

static struct value meta_value(const struct zone *zone, struct arena *arena)
{
    struct value map = value_new_map(arena);
    for (size_t i = 0; i < zone->meta_count; i++)
        value_put(&map, zone->meta[i].key, value_of_text(text_of(zone->meta[i].value)));
    return map;
}

struct value zone_field_to_value(const struct zone *zone, enum zone_field field,
                                 struct arena *arena)
{
    const struct value nil = {0};
    switch (field) {
    case ZONE_ID:
        return value_of_text(text_of(zone->id));
    case ZONE_NAME:
        return value_of_text(text_of(zone->name));
    case ZONE_OWNER:
        return value_of_text(text_of(zone->owner));
    case ZONE_HOLES:
        return unless_empty(holes_value(zone, arena));
    case ZONE_RING:
        return number_unless(zone->ring, 0);
    case ZONE_HEIGHT:
        return height_value(zone, arena);
    case ZONE_MARGIN:
        return number_unless(zone->margin, 0);
    case ZONE_DWELL:
        return number_unless(zone->dwell, 0);
    case ZONE_HOLD:
        return number_unless(zone->hold, 0);
    case ZONE_REPEAT:
        return number_unless(zone->repeat, ZONE_DEFAULT_REPEAT_SECONDS);
    case ZONE_WARN:
        return number_unless(zone->warn, 0);
    case ZONE_PRIORITY:
        return integer_unless(zone->priority, 0);
    case ZONE_KINDS:
        return unless_empty(name_set_to_value(&zone->kinds, arena));
    case ZONE_IGNORE_KINDS:
        return unless_empty(name_set_to_value(&zone->ignore_kinds, arena));
    case ZONE_ALLOW:
        return unless_empty(name_set_to_value(&zone->allow, arena));
    case ZONE_DENY:
        return unless_empty(name_set_to_value(&zone->deny, arena));
    case ZONE_ENABLED:
        return bool_unless(zone->enabled, true);
    case ZONE_ARMED:
        return zone->schedule_name ? value_of_text(text_of(zone->schedule_name))
                                   : bool_unless(zone->armed, true);
    case ZONE_FOLLOW:
        return follow_value(zone, arena);
    case ZONE_CAPTURE:
        return zone->capture ? capture_value(zone->capture, arena) : nil;
    case ZONE_META:
        return zone->meta_count ? meta_value(zone, arena) : nil;
    default:
        return field == zone->shape.form ? shape_value(zone, arena) : nil;
    }
}

struct value zone_field_in_full(const struct zone *zone, enum zone_field field, struct arena *arena)
{
    struct value value = zone_field_to_value(zone, field, arena);
    if (value_is_given(&value) || zone_field_is_geometry(field))
        return value;
    if (field == ZONE_NAME || field == ZONE_OWNER || field == ZONE_FOLLOW)
        return value_of_text(TEXT(""));
    if (field == ZONE_HEIGHT || field == ZONE_META)
        return value_new_map(arena);
    if (field >= ZONE_KINDS && field <= ZONE_DENY)
        return value_new_list(arena, 0);
    if (field >= ZONE_ENABLED)
        return value_of_bool(field != ZONE_CAPTURE);
    return value_of_natural(field == ZONE_REPEAT ? ZONE_DEFAULT_REPEAT_SECONDS : 0);
}

struct value zone_to_value(const struct zone *zone, struct arena *arena)
{
    struct value map = value_new_map(arena);
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++)
        put_given(&map, zone_field_name(field), zone_field_to_value(zone, field, arena));
    return map;
}
