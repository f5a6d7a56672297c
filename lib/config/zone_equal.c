/* Comparing zones by what they mean rather than by how they were written. */
#include "lib/config/zone.h"

static bool points_equal(struct point a, struct point b)
{
    return a.x == b.x && a.y == b.y;
}

/* Whether `a` is `b` read from `start` in steps of `stride`. */
static bool follows(struct ring a, struct ring b, size_t start, size_t stride)
{
    for (size_t i = 0, j = start; i < a.count; i++, j = (j + stride) % b.count)
        if (!points_equal(a.points[i], b.points[j]))
            return false;
    return true;
}

/* A valid ring has no point twice, so there is one place to start. */
static bool rings_equal(struct ring a, struct ring b)
{
    for (size_t start = 0; a.count == b.count && start < b.count; start++)
        if (points_equal(a.points[0], b.points[start]))
            return follows(a, b, start, 1) || follows(a, b, start, b.count - 1);
    return false;
}

/* The shape without its holes. */
static bool outer_edges_equal(const struct zone *a, const struct zone *b)
{
    if (a->shape.form != b->shape.form)
        return false;
    if (a->shape.form != ZONE_POLYGON)
        return points_equal(a->shape.center, b->shape.center) &&
               points_equal(a->shape.size, b->shape.size) && a->shape.angle == b->shape.angle;
    size_t count = 0;
    return a->outline == b->outline ||
           rings_equal(outline_rings(a->outline, &count)[0], outline_rings(b->outline, &count)[0]);
}

static bool holes_equal(const struct zone *a, const struct zone *b)
{
    size_t count = 0, other_count = 0;
    const struct ring *rings = outline_rings(a->outline, &count);
    const struct ring *others = outline_rings(b->outline, &other_count);
    bool equal = count == other_count || (count <= 1 && other_count <= 1);
    for (size_t i = 1; equal && rings != others && i < count; i++)
        equal = rings_equal(rings[i], others[i]);
    return equal;
}

bool zone_shape_equal(const struct zone *a, const struct zone *b)
{
    return outer_edges_equal(a, b) && holes_equal(a, b);
}

static bool captures_equal(const struct capture *a, const struct capture *b)
{
    if (!a || !b)
        return a == b;
    return a->seconds == b->seconds && a->min == b->min && a->lasting == b->lasting &&
           name_set_equal(&a->by, &b->by) && name_set_equal(&a->kinds, &b->kinds);
}

static struct text meta_key(const void *pair)
{
    return text_of(((const struct meta_pair *)pair)->key);
}

static bool metas_equal(const struct zone *a, const struct zone *b)
{
    struct map pairs = {.key_of = meta_key};
    for (size_t i = 0; i < b->meta_count; i++)
        map_add(&pairs, &b->meta[i]);
    bool equal = a->meta_count == b->meta_count;
    for (size_t i = 0; equal && i < a->meta_count; i++) {
        const struct meta_pair *other = map_find(&pairs, meta_key(&a->meta[i]));
        equal = other && strcmp(other->value, a->meta[i].value) == 0;
    }
    map_free(&pairs);
    return equal;
}

static bool strings_equal(const char *a, const char *b)
{
    return text_is(text_of(a), b);
}

bool zone_field_equal(const struct zone *a, const struct zone *b, enum zone_field field)
{
    switch (field) {
    case ZONE_ID:
        return strings_equal(a->id, b->id);
    case ZONE_NAME:
        return strings_equal(a->name, b->name);
    case ZONE_OWNER:
        return strings_equal(a->owner, b->owner);
    case ZONE_POLYGON:
    case ZONE_CIRCLE:
    case ZONE_RECTANGLE:
    case ZONE_ELLIPSE:
        return (a->shape.form != field && b->shape.form != field) || outer_edges_equal(a, b);
    case ZONE_HOLES:
        return holes_equal(a, b);
    case ZONE_RING:
        return a->ring == b->ring;
    case ZONE_HEIGHT:
        return a->height_min == b->height_min && a->height_max == b->height_max;
    case ZONE_MARGIN:
        return a->margin == b->margin;
    case ZONE_DWELL:
        return a->dwell == b->dwell;
    case ZONE_HOLD:
        return a->hold == b->hold;
    case ZONE_REPEAT:
        return a->repeat == b->repeat;
    case ZONE_WARN:
        return a->warn == b->warn;
    case ZONE_PRIORITY:
        return a->priority == b->priority;
    case ZONE_KINDS:
        return name_set_equal(&a->kinds, &b->kinds);
    case ZONE_IGNORE_KINDS:
        return name_set_equal(&a->ignore_kinds, &b->ignore_kinds);
    case ZONE_ALLOW:
        return name_set_equal(&a->allow, &b->allow);
    case ZONE_DENY:
        return name_set_equal(&a->deny, &b->deny);
    case ZONE_ENABLED:
        return a->enabled == b->enabled;
    case ZONE_ARMED:
        return a->armed == b->armed && strings_equal(a->schedule_name, b->schedule_name);
    case ZONE_FOLLOW:
        return a->rotates == b->rotates && strings_equal(a->follow, b->follow);
    case ZONE_CAPTURE:
        return captures_equal(a->capture, b->capture);
    case ZONE_META:
        return metas_equal(a, b);
    default:
        return true;
    }
}

bool zone_equal(const struct zone *a, const struct zone *b)
{
    bool equal = true;
    for (enum zone_field field = 0; equal && field < ZONE_FIELD_COUNT; field++)
        equal = zone_field_equal(a, b, field);
    return equal;
}
