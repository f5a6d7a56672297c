/* A Hilbert R-tree: a B+ tree in the order of the boxes' centres, each child with its bounds.
 * The order gives every entry one place, so removal stays logarithmic however boxes overlap. */
#include "lib/geom/box_tree.h"

#include <stdlib.h>

#include "lib/geom/hilbert.h"
#include "lib/geom/segment.h"

/* A node that falls below this takes from a neighbour, or joins it. */
#define CHILDREN_MIN (FANOUT / 2 - 2)

/* Boxes are cut off here, far past any position and well short of LANE_FAR. */
#define BOX_MAX 0x1p40

struct key {
    struct hilbert place;
    uintptr_t item;
};

/* An item, or a node with the bounds and the last key of all below it. */
struct child {
    struct box box;
    struct key key;
    const void *slot;
};

struct node {
    struct index_lanes lanes;
    struct key keys[FANOUT];
    size_t count;
};

static int key_compare(struct key a, struct key b)
{
    int order = hilbert_compare(a.place, b.place);
    return order ? order : (a.item > b.item) - (a.item < b.item);
}

static int compare_children(const void *a, const void *b)
{
    const struct child *first = a, *second = b;
    return key_compare(first->key, second->key);
}

static struct point clamp_point(struct point p)
{
    return (struct point){lesser(greater(p.x, -BOX_MAX), BOX_MAX),
                          lesser(greater(p.y, -BOX_MAX), BOX_MAX)};
}

static struct child child_of_entry(struct index_entry entry)
{
    struct point min = clamp_point(entry.box.min), max = clamp_point(entry.box.max);
    /* Grown by more than rounding to float can take away. */
    double x = greater(-min.x, max.x) * 0x1p-23 + 0x1p-60;
    double y = greater(-min.y, max.y) * 0x1p-23 + 0x1p-60;
    return (struct child){{{min.x - x, min.y - y}, {max.x + x, max.y + y}},
                          {hilbert_of(box_center((struct box){min, max})), (uintptr_t)entry.item},
                          entry.item};
}

static struct child child_of_node(const struct node *node)
{
    struct child child = {BOX_NONE, node->keys[node->count - 1], node};
    for (size_t lane = 0; lane < node->count; lane++)
        child.box = box_union(child.box, boxes_get(&node->lanes.boxes, lane));
    return child;
}

static struct node *root_of(const struct box_tree *tree)
{
    return CONTAINER_OF(tree->root, struct node, lanes);
}

static struct node *node_below(const struct node *node, size_t lane)
{
    return (struct node *)node->lanes.slots[lane];
}

static struct child node_get(const struct node *node, size_t lane)
{
    return (struct child){boxes_get(&node->lanes.boxes, lane), node->keys[lane],
                          node->lanes.slots[lane]};
}

static void node_set(struct node *node, size_t lane, struct child child)
{
    boxes_set(&node->lanes.boxes, lane, child.box);
    node->keys[lane] = child.key;
    node->lanes.slots[lane] = child.slot;
}

static void node_insert(struct node *node, size_t lane, struct child child)
{
    for (size_t i = node->count++; i > lane; i--)
        node_set(node, i, node_get(node, i - 1));
    node_set(node, lane, child);
}

static struct child node_take(struct node *node, size_t lane)
{
    struct child child = node_get(node, lane);
    for (node->count--; lane < node->count; lane++)
        node_set(node, lane, node_get(node, lane + 1));
    boxes_set(&node->lanes.boxes, node->count, BOX_NONE);
    return child;
}

static struct node *node_new(bool is_leaf, const struct child *children, size_t count)
{
    struct node *node = lanes_new(sizeof *node);
    node->lanes.is_leaf = is_leaf;
    node->count = count;
    for (size_t lane = 0; lane < FANOUT; lane++)
        node_set(node, lane, lane < count ? children[lane] : (struct child){.box = BOX_NONE});
    return node;
}

static void node_free(struct node *node)
{
    for (size_t lane = 0; !node->lanes.is_leaf && lane < node->count; lane++)
        node_free(node_below(node, lane));
    lanes_free(node);
}

/* The first lane whose key is not below `key`, or the count. */
static size_t node_find(const struct node *node, struct key key)
{
    size_t lane = 0;
    while (lane < node->count && key_compare(node->keys[lane], key) < 0)
        lane++;
    return lane;
}

/* Moves children between neighbours until the left one has `count`. */
static void divide_children(struct node *left, struct node *right, size_t count)
{
    while (left->count < count)
        node_insert(left, left->count, node_take(right, 0));
    while (left->count > count)
        node_insert(right, 0, node_take(left, left->count - 1));
}

/* Returns the node's new right-hand neighbour if it had to split, else NULL. */
static struct node *node_add(struct node *node, struct child child)
{
    size_t lane = node_find(node, child.key);
    if (!node->lanes.is_leaf) {
        lane -= lane == node->count;
        struct node *below = node_below(node, lane), *split = node_add(below, child);
        node_set(node, lane++, child_of_node(below));
        if (!split)
            return NULL;
        child = child_of_node(split);
    }
    if (node->count < FANOUT) {
        node_insert(node, lane, child);
        return NULL;
    }
    struct node *right = node_new(node->lanes.is_leaf, NULL, 0);
    divide_children(node, right, FANOUT / 2);
    if (lane <= FANOUT / 2)
        node_insert(node, lane, child);
    else
        node_insert(right, lane - FANOUT / 2, child);
    return right;
}

/* Evens out the children at `lane` and the next, or makes one of them. */
static void node_rebalance(struct node *node, size_t lane)
{
    struct node *left = node_below(node, lane), *right = node_below(node, lane + 1);
    size_t total = left->count + right->count;
    divide_children(left, right, total <= FANOUT ? total : total / 2);
    node_set(node, lane, child_of_node(left));
    if (right->count) {
        node_set(node, lane + 1, child_of_node(right));
    } else {
        node_take(node, lane + 1);
        lanes_free(right);
    }
}

static bool same_box(const struct boxes *boxes, size_t lane, struct box box)
{
    return boxes->min_x[lane] == (float)box.min.x && boxes->min_y[lane] == (float)box.min.y &&
           boxes->max_x[lane] == (float)box.max.x && boxes->max_y[lane] == (float)box.max.y;
}

/* Keys repeat only where one item was added with several boxes about one centre. */
static bool node_remove(struct node *node, struct child child)
{
    for (size_t lane = node_find(node, child.key); lane < node->count; lane++) {
        bool same_key = key_compare(node->keys[lane], child.key) == 0;
        if (node->lanes.is_leaf) {
            if (same_key && same_box(&node->lanes.boxes, lane, child.box)) {
                node_take(node, lane);
                return true;
            }
        } else if (node_remove(node_below(node, lane), child)) {
            if (node_below(node, lane)->count < CHILDREN_MIN)
                node_rebalance(node, lane > 0 ? lane - 1 : 0);
            else
                node_set(node, lane, child_of_node(node_below(node, lane)));
            return true;
        }
        if (!same_key)
            break;
    }
    return false;
}

struct box_tree box_tree_new(const struct index_entry *entries, size_t count)
{
    struct child *level = memory_new(count + 1, sizeof *level);
    for (size_t i = 0; i < count; i++)
        level[i] = child_of_entry(entries[i]);
    qsort(level, count, sizeof *level, compare_children);

    bool is_leaf = true;
    for (; count > FANOUT; is_leaf = false) {
        size_t nodes = (count + FANOUT - 1) / FANOUT;
        for (size_t i = 0, first = 0; i < nodes; i++) {
            size_t size = (count - first) / (nodes - i);
            level[i] = child_of_node(node_new(is_leaf, level + first, size));
            first += size;
        }
        count = nodes;
    }
    struct box_tree tree = {&node_new(is_leaf, level, count)->lanes};
    free(level);
    return tree;
}

void box_tree_free(struct box_tree *tree)
{
    node_free(root_of(tree));
}

struct box box_tree_add(struct box_tree *tree, struct index_entry entry)
{
    struct child child = child_of_entry(entry);
    struct node *split = node_add(root_of(tree), child);
    if (split) {
        struct child halves[] = {child_of_node(root_of(tree)), child_of_node(split)};
        tree->root = &node_new(false, halves, COUNT_OF(halves))->lanes;
    }
    return child.box;
}

struct box box_tree_remove(struct box_tree *tree, struct index_entry entry)
{
    struct child child = child_of_entry(entry);
    struct node *root = root_of(tree);
    node_remove(root, child);
    if (!root->lanes.is_leaf && root->count == 1) {
        tree->root = &node_below(root, 0)->lanes;
        lanes_free(root);
    }
    return child.box;
}

static size_t node_survey(const struct node *node, struct box *centers)
{
    size_t count = 0;
    for (size_t lane = 0; lane < node->count; lane++) {
        if (node->lanes.is_leaf) {
            struct point center = box_center(boxes_get(&node->lanes.boxes, lane));
            *centers = box_union(*centers, (struct box){center, center});
            count++;
        } else {
            count += node_survey(node_below(node, lane), centers);
        }
    }
    return count;
}

size_t box_tree_stats(const struct box_tree *tree, struct box *centers)
{
    *centers = BOX_NONE;
    return node_survey(root_of(tree), centers);
}

static bool node_gather(const struct node *node, struct box area, struct index_lanes *leaf,
                        size_t *count)
{
    for (size_t lane = 0; lane < node->count; lane++) {
        struct box box = boxes_get(&node->lanes.boxes, lane);
        if (box.min.x > area.max.x || box.max.x < area.min.x || box.min.y > area.max.y ||
            box.max.y < area.min.y)
            continue;
        if (!node->lanes.is_leaf) {
            if (!node_gather(node_below(node, lane), area, leaf, count))
                return false;
        } else if (*count == FANOUT) {
            return false;
        } else {
            boxes_set(&leaf->boxes, *count, box);
            leaf->slots[(*count)++] = node->lanes.slots[lane];
        }
    }
    return true;
}

bool box_tree_gather(const struct box_tree *tree, struct box area, struct index_lanes *leaf)
{
    leaf->is_leaf = true;
    for (size_t lane = 0; lane < FANOUT; lane++)
        boxes_set(&leaf->boxes, lane, BOX_NONE);
    size_t count = 0;
    return node_gather(root_of(tree), area, leaf, &count);
}
