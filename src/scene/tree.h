// The spatial tree over a world's instances: a B+ tree of two levels on Morton keys, used as a BVH.
//
// The CPU decides only which instances share a leaf. The GPU fits the boxes of the branches that changed, so the tree
// is right however badly it is sorted, and instances that move are sorted again a few at a time.
#pragma once

#include "base/pool.h"
#include "scene/table.h"
#include "scene/tree_shared.h"

typedef struct tree_member {
    uint32_t leaf;    // Meaningful once it is placed.
    bool is_placed;   // In a leaf.
    bool is_arriving; // In `arrivals`.
    bool has_moved;   // In `moved` or `settling`.
} tree_member;

typedef struct tree_branch {
    uint64_t keys[BRANCH_WIDTH]; // A leaf's instances', in any order; or the least that each of a node's leaves takes.
} tree_branch;

// Those who keep boxes round the branches.
typedef enum box_keeper {
    FOR_CULLING,
    FOR_CASTS,
    BOX_KEEPERS,
} box_keeper;

typedef struct tree_link {
    uint32_t parent;            // NO_INDEX in a node.
    bool is_stale[BOX_KEEPERS]; // Its box must be fitted again.
} tree_link;

typedef struct tree {
    pool branches; // Of tree_branch.
    table branch_table;
    ARRAY(tree_link) links;
    index_list stale[BOX_KEEPERS];

    index_list nodes;          // In the order of their keys,
    ARRAY(uint64_t) node_keys; // the least that each takes.

    ARRAY(tree_member) members; // One for each instance.
    index_list arrivals, moved, settling;

    gpu_buffer boxes;
    uint32_t failures; // The graph's, at the last refit.
} tree;

// The tree in one frame.
typedef struct tree_frame {
    gpu_tree tables;
    graph_buffer boxes;
    gpu_address nodes;
    uint32_t node_count, branch_count;
} tree_frame;

void tree_init(tree *space);
void tree_free(tree *space, gpu *device);

// The instance is placed at the next tree_sort, wherever it is by then. False when memory runs out.
bool tree_add(tree *space, uint32_t instance);
void tree_remove(tree *space, uint32_t instance);

static inline void tree_make_stale_for(tree *space, uint32_t branch, box_keeper keeper)
{
    if (!space->links.items[branch].is_stale[keeper]) {
        space->links.items[branch].is_stale[keeper] = true;
        space->stale[keeper].items[space->stale[keeper].count++] = branch; // Room was made with the branch.
    }
}

static inline void tree_make_stale(tree *space, uint32_t branch)
{
    tree_make_stale_for(space, branch, FOR_CULLING);
    tree_make_stale_for(space, branch, FOR_CASTS);
}

void tree_clear_stale(tree *space, box_keeper keeper);

static inline void tree_move(tree *space, uint32_t instance)
{
    tree_member *member = &space->members.items[instance];
    if (!member->is_placed)
        return;

    tree_make_stale(space, member->leaf);
    if (!member->has_moved)
        space->moved.items[space->moved.count++] = instance; // tree_add made room.
    member->has_moved = true;
}

// The first places every new instance, and the second also some of those that moved. False when memory runs out.
bool tree_place_arrivals(tree *space, const table *instances, const table *meshes);
bool tree_sort(tree *space, const table *instances, const table *meshes);

// Uploads what changed, and fits its boxes.
tree_frame tree_refit(tree *space, graph *frame, gpu_scene tables, graph_buffer uploads);
