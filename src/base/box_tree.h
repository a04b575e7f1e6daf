// A bounding-volume hierarchy on the CPU, for thousands of boxes that seldom move far.
//
// It is a complete binary tree in an array: the root is node 1, and node n has children 2n and 2n + 1. So it is walked
// with no stack and no links. A change refits the path to the root, until so many items are astray that it is due to be
// built again.
#pragma once

#include "base/maths.h"
#include "base/pool.h"

typedef struct box_tree_item {
    ql_bounds box;  // Empty if the item is absent.
    ql_bounds home; // Its box when the tree was built; or empty, once it has been counted as astray.
    uint32_t leaf;  // A node; or 0.
} box_tree_item;

typedef struct box_tree_node {
    ql_bounds box;
    uint32_t item; // In a leaf whose box is not empty.
} box_tree_node;

// A zeroed tree is empty and valid.
typedef struct box_tree {
    ARRAY(box_tree_item) items;
    ARRAY(box_tree_node) nodes;
    uint32_t first_leaf; // Also how many leaves there are.
    uint32_t used_leaves, astray_count;
    bool is_due; // The nodes are out of date until it is built.
} box_tree;

// Makes room for items numbered below `count`, so that nothing else here can fail.
bool box_tree_reserve(box_tree *tree, uint32_t count);

// Adds or moves an item; an empty box removes it. Returns the leaf whose path changed, or 0.
uint32_t box_tree_set(box_tree *tree, uint32_t item, const ql_bounds *box);
void box_tree_build(box_tree *tree);
void box_tree_free(box_tree *tree);

// Gives the items, one a call, whose boxes pass a test that any larger box would pass too; then NO_INDEX.
// `*node` starts at 1.
typedef bool (*box_test)(const void *context, const ql_bounds *box);
uint32_t box_tree_next(const box_tree *tree, uint32_t *node, box_test test, const void *context);

// A test whose context is a ql_bounds.
bool box_overlaps(const void *bounds, const ql_bounds *box);
