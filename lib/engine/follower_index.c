#include "lib/engine/follower_index.h"

#include <math.h>

#include "lib/engine/presence_level.h"

void followers_free(struct followers *followers)
{
    followers_clear(followers);
    free(followers->list.items);
    free(followers->hits.found.items);
}

void followers_clear(struct followers *followers)
{
    index_free(followers->index);
    followers->index = NULL;
    followers->list.count = 0;
    followers->placed_bits = followers->moved_bits = followers->warning_bits = 0;
}

static void mark_strips(uint64_t *strips, double from, double to, double min, double scale,
                        uint64_t bit)
{
    size_t last = follower_strip(to, min, scale);
    for (size_t strip = follower_strip(from, min, scale); strip <= last; strip++)
        strips[strip] |= bit;
}

void followers_index(struct followers *followers)
{
    const struct follower *list = followers->list.items;
    struct box bounds = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < followers->list.count; i++)
        if (list[i].is_placed)
            bounds = box_union(bounds, list[i].box);
    if (bounds.min.x > bounds.max.x)
        return;
    /* A rim leaves the outermost strips, which stand for all the ground beyond, empty. */
    struct point size = point_minus(bounds.max, bounds.min);
    bounds = box_grow(bounds, 2 * greater(size.x, size.y) / FOLLOWER_STRIPS);
    size = point_minus(bounds.max, bounds.min);
    struct point scale = {FOLLOWER_STRIPS / size.x, FOLLOWER_STRIPS / size.y};
    followers->bounds = bounds;
    followers->strips_per_unit = scale;
    followers->short_step = lesser(size.x, size.y) / FOLLOWER_STRIPS / 4;
    memset(followers->x_strips, 0, sizeof followers->x_strips);
    memset(followers->y_strips, 0, sizeof followers->y_strips);
    for (size_t i = 0; i < followers->list.count; i++) {
        if (!list[i].is_placed)
            continue;
        uint64_t bit = UINT64_C(1) << i % 64;
        struct box box = box_grow(list[i].box, followers->short_step + LEVEL_SLACK);
        mark_strips(followers->x_strips, box.min.x, box.max.x, bounds.min.x, scale.x, bit);
        mark_strips(followers->y_strips, box.min.y, box.max.y, bounds.min.y, scale.y, bit);
        followers->placed_bits |= bit;
        followers->moved_bits |= list[i].has_moved ? bit : 0;
        followers->warning_bits |= list[i].has_line && list[i].zone->warn > 0 ? bit : 0;
    }
}

static int compare_zone(const void *zone, const void *follower)
{
    uint64_t first = ((const struct zone *)zone)->order;
    uint64_t second = ((const struct follower *)follower)->zone->order;
    return (first > second) - (first < second);
}

const struct follower *followers_find(const struct followers *followers, const struct zone *zone)
{
    return bsearch(zone, followers->list.items, followers->list.count,
                   sizeof *followers->list.items, compare_zone);
}

static struct index *make_index(const struct followers *followers)
{
    struct index_entry *entries = memory_new(followers->list.count, sizeof *entries);
    size_t count = 0;
    for (size_t i = 0; i < followers->list.count; i++) {
        const struct follower *follower = &followers->list.items[i];
        if (follower->is_placed)
            entries[count++] = (struct index_entry){follower->box, follower};
    }
    struct index *index = index_new(entries, count);
    free(entries);
    return index;
}

void followers_search(struct followers *followers, const struct kernel *kernel, struct point from,
                      struct point to)
{
    followers->hits.found.count = 0;
    uint64_t bits = followers_between(followers, from, to);
    for (; bits && followers->list.count <= 64; bits &= bits - 1)
        *ARRAY_ADD(&followers->hits.found) = &followers->list.items[__builtin_ctzll(bits)];
    if (!bits)
        return;
    if (!followers->index)
        followers->index = make_index(followers);
    index_search(followers->index, kernel, from, to, LEVEL_SLACK, &followers->hits);
}
