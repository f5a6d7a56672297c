/* A tree that answers every search, and over it a grid of shortcuts. Each cell is one leaf with a
 * copy of every box in and around it, so that a short step is settled by a single vector test. */
#include "lib/geom/index.h"

#include <stdlib.h>

#include "lib/geom/box_tree.h"
#include "lib/geom/segment.h"

#define BOXES_PER_CELL 3

/* A cell sees this fraction of its side past its borders or, if that is too crowded, less. */
#define MARGIN_MAX 0.25
#define MARGIN_TRIES 3

/* An edit that would touch more cells than this drops the grid until it is next laid. */
#define EDITED_CELLS_MAX 64

/* Radii are cut off here, past every box and well short of LANE_FAR. */
#define REACH_MAX 0x1p50

/* More than the rounding of a distance to a box, as a fraction of the numbers that go into it. */
#define ROUNDING 0x1p-20

struct cell {
    struct index_lanes leaf;
    struct box area; /* the leaf has every box that touches this; BOX_NONE in a crowded cell */
};

/* The columns or the rows of the grid. The first and the last go on without end. */
struct axis {
    double start, per_unit;
    double last;
};

struct index {
    struct box_tree tree;
    struct cell *cells; /* may be NULL */
    struct axis across, up;
    double side;
    size_t edits_left; /* before the grid is laid again, to fit the boxes of that time */
};

static int slot_of(struct axis axis, double coordinate)
{
    return (int)lesser(greater((coordinate - axis.start) * axis.per_unit, 0), axis.last);
}

/* Where a slot begins, and so where the one before it ends. */
static double border_of(struct axis axis, int slot)
{
    if (slot == 0)
        return -INFINITY;
    return slot > axis.last ? INFINITY : axis.start + slot / axis.per_unit;
}

static struct cell *cell_at(const struct index *index, int column, int row)
{
    return &index->cells[row * ((int)index->across.last + 1) + column];
}

static void fill_cell(const struct index *index, int column, int row)
{
    struct cell *cell = cell_at(index, column, row);
    struct box own = {{border_of(index->across, column), border_of(index->up, row)},
                      {border_of(index->across, column + 1), border_of(index->up, row + 1)}};
    for (int halvings = 0; halvings < MARGIN_TRIES; halvings++) {
        cell->area = box_grow(own, ldexp(index->side * MARGIN_MAX, -halvings));
        if (box_tree_gather(&index->tree, cell->area, &cell->leaf))
            return;
    }
    cell->area = BOX_NONE;
}

static void drop_grid(struct index *index)
{
    lanes_free(index->cells);
    index->cells = NULL;
}

static void lay_grid(struct index *index)
{
    drop_grid(index);
    struct box centers;
    size_t count = box_tree_stats(&index->tree, &centers);
    index->edits_left = count / 2 + FANOUT;
    index->side = INFINITY;
    if (count <= FANOUT)
        return;
    struct point size = point_minus(centers.max, centers.min);
    double fraction = (double)BOXES_PER_CELL / (double)count;
    double side = greater(sqrt(size.x * size.y * fraction), greater(size.x, size.y) * fraction);
    /* Cells must be wider than the rounding of the boxes in them. */
    side = greater(side, (fabs(centers.min.x) + fabs(centers.min.y) + 1) * ROUNDING);
    index->side = side;
    index->across = (struct axis){centers.min.x, 1 / side, floor(size.x / side)};
    index->up = (struct axis){centers.min.y, 1 / side, floor(size.y / side)};
    size_t cells = (size_t)((index->across.last + 1) * (index->up.last + 1));
    index->cells = lanes_new(cells * sizeof *index->cells);
    for (int row = 0; row <= index->up.last; row++) {
        for (int column = 0; column <= index->across.last; column++)
            fill_cell(index, column, row);
    }
}

/* Brings the grid up to date once a box has come or gone. */
static void mend_grid(struct index *index, struct box box)
{
    if (--index->edits_left == 0) {
        lay_grid(index);
        return;
    }
    if (!index->cells)
        return;
    box = box_grow(box, 2 * MARGIN_MAX * index->side);
    int left = slot_of(index->across, box.min.x), right = slot_of(index->across, box.max.x);
    int bottom = slot_of(index->up, box.min.y), top = slot_of(index->up, box.max.y);
    if ((right - left + 1) * (top - bottom + 1) > EDITED_CELLS_MAX) {
        drop_grid(index);
        return;
    }
    for (int row = bottom; row <= top; row++) {
        for (int column = left; column <= right; column++)
            fill_cell(index, column, row);
    }
}

struct index *index_new(const struct index_entry *entries, size_t count)
{
    struct index *index = memory_new(1, sizeof *index);
    index->tree = box_tree_new(entries, count);
    lay_grid(index);
    return index;
}

void index_free(struct index *index)
{
    if (!index)
        return;
    box_tree_free(&index->tree);
    lanes_free(index->cells);
    free(index);
}

void index_add(struct index *index, struct index_entry entry)
{
    mend_grid(index, box_tree_add(&index->tree, entry));
}

void index_remove(struct index *index, struct index_entry entry)
{
    mend_grid(index, box_tree_remove(&index->tree, entry));
}

double index_near_radius(const struct index *index)
{
    return index->side * MARGIN_MAX * 0.99;
}

/* Negative outside. */
static double depth_in(struct box box, struct point p)
{
    return lesser(lesser(p.x - box.min.x, box.max.x - p.x),
                  lesser(p.y - box.min.y, box.max.y - p.y));
}

double index_search(const struct index *index, const struct kernel *kernel, struct point from,
                    struct point to, double radius, struct index_hits *hits)
{
    double size = fabs(to.x) + fabs(to.y), error = size * 0x1p-23 + 0x1p-60;
    struct index_query query = {
        .path = {.to_x = (float)to.x, .to_y = (float)to.y},
        .reach = (float)(lesser(radius, REACH_MAX) * (1 + ROUNDING) + error),
        .width = -1,
    };
    /* Most steps lie within the radius, and so need no test of their own. */
    struct point step = point_minus(to, from);
    double step_square = point_dot(step, step);
    if (step_square > radius * radius) {
        struct point normal = normal_between(from, to);
        query.path.from_x = (float)from.x;
        query.path.from_y = (float)from.y;
        query.path.normal_x = (float)normal.x;
        query.path.normal_y = (float)normal.y;
        query.width = (float)((size + fabs(from.x) + fabs(from.y)) * ROUNDING + 0x1p-60);
    }

    const struct index_lanes *start = index->tree.root;
    double known = INFINITY;
    if (index->cells) {
        const struct cell *cell =
            cell_at(index, slot_of(index->across, to.x), slot_of(index->up, to.y));
        double room = depth_in(cell->area, to) * (1 - ROUNDING);
        if (room > radius && room * room > step_square) {
            start = &cell->leaf;
            known = room;
        }
    }
    double passed = kernel->search(start, &query, hits) * (1 - ROUNDING) - error;
    return greater(lesser(passed, known), radius);
}
