#include "lib/svg/labels.h"

#include <math.h>
#include <stdlib.h>

#define CELL 4
#define TAKEN UINT8_MAX
/* Labels on more than this fraction of the map would hide what they name. */
#define COVERED_MAX 0.1
/* Places are tried on a grid inside a zone, and in each direction at several gaps around it. */
#define INSIDE_STEPS 3
#define DIRECTIONS 16
#define GAPS 4
#define GAP_FIRST 3
#define GAP_STEP 14
/* What each further gap, and each step away from a zone's middle, costs. */
#define GAP_COST 60
#define OFF_CENTER_COST 2
#define LEADER_COST 10

struct labels labels_new(const struct canvas *canvas)
{
    int columns = (int)(canvas->width / CELL) + 1, rows = (int)(canvas->height / CELL) + 1;
    return (struct labels){canvas, memory_new((size_t)columns, (size_t)rows), columns, rows,
                           COVERED_MAX * canvas->width * canvas->height};
}

void labels_free(struct labels *labels)
{
    free(labels->costs);
}

struct cells {
    int left, top, right, bottom; /* the last two are past the end */
};

static int cell_at(double pixel, int count)
{
    return (int)fmin(fmax(floor(pixel / CELL), 0), count);
}

static struct cells cells_under(const struct labels *labels, struct box box)
{
    return (struct cells){cell_at(box.min.x, labels->columns), cell_at(box.min.y, labels->rows),
                          cell_at(box.max.x + CELL, labels->columns),
                          cell_at(box.max.y + CELL, labels->rows)};
}

static void raise_cost(struct labels *labels, struct box box, uint8_t cost)
{
    struct cells cells = cells_under(labels, box);
    for (int row = cells.top; row < cells.bottom; row++)
        for (int column = cells.left; column < cells.right; column++) {
            uint8_t *cell = &labels->costs[row * labels->columns + column];
            *cell = *cell > cost ? *cell : cost;
        }
}

void labels_shun_box(struct labels *labels, struct box box, enum label_cost cost)
{
    raise_cost(labels, box, cost);
}

static void shun_edge(struct labels *labels, struct point from, struct point to, uint8_t cost)
{
    /* An edge that is much longer than the map is only dotted. */
    int steps = 1 + (int)fmin(hypot(to.x - from.x, to.y - from.y) / CELL,
                              4 * (labels->columns + labels->rows));
    for (int i = 0; i < steps; i++) {
        struct point p = {from.x + (to.x - from.x) * i / steps,
                          from.y + (to.y - from.y) * i / steps};
        raise_cost(labels, (struct box){p, p}, cost);
    }
}

void labels_shun_edges(struct labels *labels, struct region region, enum label_cost cost)
{
    for (const struct part *part = region.parts; part < region.parts + region.count; part++)
        for (const struct ring *ring = part->rings; ring < part->rings + part->count; ring++)
            for (size_t i = 0; i < ring->count; i++)
                shun_edge(labels, canvas_pixel(labels->canvas, ring->points[i]),
                          canvas_pixel(labels->canvas, ring->points[(i + 1) % ring->count]), cost);
}

/* Infinite if it is off the map or over another label. */
static double cost_of(const struct labels *labels, struct box box)
{
    if (box.min.x < 0 || box.min.y < 0 || box.max.x > labels->canvas->width ||
        box.max.y > labels->canvas->height)
        return INFINITY;
    struct cells cells = cells_under(labels, box);
    double sum = 0;
    for (int row = cells.top; row < cells.bottom; row++)
        for (int column = cells.left; column < cells.right; column++) {
            uint8_t cost = labels->costs[row * labels->columns + column];
            if (cost == TAKEN)
                return INFINITY;
            sum += cost;
        }
    return sum;
}

struct placing {
    struct labels *labels;
    const struct outline *outline;
    struct point half; /* of the label's size */
    struct box seen;   /* the part of the outline's box that is on the map */
    struct label best;
    double least;
};

/* From the outline, in pixels. */
static double distance_at(const struct placing *placing, struct point pixel)
{
    const struct canvas *canvas = placing->labels->canvas;
    struct point ground = {canvas->ground.min.x + pixel.x / canvas->scale,
                           canvas->ground.max.y - pixel.y / canvas->scale};
    return outline_distance(placing->outline, kernel_find(NULL), ground) * canvas->scale;
}

static struct box box_around(struct point center, struct point half)
{
    return (struct box){{center.x - half.x, center.y - half.y},
                        {center.x + half.x, center.y + half.y}};
}

static bool fits_inside(const struct placing *placing, struct point center)
{
    for (int i = -2; i <= 2; i++)
        if (distance_at(placing, (struct point){center.x + placing->half.x * i / 2, center.y}) >
            -placing->half.y)
            return false;
    return true;
}

static struct point point_at_fraction(struct box box, double x, double y)
{
    return (struct point){box.min.x + (box.max.x - box.min.x) * x,
                          box.min.y + (box.max.y - box.min.y) * y};
}

/* Also returns the point that was found deepest inside. */
static struct point try_inside(struct placing *placing)
{
    struct point deepest = point_at_fraction(placing->seen, 0.5, 0.5);
    double depth = distance_at(placing, deepest), step = 0.5 / (INSIDE_STEPS + 1);
    for (int row = -INSIDE_STEPS; row <= INSIDE_STEPS; row++)
        for (int column = -INSIDE_STEPS; column <= INSIDE_STEPS; column++) {
            struct point center =
                point_at_fraction(placing->seen, 0.5 + column * step, 0.5 + row * step);
            double distance = distance_at(placing, center);
            if (distance < depth) {
                depth = distance;
                deepest = center;
            }
            if (distance > -placing->half.y)
                continue;
            struct box box = box_around(center, placing->half);
            double cost = cost_of(placing->labels, box) + OFF_CENTER_COST * hypot(row, column);
            if (cost < placing->least && fits_inside(placing, center)) {
                placing->least = cost;
                placing->best = (struct label){.box = box};
            }
        }
    return deepest;
}

/* Goes from `from` along `way` until it is `gap` or more outside the outline. */
static struct point walk_out(const struct placing *placing, struct point from, struct point way,
                             double gap)
{
    for (int steps = 0; steps < 40; steps++) {
        double short_by = gap - distance_at(placing, from);
        if (short_by < 0.5)
            break;
        from = (struct point){from.x + way.x * short_by, from.y + way.y * short_by};
    }
    return from;
}

static double within_one(double number)
{
    return fmin(fmax(number, -1), 1);
}

static void try_around(struct placing *placing, struct point middle, double ring)
{
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        double angle = 2 * M_PI * direction / DIRECTIONS;
        struct point way = {sin(angle), cos(angle)};
        struct point edge = walk_out(placing, middle, way, 0), end = edge;
        /* Straight below, above or beside reads best. */
        double slant_cost = direction % 4 ? 3 : direction % 8 ? 1 : 0;
        for (int gap = 0; gap < GAPS && gap * GAP_COST < placing->least; gap++) {
            end = walk_out(placing, end, way, ring + GAP_FIRST + gap * GAP_STEP);
            struct point center = {end.x + placing->half.x * within_one(1.5 * way.x),
                                   end.y + placing->half.y * within_one(3 * way.y)};
            struct box box = box_around(center, placing->half);
            double cost = cost_of(placing->labels, box) + gap * GAP_COST + slant_cost;
            if (cost < placing->least) {
                placing->least = cost;
                /* A label that is far from its zone, or over another, could be taken for that
                 * other's. */
                bool has_leader = cost >= LEADER_COST || ring > 5 * GAP_STEP;
                placing->best = (struct label){box, has_leader, end, edge};
            }
        }
    }
}

bool labels_place(struct labels *labels, const struct outline *outline, double ring,
                  struct point size, struct label *label)
{
    if (size.x * size.y > labels->room)
        return false;
    const struct canvas *canvas = labels->canvas;
    struct box box = canvas_box(canvas, outline_box(outline));
    struct placing placing = {
        .labels = labels,
        .outline = outline,
        .half = {size.x / 2, size.y / 2},
        .seen = {{fmax(box.min.x, 0), fmax(box.min.y, 0)},
                 {fmin(box.max.x, canvas->width), fmin(box.max.y, canvas->height)}},
        .least = INFINITY,
    };
    struct point middle = try_inside(&placing);
    if (placing.least > GAP_COST) {
        try_around(&placing, middle, ring * canvas->scale);
        /* The band may be too wide to put the label outside it. */
        if (placing.least > GAP_COST)
            try_around(&placing, middle, 0);
    }
    if (isinf(placing.least))
        return false;
    raise_cost(labels, placing.best.box, TAKEN);
    labels->room -= size.x * size.y;
    *label = placing.best;
    return true;
}
