/* GeoJSON in the game's ground coordinates. */
#include <math.h>

#include "lib/config/field.h"
#include "lib/import/export.h"
#include "lib/import/properties.h"

/* A feature as its geometries are read. `prototype` is what each of its candidates starts as. */
struct feature {
    struct importer *importer;
    struct candidate prototype;
    const struct value *radius;
    bool has_area;
};

static bool has_type(const struct value *object, const char *type)
{
    return text_is_ignoring_case(value_text(import_member(object, "type")), type);
}

static struct candidate *add_part(struct feature *feature, struct place place, const char *skipped)
{
    struct candidate *candidate = ARRAY_ADD(&feature->importer->candidates);
    *candidate = feature->prototype;
    candidate->place = place;
    candidate->skipped = skipped;
    candidate->is_later_part = feature->has_area;
    feature->has_area |= !skipped;
    return candidate;
}

/* Allows for the rounding, the other winding and the other first point of a GIS program. */
static bool is_exported_outline(struct ring ring, struct shape shape)
{
    struct point points[EXPORT_OUTLINE_POINTS_MAX];
    struct ring trace = export_outline(shape, points);
    double slack = 2e-6 + fmin(1e-3, 1e-4 * fmin(shape.size.x, shape.size.y));
    size_t count = trace.count;
    if (ring.count != count && ring.count != count + 1)
        return false;
    for (size_t attempt = 0; attempt < 2 * count; attempt++) {
        size_t start = attempt / 2, step = attempt % 2 ? count - 1 : 1, i = 0;
        for (; i < ring.count; i++) {
            struct point p = points[(start + i * step) % count];
            if (hypot(p.x - ring.points[i].x, p.y - ring.points[i].y) > slack)
                break;
        }
        if (i == ring.count)
            return true;
    }
    return false;
}

static bool read_position(struct importer *importer, const struct value *position,
                          struct point *point)
{
    double axes[2];
    if (!importer_numbers(importer, position, position->place, "a position", 2, 4, axes))
        return false;
    *point = (struct point){axes[0], axes[1]};
    return true;
}

static bool check_list(struct importer *importer, const struct value *list, const char *of)
{
    return list->type == VALUE_LIST ||
           problems_error(importer->problems, list->place, "expected a list of %s", of);
}

static void read_polygon(struct feature *feature, const struct value *rings)
{
    struct importer *importer = feature->importer;
    if (!check_list(importer, rings, "rings"))
        return;
    struct candidate *candidate = add_part(feature, rings->place, NULL);
    importer_new_rings(importer, candidate, rings->count);
    for (size_t i = 0; i < rings->count; i++) {
        const struct value *ring = &rings->items[i];
        if (!check_list(importer, ring, "positions"))
            return;
        struct point *points = importer_new_points(importer, &candidate->rings[i], ring->count);
        for (size_t j = 0; j < ring->count; j++)
            if (!read_position(importer, &ring->items[j], &points[j]))
                return;
    }
    if (candidate->shape.form != ZONE_POLYGON &&
        !(rings->count == 1 && is_exported_outline(candidate->rings[0], candidate->shape))) {
        candidate->shape.form = ZONE_POLYGON;
        candidate->warning =
            "now a polygon: its geometry no longer fits the shape in its properties";
    }
}

/* Map editors write a circle as a point with a radius. */
static void read_circle(struct feature *feature, const struct value *position)
{
    struct point center;
    double radius;
    if (read_position(feature->importer, position, &center) &&
        importer_number(feature->importer, feature->radius, position->place, "radius", &radius))
        add_part(feature, position->place, NULL)->shape =
            (struct shape){ZONE_CIRCLE, center, {radius, radius}, 0};
}

static void read_geometry(struct feature *feature, const struct value *geometry)
{
    struct importer *importer = feature->importer;
    bool is_collection = has_type(geometry, "GeometryCollection");
    const struct value *list =
        import_member(geometry, is_collection ? "geometries" : "coordinates");
    if (!value_is(list, VALUE_LIST))
        problems_error(importer->problems, geometry->place, "the geometry has no list of %s",
                       is_collection ? "geometries" : "coordinates");
    else if (list->count == 0)
        add_part(feature, geometry->place, "its geometry is empty");
    else if (has_type(geometry, "Polygon"))
        read_polygon(feature, list);
    else if (is_collection || has_type(geometry, "MultiPolygon"))
        for (size_t i = 0; i < list->count; i++)
            (is_collection ? read_geometry : read_polygon)(feature, &list->items[i]);
    else if (has_type(geometry, "Point") && feature->radius)
        read_circle(feature, list);
    else if (has_type(geometry, "Point") || has_type(geometry, "MultiPoint"))
        add_part(feature, geometry->place, "a point has no area");
    else if (has_type(geometry, "LineString") || has_type(geometry, "MultiLineString"))
        add_part(feature, geometry->place, "a line has no area");
    else
        problems_error(importer->problems, geometry->place,
                       "expected a GeoJSON geometry, such as one of the type Polygon");
}

/* A bare geometry is taken for a feature without properties. */
static void read_feature(struct properties *properties, const struct value *object)
{
    struct importer *importer = properties->importer;
    struct feature feature = {
        .importer = importer,
        .prototype = import_new_candidate(object->place, "feature", (struct text){0}),
        .radius = import_member(import_member(object, "properties"), "radius"),
    };
    properties_read(properties, object, &feature.prototype);
    const struct value *geometry = import_member(object, "geometry");
    importer->problems->zone = feature.prototype.id;
    if (geometry || !has_type(object, "Feature"))
        read_geometry(&feature, geometry ? geometry : object);
    else
        add_part(&feature, object->place, "it has no geometry");
    importer->problems->zone = (struct text){0};
}

static void read_settings(struct importer *importer, const struct value *root,
                          const struct value *up)
{
    static const char *const axes[] = {[UP_Y] = "y", [UP_Z] = "z"};
    importer->settings = import_member(root, EXPORT_SETTINGS_KEY);
    if (up && !importer->settings)
        problems_warn(
            importer->problems, root->place,
            "this export has lost its \"" EXPORT_SETTINGS_KEY "\" member: copy factions, "
            "max_speed, timeout, timezone and schedules from the zone file that it was made from");
    size_t axis = importer->up;
    const struct value *stated = import_member(importer->settings, "up");
    field_keyword(stated ? stated : up, FIELD_KEYS("up", axes), &axis, importer->problems);
    importer->up = (enum up)axis;
}

static void geojson_read(struct importer *importer, struct text source)
{
    struct value root;
    if (!importer_json(importer, source, VALUE_MAP, &root))
        return;
    struct properties properties = {.importer = importer, .unused.key_of = map_string_key};
    const struct value *features = import_member(&root, "features");
    if (!features && !import_member(&root, "type") && !import_member(&root, "geometry"))
        problems_error(importer->problems, root.place,
                       "the top level is not GeoJSON, for it has no \"type\": put the shapes in a "
                       "FeatureCollection");
    else if (!features)
        read_feature(&properties, &root);
    else if (check_list(importer, features, "features"))
        for (size_t i = 0; i < features->count; i++)
            read_feature(&properties, &features->items[i]);
    read_settings(importer, &root, properties.up);
    map_free(&properties.unused);
}

static bool geojson_recognise(struct text source)
{
    return import_first_byte(source) == '{' &&
           (import_mentions(source, "\"Feature") || import_mentions(source, "\"coordinates\""));
}

const struct import_format geojson_format = {"geojson", UP_Y, geojson_recognise, geojson_read};
