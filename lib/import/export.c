#include "lib/import/export.h"

#include <math.h>

#include "lib/codec/json.h"
#include "lib/import/importer.h"

struct ring export_outline(struct shape shape, struct point points[EXPORT_OUTLINE_POINTS_MAX])
{
    static const struct point corners[] = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}};
    bool is_round = shape.form != ZONE_RECTANGLE;
    size_t count = is_round ? EXPORT_OUTLINE_POINTS_MAX : COUNT_OF(corners);
    for (size_t i = 0; i < count; i++) {
        double radians = 2 * M_PI * (double)i / (double)count;
        struct point unit = is_round ? (struct point){cos(radians), sin(radians)} : corners[i];
        struct point offset = {unit.x * shape.size.x, unit.y * shape.size.y};
        points[i] = import_turn(shape.center, offset, shape.angle);
    }
    return (struct ring){points, count};
}

static struct value up_value(enum up up)
{
    return value_of_text(up == UP_Y ? TEXT("y") : TEXT("z"));
}

static struct value coordinates_of(const struct zone *zone, struct arena *arena)
{
    struct point points[EXPORT_OUTLINE_POINTS_MAX];
    struct ring traced;
    const struct ring *rings = &traced;
    size_t count = 1;
    if (zone->shape.form == ZONE_POLYGON)
        rings = outline_rings(zone->outline, &count);
    else
        traced = export_outline(zone->shape, points);

    struct value coordinates = value_new_list(arena, count);
    for (size_t i = 0; i < count; i++) {
        struct value open = zone_ring_to_value(rings[i], arena);
        struct value closed = value_new_list(arena, open.count + 1);
        for (size_t j = 0; j < closed.count; j++)
            closed.items[j] = open.items[j < open.count ? j : 0];
        coordinates.items[i] = closed;
    }
    return coordinates;
}

/* `up` goes with each zone, for GIS programs keep properties but often drop foreign members. */
static struct value properties_of(const struct zone *zone, enum up up, struct arena *arena)
{
    struct value fields = zone_to_value(zone, arena);
    struct value properties = value_new_map(arena);
    for (size_t i = 0; i < fields.count; i++) {
        const struct value *pair = &fields.items[2 * i];
        if (!text_is(value_text(pair), "polygon") && !text_is(value_text(pair), "holes"))
            value_put_pair(&properties, pair[0], pair[1]);
    }
    value_put(&properties, "up", up_value(up));
    return properties;
}

static void append_member(struct buffer *out, const char *before, struct value value)
{
    buffer_append_text(out, text_of(before));
    json_append(out, &value);
}

void export_geojson(struct buffer *out, const struct zone_file *file)
{
    struct arena arena = {0};
    struct value settings = value_new_map(&arena);
    zone_file_put_settings(file, &settings, &arena);
    value_put(&settings, "factions",
              relations_to_value((struct relations){.file = file->factions}, &arena));
    append_member(out, "{\"type\":\"FeatureCollection\",\n\"" EXPORT_SETTINGS_KEY "\":", settings);
    buffer_append_text(out, TEXT(",\n\"features\":["));
    for (size_t i = 0; i < file->zone_count; i++) {
        const struct zone *zone = file->zones[i];
        arena_clear(&arena);
        buffer_append_text(out, i ? TEXT(",\n") : TEXT("\n"));
        append_member(out, "{\"type\":\"Feature\",\"id\":", value_of_text(text_of(zone->id)));
        append_member(out, ",\"properties\":", properties_of(zone, file->context.up, &arena));
        append_member(out, ",\"geometry\":{\"type\":\"Polygon\",\"coordinates\":",
                      coordinates_of(zone, &arena));
        buffer_append_text(out, TEXT("}}"));
    }
    buffer_append_text(out, TEXT("\n]}\n"));
    arena_free(&arena);
}
