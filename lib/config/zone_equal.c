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

bool zone_shape_equal(const struct zone *a, const struct zone *b)
{
    if (a->shape.form != b->shape.form)
        return false;
    if (a->shape.form != ZONE_POLYGON)
        return points_equal(a->shape.center, b->shape.center) &&
               points_equal(a->shape.size, b->shape.size) && a->shape.angle == b->shape.angle;
    size_t count = 0, other_count = 0;
    const struct ring *rings = outline_rings(a->outline, &count);
    const struct ring *others = outline_rings(b->outline, &other_count);
    bool equal = count == other_count;
    for (size_t i = 0; equal && i < count; i++)
        equal = rings_equal(rings[i], others[i]);
    return equal;
}

static bool sets_equal(const struct name_set *a, const struct name_set *b)
{
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = map_find(&b->lookup, text_of(a->names[i])) != NULL;
    return equal;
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

bool zone_equal(const struct zone *a, const struct zone *b)
{
    return text_is(text_of(a->id), b->id) && text_is(text_of(a->name), b->name) &&
           text_is(text_of(a->owner), b->owner) && a->ring == b->ring && a->margin == b->margin &&
           a->height_min == b->height_min && a->height_max == b->height_max &&
           a->dwell == b->dwell && a->hold == b->hold && a->enabled == b->enabled &&
           sets_equal(&a->kinds, &b->kinds) && sets_equal(&a->allow, &b->allow) &&
           metas_equal(a, b) && zone_shape_equal(a, b);
}
