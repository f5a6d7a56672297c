/* The zones that a FiveM script, or PolyZone's editor, creates. */
#include <math.h>
#include <stdlib.h>

#include "lib/formats/exchange/importer.h"
#include "lib/formats/exchange/lua.h"

/* The order of a box's `scale` and `offset`. Forward is +y before turning. */
enum side { FORWARD, BACK, LEFT, RIGHT, TOP, BOTTOM, SIDE_COUNT };

struct call {
    struct importer *importer;
    struct find *find;
    const struct value *arguments, *options;
};

static bool read_option(const struct call *call, const char *key, double *number)
{
    const struct value *value = value_find(call->options, key);
    return !value_is_given(value) ||
           importer_number(call->importer, value, value->place, key, number);
}

static bool read_heights(const struct call *call)
{
    return read_option(call, "minZ", &call->find->height_min) &&
           read_option(call, "maxZ", &call->find->height_max);
}

static bool read_point(const struct call *call, const struct value *value, struct point *point)
{
    double axes[2];
    if (value->type == VALUE_MAP)
        return importer_number(call->importer, value_find(value, "x"), value->place, "x",
                               &point->x) &&
               importer_number(call->importer, value_find(value, "y"), value->place, "y",
                               &point->y);
    if (!importer_numbers(call->importer, value, value->place, "a point", 2, 4, axes))
        return false;
    *point = (struct point){axes[0], axes[1]};
    return true;
}

static bool read_argument(const struct call *call, size_t index, const char *what, double *number)
{
    return importer_number(call->importer, &call->arguments[index], call->find->place, what,
                           number);
}

static void read_polygon(const struct call *call)
{
    const struct value *list = &call->arguments[0];
    if (list->type != VALUE_LIST)
        problems_error(call->importer->problems, list->place, "expected a table of points");
    importer_new_rings(call->importer, call->find, 1);
    struct point *points =
        importer_new_points(call->importer, call->find->rings, value_length(list));
    for (size_t i = 0; i < value_length(list); i++)
        if (!read_point(call, &list->items[i], &points[i]))
            return;
    read_heights(call);
}

/* Three numbers stand for three pairs of opposite sides. */
static bool read_sides(const struct call *call, const char *key, double sides[SIDE_COUNT])
{
    const struct value *list = value_find(call->options, key);
    size_t count = value_length(list) == 3 ? 3 : SIDE_COUNT;
    if (!value_is_given(list))
        return true;
    if (!importer_numbers(call->importer, list, list->place, key, count, count, sides))
        return false;
    for (size_t i = SIDE_COUNT; count == 3 && i-- > 0;)
        sides[i] = sides[i / 2];
    return true;
}

static void stretch_heights(struct find *find, const double *scale, const double *offset)
{
    double half = (find->height_max - find->height_min) / 2;
    if (!isfinite(half))
        half = 0;
    double down = half * (scale[BOTTOM] - 1) + offset[BOTTOM];
    double up = half * (scale[TOP] - 1) + offset[TOP];
    if (down != 0 || up != 0) {
        find->height_min = import_round(find->height_min - down);
        find->height_max = import_round(find->height_max + up);
    }
}

static void read_box(const struct call *call)
{
    struct point center;
    double length, width, heading = 0;
    double scale[SIDE_COUNT] = {1, 1, 1, 1, 1, 1}, offset[SIDE_COUNT] = {0};
    if (!read_point(call, &call->arguments[0], &center) ||
        !read_argument(call, 1, "length", &length) || !read_argument(call, 2, "width", &width) ||
        !read_option(call, "heading", &heading) || !read_heights(call) ||
        !read_sides(call, "scale", scale) || !read_sides(call, "offset", offset))
        return;
    double reach[TOP];
    for (enum side side = 0; side < TOP; side++)
        reach[side] = (side <= BACK ? length : width) / 2 * scale[side] + offset[side];

    /* A heading turns counter-clockwise, about the given centre even if the sides are uneven. */
    double angle = import_round(fmod(360 - fmod(heading, 360), 360));
    struct point shift = {(reach[RIGHT] - reach[LEFT]) / 2, (reach[FORWARD] - reach[BACK]) / 2};
    struct point size = {import_round(reach[LEFT] + reach[RIGHT]),
                         import_round(reach[FORWARD] + reach[BACK])};
    call->find->shape =
        (struct shape){ZONE_RECTANGLE, import_turn(center, shift, angle), size, angle};
    stretch_heights(call->find, scale, offset);
}

static void read_circle(const struct call *call)
{
    const struct value *place = &call->arguments[0];
    struct point center;
    double radius, axes[3];
    if (!read_point(call, place, &center) || !read_argument(call, 1, "radius", &radius))
        return;
    call->find->shape = (struct shape){ZONE_CIRCLE, center, {radius, radius}, 0};
    if (value_is_true(value_find(call->options, "useZ")) &&
        importer_numbers(call->importer, place, place->place, "the centre of a sphere", 3, 4,
                         axes)) {
        call->find->height_min = import_round(axes[2] - radius);
        call->find->height_max = import_round(axes[2] + radius);
        call->find->caveat = "the sphere that useZ makes became the cylinder around it";
    }
}

static const struct maker {
    const char *name, *sort;
    size_t argument_count; /* before the options */
    void (*read)(const struct call *call);
    const char *usage;
} makers[] = {
    {"PolyZone", "polygon", 1, read_polygon, "points, options"},
    {"BoxZone", "box", 3, read_box, "center, length, width, options"},
    {"CircleZone", "circle", 2, read_circle, "center, radius, options"},
    {"EntityZone", "entity", 1, NULL, "entity, options"},
};

static bool is_computed(const struct value *value)
{
    size_t items = value_is(value, VALUE_MAP) ? 2 * (size_t)value->count : value_length(value);
    for (size_t i = 0; i < items; i++)
        if (is_computed(&value->items[i]))
            return true;
    return value_is(value, LUA_COMPUTED);
}

static bool shape_is_computed(const struct call *call, size_t argument_count)
{
    static const char *const keys[] = {"heading", "minZ", "maxZ", "scale", "offset", "useZ"};
    bool computed = value_is(call->options, LUA_COMPUTED);
    for (size_t i = 0; i < argument_count; i++)
        computed = computed || is_computed(&call->arguments[i]);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        computed = computed || is_computed(value_find(call->options, keys[i]));
    return computed;
}

static void read_call(struct importer *importer, const struct maker *maker,
                      const struct value *arguments)
{
    size_t count = maker->argument_count;
    struct call call = {.importer = importer, .arguments = arguments->items};
    if (arguments->count > count)
        call.options = &arguments->items[count];
    call.find = importer_add(importer, arguments->place, maker->sort,
                             value_name(value_find(call.options, "name"), importer->arena));
    if (!maker->read)
        call.find->skipped = "it follows an entity, and has no fixed place";
    else if (shape_is_computed(&call, arguments->count < count ? arguments->count : count))
        call.find->skipped = "its shape is computed by the script; write its numbers out";
    else if (arguments->count < count || arguments->count > count + 1 ||
             value_is(call.options, VALUE_REAL))
        problems_error(importer->problems, arguments->place, "expected %s:Create(%s)", maker->name,
                       maker->usage);
    else
        maker->read(&call);
}

static void polyzone_read(struct importer *importer, struct text source)
{
    struct scanner scanner = {
        .rest = source, .place = {1, 1}, .arena = importer->arena, .problems = importer->problems};
    struct text name;
    struct place place;
    while (lua_find_constructor(&scanner, &name, &place)) {
        for (size_t i = 0; i < COUNT_OF(makers); i++) {
            if (!text_is(name, makers[i].name))
                continue;
            struct value arguments = lua_read_arguments(&scanner, place);
            if (!scanner.failed)
                read_call(importer, &makers[i], &arguments);
        }
    }
    free(scanner.stack.items);
}

static bool polyzone_recognise(struct text source)
{
    return import_mentions(source, "Zone:Create") || import_mentions(source, "Zone:new");
}

const struct import_format polyzone_format = {"polyzone", UP_Z, polyzone_recognise, polyzone_read};
