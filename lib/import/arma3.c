/* The area markers and triggers of an Arma 3 mission.sqm. A position is east, height, north. */
#include <math.h>

#include "lib/import/importer.h"
#include "lib/import/sqm.h"

/* The editor leaves out what has its default value. */
static bool read_optional(struct importer *importer, const struct value *marker, const char *key,
                          double *number)
{
    const struct value *value = import_member(marker, key);
    return !value || importer_number(importer, value, marker->place, key, number);
}

/* `a` and `b` are half-extents, and `angle` is in degrees clockwise. */
struct arma_area {
    double position[3], a, b, angle;
    bool is_ellipse;
};

static bool read_position(struct importer *importer, const struct value *item,
                          struct arma_area *area)
{
    return importer_numbers(importer, import_member(item, "position"), item->place, "position[]", 3,
                            3, area->position);
}

static void set_area(struct candidate *candidate, struct arma_area area)
{
    struct point center = {area.position[0], area.position[2]}, half = {fabs(area.a), fabs(area.b)};
    if (!area.is_ellipse)
        candidate->shape =
            (struct shape){ZONE_RECTANGLE, center, {2 * half.x, 2 * half.y}, area.angle};
    else if (half.x == half.y)
        candidate->shape = (struct shape){ZONE_CIRCLE, center, half, 0};
    else
        candidate->shape = (struct shape){ZONE_ELLIPSE, center, half, area.angle};
    if (area.is_ellipse && area.a < 0 && area.b < 0)
        candidate->warning = "the hexagon that negative sizes make became its ellipse";
}

static void read_area(struct importer *importer, const struct value *marker, bool is_ellipse,
                      struct candidate *candidate)
{
    struct arma_area area = {.a = 1, .b = 1, .is_ellipse = is_ellipse};
    if (read_position(importer, marker, &area) && read_optional(importer, marker, "a", &area.a) &&
        read_optional(importer, marker, "b", &area.b) &&
        read_optional(importer, marker, "angle", &area.angle))
        set_area(candidate, area);
}

/* Eden keeps a trigger's sizes in its Attributes, and its angle in radians. The older editor has
 * other names, degrees, and a size of 50 where none is written. */
static void read_trigger(struct importer *importer, const struct value *trigger, bool is_eden)
{
    const struct value *body = is_eden ? import_member(trigger, "Attributes") : trigger;
    struct candidate *candidate =
        importer_add(importer, trigger->place, "trigger", value_text(import_member(body, "name")));
    if (value_text(import_member(body, "text")).size)
        candidate->fields[ZONE_NAME] = import_member(body, "text");
    struct arma_area area = {.a = is_eden ? 0 : 50, .b = is_eden ? 0 : 50};
    double is_rectangle = 0, half_height = 0;
    if (!read_optional(importer, body, is_eden ? "sizeA" : "a", &area.a) ||
        !read_optional(importer, body, is_eden ? "sizeB" : "b", &area.b) ||
        !read_optional(importer, body, is_eden ? "sizeC" : "c", &half_height) ||
        !read_optional(importer, body, is_eden ? "isRectangle" : "rectangular", &is_rectangle) ||
        !read_optional(importer, trigger, "angle", &area.angle))
        return;
    if (area.a == 0 || area.b == 0) {
        candidate->skipped = "the trigger has no area";
        return;
    }
    if (!read_position(importer, trigger, &area))
        return;
    area.is_ellipse = is_rectangle == 0;
    if (is_eden)
        area.angle = round(area.angle * 180 / M_PI * 1e3) / 1e3;
    set_area(candidate, area);
    if (half_height > 0) {
        candidate->height_min = import_round(area.position[1] - half_height);
        candidate->height_max = import_round(area.position[1] + half_height);
    }
}

static void read_marker(struct importer *importer, const struct value *marker)
{
    struct text form = value_text(import_member(marker, "markerType"));
    struct candidate *candidate =
        importer_add(importer, marker->place, "marker", value_text(import_member(marker, "name")));
    const struct value *label = import_member(marker, "text");
    if (value_text(label).size)
        candidate->fields[ZONE_NAME] = label;
    if (text_is_ignoring_case(form, "ELLIPSE") || text_is_ignoring_case(form, "RECTANGLE"))
        read_area(importer, marker, text_is_ignoring_case(form, "ELLIPSE"), candidate);
    else if (!form.data || text_is_ignoring_case(form, "ICON"))
        candidate->skipped = "an icon marker has no area";
    else
        candidate->skipped = "its markerType is neither RECTANGLE nor ELLIPSE";
}

/* The older editor has no dataType, but keeps each kind of item in a class of its own. */
static void read_class(struct importer *importer, const struct value *body, struct text name,
                       struct text parent)
{
    struct text type = value_text(import_member(body, "dataType"));
    if (text_is_ignoring_case(type, "Marker") || text_is_ignoring_case(parent, "Markers") ||
        import_member(body, "markerType")) {
        read_marker(importer, body);
    } else if (text_is_ignoring_case(type, "Trigger") || text_is_ignoring_case(parent, "Sensors")) {
        read_trigger(importer, body, type.size > 0);
    } else if (import_member(body, "areaSize")) {
        importer_add(importer, body->place, "module", value_text(import_member(body, "name")))
            ->skipped = "a module's area is not imported; draw a marker or trigger over it";
    }
    for (size_t i = 0; i < body->count; i++) {
        const struct value *pair = &body->items[2 * i];
        if (pair[1].type == VALUE_MAP)
            read_class(importer, pair + 1, value_text(pair), name);
    }
}

static void arma3_read(struct importer *importer, struct text source)
{
    struct value mission;
    if (sqm_parse(source, importer->arena, &mission, importer->problems))
        read_class(importer, &mission, (struct text){0}, (struct text){0});
}

static bool arma3_recognise(struct text source)
{
    return import_mentions(source, "class Mission") || import_mentions(source, "class Item0") ||
           import_mentions(source, "class EditorData") || import_mentions(source, "markerType=");
}

const struct import_format arma3_format = {"arma3", UP_Z, arma3_recognise, arma3_read};
