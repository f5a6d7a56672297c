#include "lib/import/fivem_shapes.h"

#include <math.h>
#include <stdlib.h>

/* The order of a box's `scale` and `offset`. Forward is +y before turning. */
enum box_side { FORWARD, BACK, LEFT, RIGHT, TOP, BOTTOM, SIDE_COUNT };

static bool skip(struct fivem_zone *zone, struct lua_value value, const char *what)
{
    char reason[200];
    if (value.type == LUA_UNKNOWN)
        snprintf(reason, sizeof reason,
                 "its %s is computed from the game, from another file or in a way that import "
                 "does not follow: name that file before this one, or write the numbers out",
                 what);
    else
        snprintf(reason, sizeof reason, "its %s is %s", what,
                 value.type == LUA_NIL ? "missing" : "of the wrong type or out of range");
    zone->candidate->skipped = arena_copy(zone->importer->arena, text_of(reason)).data;
    return false;
}

static bool read_number(struct fivem_zone *zone, struct lua_value value, const char *what,
                        double *number)
{
    *number = lua_to_number(value);
    return fabs(*number) <= COORDINATE_MAX / 1e3 || skip(zone, value, what);
}

static bool read_option(struct fivem_zone *zone, const char *key, double *number)
{
    if (zone->options.type != LUA_TABLE && zone->options.type != LUA_NIL)
        return skip(zone, zone->options, "table of options");
    struct lua_value value = lua_member(zone->options, key);
    return lua_is_false(value) || read_number(zone, value, key, number);
}

static bool read_angle(struct fivem_zone *zone, const char *what, double *degrees)
{
    return lua_is_false(zone->angle) || read_number(zone, zone->angle, what, degrees);
}

static bool read_heights(struct fivem_zone *zone)
{
    return read_option(zone, "minZ", &zone->candidate->height_min) &&
           read_option(zone, "maxZ", &zone->candidate->height_max);
}

struct lua_value fivem_axis(struct lua_value point, unsigned axis)
{
    static const char *const names[] = {"x", "y", "z", "w"};
    struct lua_value named = lua_member(point, names[axis]);
    return named.type == LUA_NIL ? lua_item(point, axis + 1) : named;
}

unsigned fivem_axis_count(struct lua_value value)
{
    unsigned count = value.type == LUA_VECTOR ? value.axis_count : 0;
    while (value.type == LUA_TABLE && count < 4 && fivem_axis(value, count).type == LUA_NUMBER)
        count++;
    return count >= 2 && lua_length(value) <= 4 ? count : 0;
}

static bool read_axes(struct fivem_zone *zone, struct lua_value point, const char *what,
                      unsigned count, double *axes)
{
    if (point.type != LUA_VECTOR && point.type != LUA_TABLE)
        return skip(zone, point, what);
    for (unsigned i = 0; i < count; i++)
        if (!read_number(zone, fivem_axis(point, i), what, &axes[i]))
            return false;
    if (!zone->is_anchored)
        zone->anchor = (struct point){import_round(axes[0]), import_round(axes[1])};
    zone->is_anchored = true;
    return true;
}

static bool read_points(struct fivem_zone *zone)
{
    if (zone->place.type != LUA_TABLE)
        return skip(zone, zone->place, "list of points");
    if (zone->place.table->is_partial)
        return skip(zone, LUA_UNKNOWN_VALUE, "list of points");
    size_t count = lua_length(zone->place);
    importer_new_rings(zone->importer, zone->candidate, 1);
    struct point *points = importer_new_points(zone->importer, zone->candidate->rings, count);
    for (size_t i = 0; i < count; i++) {
        double axes[2];
        if (!read_axes(zone, lua_item(zone->place, i + 1), "list of points", 2, axes))
            return false;
        points[i] = (struct point){axes[0], axes[1]};
    }
    return true;
}

void fivem_polygon(struct fivem_zone *zone)
{
    if (read_points(zone))
        read_heights(zone);
}

/* Three numbers stand for three pairs of opposite sides. */
static bool read_sides(struct fivem_zone *zone, const char *key, double sides[SIDE_COUNT])
{
    struct lua_value list = lua_member(zone->options, key);
    if (list.type == LUA_NIL)
        return true;
    if (list.type != LUA_TABLE && list.type != LUA_VECTOR)
        return skip(zone, list, key);
    bool is_paired = list.type == LUA_VECTOR || lua_length(list) == 3;
    for (size_t i = 0; i < SIDE_COUNT; i++)
        if (!read_number(zone, lua_item(list, 1 + (is_paired ? i / 2 : i)), key, &sides[i]))
            return false;
    return true;
}

static void stretch_heights(struct candidate *candidate, const double *scale, const double *offset)
{
    double half = (candidate->height_max - candidate->height_min) / 2;
    if (!isfinite(half))
        half = 0;
    double down = half * (scale[BOTTOM] - 1) + offset[BOTTOM];
    double up = half * (scale[TOP] - 1) + offset[TOP];
    if (down != 0 || up != 0) {
        candidate->height_min = import_round(candidate->height_min - down);
        candidate->height_max = import_round(candidate->height_max + up);
    }
}

/* Both libraries turn counter-clockwise. */
static double clockwise(double degrees)
{
    return import_round(fmod(360 - fmod(degrees, 360), 360));
}

void fivem_box(struct fivem_zone *zone)
{
    double center[2], length, width, heading = 0;
    double scale[SIDE_COUNT] = {1, 1, 1, 1, 1, 1}, offset[SIDE_COUNT] = {0};
    if (!read_axes(zone, zone->place, "centre", 2, center) ||
        !read_number(zone, zone->size[0], "length", &length) ||
        !read_number(zone, zone->size[1], "width", &width) ||
        !read_angle(zone, "heading", &heading) || !read_heights(zone) ||
        !read_sides(zone, "scale", scale) || !read_sides(zone, "offset", offset))
        return;
    double reach[TOP];
    for (enum box_side side = 0; side < TOP; side++)
        reach[side] = (side <= BACK ? length : width) / 2 * scale[side] + offset[side];

    /* It turns about the given centre even if the sides are uneven. */
    double angle = clockwise(heading);
    struct point shift = {(reach[RIGHT] - reach[LEFT]) / 2, (reach[FORWARD] - reach[BACK]) / 2};
    struct point size = {import_round(reach[LEFT] + reach[RIGHT]),
                         import_round(reach[FORWARD] + reach[BACK])};
    zone->candidate->shape =
        (struct shape){ZONE_RECTANGLE, import_turn(zone->anchor, shift, angle), size, angle};
    stretch_heights(zone->candidate, scale, offset);
}

void fivem_circle(struct fivem_zone *zone)
{
    struct lua_value use_z = lua_member(zone->options, "useZ");
    double center[3], radius, unused;
    if (!read_axes(zone, zone->place, "centre", lua_is_false(use_z) ? 2 : 3, center) ||
        !read_number(zone, zone->size[0], "radius", &radius))
        return;
    if (use_z.type == LUA_UNKNOWN)
        read_number(zone, use_z, "useZ", &unused);
    else if (zone->options.type != LUA_TABLE && zone->options.type != LUA_NIL)
        skip(zone, zone->options, "table of options");
    else if (lua_is_false(use_z))
        zone->candidate->shape = (struct shape){ZONE_CIRCLE, zone->anchor, {radius, radius}, 0};
    else
        import_set_sphere(zone->candidate, zone->anchor, center[2], radius);
}

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* ox_lib flattens a polygon to the commonest height of its points, or to the mean of several that
 * are as common. If all are, it takes any one, so the range is given. */
static void find_plane(double *heights, size_t count, double *low, double *high)
{
    qsort(heights, count, sizeof *heights, compare_numbers);
    size_t most = 0, tied = 0;
    double sum = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && heights[end] == heights[start])
            end++;
        if (end - start > most) {
            most = end - start;
            sum = 0;
            tied = 0;
        }
        if (end - start == most) {
            sum += heights[start];
            tied++;
        }
    }
    *low = most * tied == count ? heights[0] : sum / (double)tied;
    *high = most * tied == count ? heights[count - 1] : *low;
}

void fivem_ox_poly(struct fivem_zone *zone)
{
    double thickness = 4, low, high;
    size_t count = lua_length(zone->place);
    if (!read_points(zone) || !read_option(zone, "thickness", &thickness) || count == 0)
        return;
    double *heights = arena_take(zone->importer->arena, count, sizeof *heights);
    for (size_t i = 0; i < count; i++)
        if (!read_number(zone, fivem_axis(lua_item(zone->place, i + 1), 2), "points' height",
                         &heights[i]))
            return;
    find_plane(heights, count, &low, &high);
    zone->candidate->height_min = import_round(low - thickness / 2);
    zone->candidate->height_max = import_round(high + thickness / 2);
    if (low != high)
        zone->candidate->warning =
            "its points differ in height, so it is as high as all of them need";
}

void fivem_ox_box(struct fivem_zone *zone)
{
    double center[3], size[3] = {4, 4, 4}, rotation = 0;
    if (!read_axes(zone, zone->place, "centre", 3, center) ||
        (!lua_is_false(zone->size[0]) && !read_axes(zone, zone->size[0], "size", 3, size)) ||
        !read_angle(zone, "rotation", &rotation))
        return;
    zone->candidate->shape = (struct shape){
        ZONE_RECTANGLE, zone->anchor, {fabs(size[0]), fabs(size[1])}, clockwise(rotation)};
    zone->candidate->height_min = import_round(center[2] - fabs(size[2]) / 2);
    zone->candidate->height_max = import_round(center[2] + fabs(size[2]) / 2);
}

void fivem_ox_sphere(struct fivem_zone *zone)
{
    double center[3], radius = 2;
    if (read_axes(zone, zone->place, "centre", 3, center) && read_option(zone, "radius", &radius))
        import_set_sphere(zone->candidate, zone->anchor, center[2], radius);
}

void fivem_ox_point(struct fivem_zone *zone)
{
    double center[3], distance;
    if (read_axes(zone, zone->place, "centre", 3, center) &&
        read_number(zone, zone->size[0], "distance", &distance))
        import_set_sphere(zone->candidate, zone->anchor, center[2], distance);
}
