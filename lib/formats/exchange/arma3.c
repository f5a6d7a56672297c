/* The area markers of an Arma 3 mission.sqm. A position is east, height, north. */
#include <math.h>

#include "lib/formats/exchange/importer.h"
#include "lib/formats/exchange/sqm.h"

/* The editor leaves out what has its default value. */
static bool read_optional(struct importer *importer, const struct value *marker, const char *key,
                          double *number)
{
    const struct value *value = import_member(marker, key);
    return !value || importer_number(importer, value, marker->place, key, number);
}

static void read_area(struct importer *importer, const struct value *marker, bool is_ellipse,
                      struct find *find)
{
    double position[3], a = 1, b = 1, angle = 0;
    if (!importer_numbers(importer, import_member(marker, "position"), marker->place, "position[]",
                          3, 3, position) ||
        !read_optional(importer, marker, "a", &a) || !read_optional(importer, marker, "b", &b) ||
        !read_optional(importer, marker, "angle", &angle))
        return;
    struct point center = {position[0], position[2]}, half = {fabs(a), fabs(b)};
    if (!is_ellipse)
        find->shape = (struct shape){ZONE_RECTANGLE, center, {2 * half.x, 2 * half.y}, angle};
    else if (half.x == half.y)
        find->shape = (struct shape){ZONE_CIRCLE, center, half, 0};
    else
        find->shape = (struct shape){ZONE_ELLIPSE, center, half, angle};
    if (is_ellipse && a < 0 && b < 0)
        find->caveat = "the hexagon that negative sizes make became its ellipse";
}

static void read_marker(struct importer *importer, const struct value *marker)
{
    struct text form = value_text(import_member(marker, "markerType"));
    struct find *find =
        importer_add(importer, marker->place, "marker", value_text(import_member(marker, "name")));
    const struct value *label = import_member(marker, "text");
    if (value_text(label).size)
        find->fields[ZONE_NAME] = label;
    if (spelling_is(form, "ELLIPSE") || spelling_is(form, "RECTANGLE"))
        read_area(importer, marker, spelling_is(form, "ELLIPSE"), find);
    else if (!form.data || spelling_is(form, "ICON"))
        find->skipped = "an icon marker has no area";
    else
        find->skipped = "its markerType is neither RECTANGLE nor ELLIPSE";
}

/* The older editor has no dataType, but keeps each sort of item in a class of its own. */
static void read_class(struct importer *importer, const struct value *body, struct text name,
                       struct text parent)
{
    struct text type = value_text(import_member(body, "dataType"));
    if (spelling_is(type, "Marker") || spelling_is(parent, "Markers") ||
        import_member(body, "markerType")) {
        read_marker(importer, body);
    } else if (spelling_is(type, "Trigger") || spelling_is(parent, "Sensors")) {
        const struct value *attributes = import_member(body, "Attributes");
        struct text id = value_text(import_member(attributes ? attributes : body, "name"));
        importer_add(importer, body->place, "trigger", id)->skipped =
            "triggers are not imported; draw an area marker over it";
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
