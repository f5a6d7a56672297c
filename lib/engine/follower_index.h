/* The zones that follow an entity, as one step places them, and which of them a path comes near. */
#ifndef LIB_ENGINE_FOLLOWER_INDEX_H
#define LIB_ENGINE_FOLLOWER_INDEX_H

#include "lib/engine/internal.h"
#include "lib/geom/segment.h"

enum { FOLLOWER_STRIPS = 256 };

struct follower {
    const struct zone *zone;
    struct entity *anchor; /* may be NULL */
    bool was_placed, is_placed;
    bool has_moved; /* or has been placed or lost */
    bool has_line;  /* it went straight from `before` to `after`, and may sweep over entities */
    struct placement before, after; /* the same unless it is placed in both */
    double travel;                  /* no point of the zone or its band has gone further */
    struct box box;                 /* holds every point at which an entity could meet it */
};

/* Empty when zeroed. */
struct followers {
    ARRAY(struct follower) list; /* in the order of their zones */
    struct index *index;         /* of the placed ones, made only if they outnumber the bits */
    struct index_hits hits;
    /* The ground is cut into strips along each axis, and each strip has a bit for every follower
     * that touches it. Followers share the 64 bits in turn. */
    struct box bounds;
    struct point strips_per_unit;
    double short_step; /* a strip has the bits of those that come this near it too */
    uint64_t x_strips[FOLLOWER_STRIPS], y_strips[FOLLOWER_STRIPS];
    uint64_t placed_bits, moved_bits, warning_bits;
};

void followers_free(struct followers *followers);

/* Empties the list. */
void followers_clear(struct followers *followers);

/* Prepares for searches, once the list is complete. */
void followers_index(struct followers *followers);

/* The zone is one of the list's. */
const struct follower *followers_find(const struct followers *followers, const struct zone *zone);

static inline size_t follower_strip(double value, double min, double strips_per_unit)
{
    double strip = (value - min) * strips_per_unit;
    return (size_t)(int)lesser(greater(strip, 0), FOLLOWER_STRIPS - 1);
}

/* A quick test: the bits of the followers that may be at a point. */
static inline uint64_t followers_at(const struct followers *followers, struct point p)
{
    struct point min = followers->bounds.min;
    return followers->x_strips[follower_strip(p.x, min.x, followers->strips_per_unit.x)] &
           followers->y_strips[follower_strip(p.y, min.y, followers->strips_per_unit.y)];
}

static inline uint64_t follower_bits_between(const uint64_t *strips, double a, double b, double min,
                                             double scale)
{
    size_t first = follower_strip(lesser(a, b), min, scale);
    size_t last = follower_strip(greater(a, b), min, scale);
    uint64_t bits = strips[first] | strips[last];
    while (++first < last)
        bits |= strips[first];
    return bits;
}

/* The same for the way from `from` to `to`. */
static inline uint64_t followers_between(const struct followers *followers, struct point from,
                                         struct point to)
{
    if (!followers->placed_bits)
        return 0;
    if (greater(fabs(to.x - from.x), fabs(to.y - from.y)) <= followers->short_step)
        return followers_at(followers, to);
    struct point min = followers->bounds.min;
    struct point scale = followers->strips_per_unit;
    return follower_bits_between(followers->x_strips, from.x, to.x, min.x, scale.x) &
           follower_bits_between(followers->y_strips, from.y, to.y, min.y, scale.y);
}

/* Leaves in `hits` each placed follower whose box the way touches, and perhaps others. */
void followers_search(struct followers *followers, const struct kernel *kernel, struct point from,
                      struct point to);

#endif
