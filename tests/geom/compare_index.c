#include <stdlib.h>

#include "lib/geom/index.h"
#include "lib/geom/segment.h"
#include "tests/geom/compare.h"
#include "tests/geom/scene.h"

enum mix { MIX_EVEN, MIX_IDENTICAL, MIX_ALL_SIZES, MIX_FAR_OUT, MIX_COUNT };

struct item {
    struct box box;
    bool present;
    unsigned hits;
};

struct scene {
    struct dice dice;
    struct point center;
    struct item *items;
    size_t count;
    struct index *index;
    struct index_hits hits;
};

struct query {
    struct point from, to;
    double radius;
};

static struct box random_box(struct scene *scene, enum mix mix)
{
    if (mix == MIX_IDENTICAL)
        return box_grow((struct box){scene->center, scene->center}, 300);
    struct point corner = dice_near(&scene->dice, scene->center, 6400), size = {600, 600};
    if (mix == MIX_ALL_SIZES) {
        size.x = pow(10, dice_between(&scene->dice, -9, 8));
        size.y = pow(10, dice_between(&scene->dice, -9, 8));
    }
    return (struct box){corner, {corner.x + size.x, corner.y + size.y}};
}

static double box_distance(struct box box, struct point p)
{
    return hypot(greater(greater(box.min.x - p.x, p.x - box.max.x), 0),
                 greater(greater(box.min.y - p.y, p.y - box.max.y), 0));
}

static double box_path_distance(struct box box, struct query query)
{
    struct point corners[] = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
    struct segment path = segment_between(query.from, query.to);
    double least = box_distance(box, query.from);
    for (int i = 0; i < 4; i++) {
        struct segment side = segment_between(corners[i], corners[(i + 1) % 4]);
        least = lesser(least, segments_distance(side, path));
    }
    return least;
}

/* Besides ordinary steps: long paths, ends on a corner, and radii that just reach a box. */
static struct query random_query(struct scene *scene)
{
    struct dice *dice = &scene->dice;
    struct query query = {.to = dice_near(dice, scene->center, 7000)};
    query.from = dice_near(dice, query.to, dice_below(dice, 2) ? 5 : 9000);
    query.radius = 50.0 * (double)dice_below(dice, 3);
    if (scene->count > 0 && dice_below(dice, 2)) {
        struct box box = scene->items[dice_below(dice, scene->count)].box;
        if (dice_below(dice, 2))
            query.from = box.min;
        else
            query.radius = box_distance(box, query.to);
    }
    return query;
}

static bool check_item(const struct item *item, struct query query, double clearance)
{
    if (item->hits > item->present)
        return compare_fail("an item was found twice, or after its removal");
    if (!item->present)
        return true;
    double to_end = box_distance(item->box, query.to);
    double to_path = box_path_distance(item->box, query);
    if (!item->hits) {
        return (to_end > query.radius && to_end >= clearance && to_path > 0) ||
               compare_fail("missed a box %g from the end and %g from the path; radius %g, "
                            "clearance %g",
                            to_end, to_path, query.radius, clearance);
    }
    double size = fabs(query.to.x) + fabs(query.to.y) + 2e4 + query.radius +
                  point_length(point_minus(item->box.max, item->box.min));
    return lesser(to_end - query.radius, to_path) < size * 1e-5 ||
           compare_fail("found a box %g from the path", to_path);
}

static bool check_search(struct scene *scene, const struct kernel *kernel, struct query query)
{
    /* What an earlier search found must stay. */
    scene->hits.found.count = 0;
    *ARRAY_ADD(&scene->hits.found) = scene;
    double clearance =
        index_search(scene->index, kernel, query.from, query.to, query.radius, &scene->hits);
    if (scene->hits.found.items[0] != scene || !(clearance >= query.radius))
        return compare_fail("an earlier hit was lost, or the clearance is below the radius");
    for (size_t i = 1; i < scene->hits.found.count; i++)
        ((struct item *)scene->hits.found.items[i])->hits++;
    for (struct item *item = scene->items; item < scene->items + scene->count; item++) {
        if (!check_item(item, query, clearance))
            return compare_fail("kernel %s", kernel_name(kernel));
        item->hits = 0;
    }
    return true;
}

static bool check_searches(struct scene *scene)
{
    const struct kernel *kernels[KERNELS_MAX];
    size_t kernel_count = kernels_here(kernels);
    for (size_t i = 0; i < 4 + 4000 / (scene->count + 50); i++) {
        struct query query = random_query(scene);
        for (size_t k = 0; k < kernel_count; k++) {
            if (!check_search(scene, kernels[k], query))
                return false;
        }
    }
    return true;
}

static void set_present(struct scene *scene, struct item *item, bool present)
{
    if (present && !item->present)
        index_add(scene->index, (struct index_entry){item->box, item});
    if (!present && item->present)
        index_remove(scene->index, (struct index_entry){item->box, item});
    item->present = present;
}

/* Adds and removes until each item is present with this chance. */
static void churn(struct scene *scene, double share)
{
    for (struct item *item = scene->items; item < scene->items + scene->count; item++)
        set_present(scene, item, dice_between(&scene->dice, 0, 1) < share);
}

/* Each edit must show at once, from every side of the box. */
static bool check_single_edits(struct scene *scene)
{
    for (size_t i = 0; i < scene->count && i < 20; i++) {
        struct item *item = &scene->items[dice_below(&scene->dice, scene->count)];
        set_present(scene, item, !item->present);
        for (int side = 0; side < 4; side++) {
            struct point p = dice_near(&scene->dice, side % 2 ? item->box.min : item->box.max, 400);
            if (!check_search(scene, kernel_find(NULL), (struct query){p, p, 50}))
                return false;
        }
    }
    return true;
}

bool compare_index(unsigned seed)
{
    static const size_t counts[] = {0, 1, 16, 17, 257, 4200};
    static const double shares[] = {0.5, 0.5, 0.02, 0, 1};
    enum mix mix = seed % MIX_COUNT;
    struct scene scene = {
        .dice = dice_new(seed),
        .center = mix == MIX_FAR_OUT ? (struct point){9.9e8, -9.9e8} : (struct point){0, 0},
        .count = counts[seed / MIX_COUNT % COUNT_OF(counts)],
    };
    scene.items = memory_new(scene.count, sizeof *scene.items);
    struct index_entry *entries = memory_new(scene.count, sizeof *entries);
    for (size_t i = 0; i < scene.count; i++) {
        scene.items[i] = (struct item){.box = random_box(&scene, mix), .present = true};
        entries[i] = (struct index_entry){scene.items[i].box, &scene.items[i]};
    }
    scene.index = index_new(entries, scene.count);
    free(entries);

    bool good = check_searches(&scene);
    for (size_t i = 0; good && i < COUNT_OF(shares); i++) {
        churn(&scene, shares[i]);
        good = check_searches(&scene) && (scene.count > 1000 || check_single_edits(&scene));
    }
    index_free(scene.index);
    free(scene.hits.found.items);
    free(scene.items);
    return good || compare_fail("index seed %u", seed);
}
