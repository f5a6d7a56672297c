/* The tree under an index. Private to lib/geom. */
#ifndef LIB_GEOM_BOX_TREE_H
#define LIB_GEOM_BOX_TREE_H

#include "lib/geom/kernel_types.h"

struct box_tree {
    struct index_lanes *root;
};

/* Copies the entries, of which there may be none. Release with box_tree_free(). */
struct box_tree box_tree_new(const struct index_entry *entries, size_t count);

void box_tree_free(struct box_tree *tree);

/* Each returns the entry's box as the tree has it: finite, and a little wider. */
struct box box_tree_add(struct box_tree *tree, struct index_entry entry);
struct box box_tree_remove(struct box_tree *tree, struct index_entry entry);

/* Counts the entries and finds the box around their centres. */
size_t box_tree_stats(const struct box_tree *tree, struct box *centers);

/* Makes a leaf of the entries that touch `area`. Returns false as soon as they do not fit. */
bool box_tree_gather(const struct box_tree *tree, struct box area, struct index_lanes *leaf);

#endif
