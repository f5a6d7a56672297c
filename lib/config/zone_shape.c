#include "lib/config/zone_shape.h"

#include <math.h>

#include "lib/base/buffer.h"
#include "lib/config/field.h"
#include "lib/geom/polygon_valid.h"

/* Each misplaced hole costs another sweep, so only this many are reported for one zone. */
enum { BAD_HOLES_MAX = 8 };

struct shape_reader {
    enum up up;
    struct problems *problems;
    size_t dimensions; /* of the zone's first point */
    bool is_mixed;
};

/* A polygon's rings, and where each of their points was written. */
struct polygon {
    struct ring *rings;
    struct place **places;
    size_t count;
};

static bool read_coordinate(struct shape_reader *reader, const struct value *value, double *number)
{
    if (!field_is_given(value))
        return problems_error(reader->problems, value->place, "a coordinate must be a number");
    return field_number(value, "a coordinate", -COORDINATE_MAX, COORDINATE_MAX, number,
                        reader->problems);
}

static bool read_point(struct shape_reader *reader, const struct value *value, struct point *point)
{
    size_t count = value_length(value);
    if (count != 2 && count != 3)
        return problems_error(reader->problems, value->place,
                              "a point must be two numbers, such as [10, 20], or three%s",
                              count > 3 ? "; is there a decimal comma?" : "");
    double numbers[3] = {0};
    bool ok = true;
    for (size_t i = 0; i < count; i++)
        ok &= read_coordinate(reader, &value->items[i], &numbers[i]);
    *point = (struct point){numbers[0], numbers[count == 3 && reader->up == UP_Y ? 2 : 1]};
    if (!reader->dimensions)
        reader->dimensions = count;
    if (count != reader->dimensions && !reader->is_mixed) {
        reader->is_mixed = true;
        problems_error(reader->problems, value->place,
                       "pairs and triples are mixed: this point has %zu numbers and the first has "
                       "%zu; is there a decimal comma?",
                       count, reader->dimensions);
    }
    return ok && count == reader->dimensions;
}

static bool repeats(struct point a, struct point b)
{
    return a.x == b.x && a.y == b.y;
}

static bool read_ring(struct shape_reader *reader, const struct value *list, struct arena *arena,
                      struct polygon *polygon)
{
    const char *label = polygon->count ? "a hole" : "the polygon";
    struct ring *ring = &polygon->rings[polygon->count];
    struct place *places = arena_take(arena, value_length(list), sizeof *places);
    *ring = (struct ring){arena_take(arena, value_length(list), sizeof(struct point)), 0};
    polygon->places[polygon->count++] = places;
    if (list->type != VALUE_LIST || (list->count && list->items[0].type != VALUE_LIST))
        return problems_error(reader->problems, list->place,
                              "%s must be a list of points, such as [[0, 0], [9, 0], [0, 9]]",
                              label);
    bool ok = true;
    for (size_t i = 0; i < list->count; i++) {
        struct point point = {0};
        ok &= read_point(reader, &list->items[i], &point);
        if (ring->count && repeats(point, ring->points[ring->count - 1]))
            continue;
        places[ring->count] = list->items[i].place;
        ring->points[ring->count++] = point;
    }
    if (ring->count > 1 && repeats(ring->points[0], ring->points[ring->count - 1]))
        ring->count--;
    if (!ok || polygon_valid_has_area(*ring))
        return ok;
    return problems_error(reader->problems, list->place, "%s has no area: %s%s", label,
                          ring->count < 3 ? "it needs at least 3 different points"
                                          : "its points lie on one line",
                          reader->dimensions == 3 ? "; is `up` the game's vertical axis?" : "");
}

/* Keeps the rings before the first that is in error, so that they can still be checked. */
static bool read_polygon(const struct zone_fields *given, struct shape_reader *reader,
                         struct arena *arena, struct polygon *polygon)
{
    const struct value *outer = given->fields[ZONE_POLYGON], *holes = given->fields[ZONE_HOLES];
    size_t count = 1 + value_length(holes), sound = 0, points = 0;
    *polygon = (struct polygon){arena_take(arena, count, sizeof *polygon->rings),
                                arena_take(arena, count, sizeof *polygon->places), 0};
    for (size_t i = 0; i < count; i++) {
        if (read_ring(reader, i ? &holes->items[i - 1] : outer, arena, polygon) && sound == i)
            sound++;
        points += polygon->rings[i].count;
    }
    polygon->count = points > ZONE_POINTS_MAX ? 0 : sound;
    if (points > ZONE_POINTS_MAX)
        problems_error(reader->problems, outer->place, "%zu points are over the limit of %d",
                       points, ZONE_POINTS_MAX);
    if (field_is_given(holes) && holes->type != VALUE_LIST && !field_is_empty(holes))
        return problems_error(reader->problems, holes->place, "holes must be a list of outlines");
    return polygon->count == count;
}

struct ring *zone_shape_rings(const struct zone_fields *given, enum up up, struct arena *arena,
                              size_t *count, struct problems *problems)
{
    struct shape_reader reader = {.up = up, .problems = problems};
    struct polygon polygon = {0};
    bool ok = field_is_given(given->fields[ZONE_POLYGON])
                  ? read_polygon(given, &reader, arena, &polygon)
                  : problems_error(problems, given->place, "it is not a polygon");
    *count = ok ? polygon.count : 0;
    return ok ? polygon.rings : NULL;
}

/* So that the advice can be pasted into a shell, whatever the id. */
static void append_shell_word(struct buffer *out, struct text word)
{
    bool is_safe = true;
    for (size_t i = 0; i < word.size; i++) {
        char c = word.data[i];
        is_safe &= (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || strchr("0123456789_-./", c);
    }
    buffer_format(out, is_safe ? " " : " '");
    for (size_t i = 0; i < word.size; i++)
        buffer_append_text(out,
                           word.data[i] == '\'' ? TEXT("'\\''") : (struct text){word.data + i, 1});
    if (!is_safe)
        buffer_format(out, "'");
}

static void report_crossing(const struct polygon *polygon, size_t ring,
                            struct polygon_error polygon_error, struct problems *problems)
{
    struct buffer cause = {0};
    if (ring)
        buffer_format(&cause, "hole %zu", ring);
    else
        buffer_format(&cause, "the outline");
    buffer_format(&cause, " crosses itself at (%.10g, %.10g)", polygon_error.where.x,
                  polygon_error.where.y);
    if (problems->file && problems->zone.data) {
        buffer_format(&cause, "; to mend it, run `picket shape repair");
        append_shell_word(&cause, text_of(problems->file));
        append_shell_word(&cause, problems->zone);
        buffer_format(&cause, "`");
    }
    problems_error(problems, polygon->places[ring][polygon_error.edge], "%s",
                   buffer_string(&cause));
    buffer_free(&cause);
}

/* Checks each ring alone, then the sound ones together, setting aside each hole that is blamed. */
static void report_flaws(const struct polygon *polygon, struct arena *arena,
                         struct problems *problems)
{
    struct ring *sound = arena_take(arena, polygon->count, sizeof *sound);
    size_t *numbers = arena_take(arena, polygon->count, sizeof *numbers);
    size_t count = 0;
    struct polygon_error polygon_error;
    for (size_t i = 0; i < polygon->count; i++) {
        if (polygon_valid_check(&polygon->rings[i], 1, &polygon_error)) {
            sound[count] = polygon->rings[i];
            numbers[count++] = i;
        } else {
            report_crossing(polygon, i, polygon_error, problems);
        }
    }
    for (size_t i = 0; i < BAD_HOLES_MAX && count > 1 && numbers[0] == 0; i++) {
        if (polygon_valid_check(sound, count, &polygon_error))
            break;
        struct place place = polygon->places[numbers[polygon_error.ring]][polygon_error.edge];
        if (polygon_error.other_ring)
            problems_error(problems, place, "hole %zu overlaps hole %zu at (%.10g, %.10g)",
                           numbers[polygon_error.ring], numbers[polygon_error.other_ring],
                           polygon_error.where.x, polygon_error.where.y);
        else
            problems_error(
                problems, place, "hole %zu leaves the outline, or runs along it, at (%.10g, %.10g)",
                numbers[polygon_error.ring], polygon_error.where.x, polygon_error.where.y);
        count--;
        sound[polygon_error.ring] = sound[count];
        numbers[polygon_error.ring] = numbers[count];
    }
}

static struct outline *build_polygon(const struct zone_fields *given, struct shape_reader *reader)
{
    struct arena arena = {0};
    struct polygon polygon;
    struct polygon_error polygon_error;
    bool ok = read_polygon(given, reader, &arena, &polygon);
    if (polygon.count && !polygon_valid_check(polygon.rings, polygon.count, &polygon_error)) {
        size_t errors = reader->problems->errors;
        report_flaws(&polygon, &arena, reader->problems);
        /* With coordinates so small that their products underflow, the separate and joint checks
         * can disagree. */
        if (reader->problems->errors == errors)
            report_crossing(&polygon, polygon_error.ring, polygon_error, reader->problems);
        ok = false;
    }
    struct outline *outline = ok ? outline_new_polygon(polygon.rings, polygon.count) : NULL;
    arena_free(&arena);
    return outline;
}

static bool read_extent(const struct value *value, const char *label, struct point center,
                        double *extent, struct problems *problems)
{
    if (!field_number(value, label, 0, 2 * COORDINATE_MAX, extent, problems))
        return false;
    /* Anything smaller is lost in rounding when it is added to the centre. */
    return *extent > 1e-14 * (1 + fabs(center.x) + fabs(center.y)) ||
           problems_error(problems, value->place, "the shape has no area: %s must be above 0",
                          label);
}

static bool read_size(const struct value *value, const char *label, struct shape *shape,
                      struct problems *problems)
{
    if (shape->form == ZONE_CIRCLE) {
        bool ok = read_extent(value, label, shape->center, &shape->size.x, problems);
        shape->size.y = shape->size.x;
        return ok;
    }
    if (value_length(value) != 2)
        return problems_error(problems, value->place, "%s must be two numbers, such as [40, 10]",
                              label);
    bool ok = read_extent(&value->items[0], label, shape->center, &shape->size.x, problems);
    return read_extent(&value->items[1], label, shape->center, &shape->size.y, problems) && ok;
}

/* A circle, rectangle or ellipse. */
static struct outline *build_figure(const struct value *map, struct shape_reader *reader,
                                    struct shape *shape)
{
    enum { CENTER, SIZE, ANGLE };
    const char *names[] = {"center", zone_size_name(shape->form), "angle"};
    struct field_keys keys = {.label = zone_field_name(shape->form),
                              .names = names,
                              .count = shape->form == ZONE_CIRCLE ? 2 : 3};
    const struct value *fields[3] = {0};
    struct problems *problems = reader->problems;
    bool ok = fields_extract(map, &keys, fields, problems);
    if (!ok && map->type != VALUE_MAP)
        return NULL;
    for (size_t i = CENTER; i <= SIZE; i++) {
        if (!field_is_given(fields[i]))
            ok = problems_error(problems, map->place, "the %s has no %s", keys.label, names[i]);
        else if (i == CENTER)
            ok &= read_point(reader, fields[i], &shape->center);
        else
            ok &= read_size(fields[i], names[i], shape, problems);
    }
    ok &= field_number(fields[ANGLE], "angle", -FIELD_AMOUNT_MAX, FIELD_AMOUNT_MAX, &shape->angle,
                       problems);
    if (!ok)
        return NULL;
    if (shape->form == ZONE_CIRCLE)
        return outline_new_circle(shape->center, shape->size.x);
    return shape->form == ZONE_RECTANGLE
               ? outline_new_rectangle(shape->center, shape->size, shape->angle)
               : outline_new_ellipse(shape->center, shape->size, shape->angle);
}

struct outline *zone_shape_build(const struct zone_fields *given, enum up up, struct shape *shape,
                                 struct problems *problems)
{
    size_t errors = problems->errors;
    *shape = (struct shape){.form = ZONE_FIELD_COUNT};
    for (enum zone_field form = ZONE_POLYGON; form <= ZONE_ELLIPSE; form++) {
        if (!field_is_given(given->fields[form]))
            continue;
        if (shape->form == ZONE_FIELD_COUNT)
            shape->form = form;
        else
            problems_error(problems, given->fields[form]->place,
                           "a zone has exactly one shape, but this has both %s and %s",
                           zone_field_name(shape->form), zone_field_name(form));
    }
    if (shape->form == ZONE_FIELD_COUNT) {
        problems_error(problems, given->place,
                       "no shape: give it a polygon, circle, rectangle or ellipse");
        return NULL;
    }
    const struct value *holes = given->fields[ZONE_HOLES];
    if (shape->form != ZONE_POLYGON && field_is_given(holes) && !field_is_empty(holes))
        problems_error(problems, holes->place, "only a polygon can have holes");

    struct shape_reader reader = {.up = up, .problems = problems};
    struct outline *outline = shape->form == ZONE_POLYGON
                                  ? build_polygon(given, &reader)
                                  : build_figure(given->fields[shape->form], &reader, shape);
    if (problems->errors == errors)
        return outline;
    outline_free(outline);
    return NULL;
}
