/* DayZ Expansion's SafeZoneSettings.json. A position is x, height, z. */
#include "lib/import/importer.h"

static void read_circle(struct importer *importer, const struct value *zone,
                        struct candidate *candidate)
{
    double center[3], radius;
    if (!importer_numbers(importer, import_member(zone, "Center"), zone->place, "Center", 3, 3,
                          center) ||
        !importer_number(importer, import_member(zone, "Radius"), zone->place, "Radius", &radius))
        return;
    candidate->shape = (struct shape){ZONE_CIRCLE, {center[0], center[2]}, {radius, radius}, 0};
    double height;
    if (strcmp(candidate->noun, "cylinder") == 0 &&
        importer_number(importer, import_member(zone, "Height"), zone->place, "Height", &height)) {
        candidate->height_min = center[1];
        candidate->height_max = import_round(center[1] + height);
    }
}

static void read_polygon(struct importer *importer, const struct value *zone,
                         struct candidate *candidate)
{
    const struct value *positions = import_member(zone, "Positions");
    if (!value_is(positions, VALUE_LIST)) {
        problems_error(importer->problems, zone->place, "Positions must be a list of points");
        return;
    }
    importer_new_rings(importer, candidate, 1);
    struct point *points = importer_new_points(importer, candidate->rings, positions->count);
    for (size_t i = 0; i < positions->count; i++) {
        double position[3];
        if (!importer_numbers(importer, &positions->items[i], zone->place, "Positions", 3, 3,
                              position))
            return;
        points[i] = (struct point){position[0], position[2]};
    }
}

static const struct list {
    const char *key, *noun;
    void (*read)(struct importer *importer, const struct value *zone, struct candidate *candidate);
} lists[] = {
    {"CircleZones", "circle", read_circle},
    {"PolygonZones", "polygon", read_polygon},
    {"CylinderZones", "cylinder", read_circle},
};

static void read_list(struct importer *importer, const struct list *list, const struct value *zones)
{
    if (zones && zones->type != VALUE_LIST)
        problems_error(importer->problems, zones->place, "%s must be a list", list->key);
    for (size_t i = 0; i < value_length(zones); i++) {
        const struct value *zone = &zones->items[i];
        struct candidate *candidate =
            importer_add(importer, zone->place, list->noun, (struct text){0});
        importer_make_safe(importer, candidate);
        if (zone->type == VALUE_NIL || (zone->type == VALUE_MAP && zone->count == 0))
            candidate->skipped = "the entry is empty";
        else
            list->read(importer, zone, candidate);
    }
}

static void dayz_read(struct importer *importer, struct text source)
{
    struct value settings;
    if (!importer_json(importer, source, VALUE_MAP, &settings))
        return;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        read_list(importer, &lists[i], import_member(&settings, lists[i].key));
    double enabled = 1;
    const struct value *flag = import_member(&settings, "Enabled");
    if (value_number(flag, &enabled) && enabled == 0)
        problems_warn(importer->problems, flag->place,
                      "safe zones are switched off in this file, but the imported zones are on");
}

static bool dayz_recognise(struct text source)
{
    return import_mentions(source, "\"CircleZones\"") ||
           import_mentions(source, "\"PolygonZones\"") ||
           import_mentions(source, "\"CylinderZones\"");
}

const struct import_format dayz_format = {"dayz", UP_Y, dayz_recognise, dayz_read};
