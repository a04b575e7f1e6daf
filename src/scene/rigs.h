// What one object has changed in its model: nodes that are moved or hidden, and its variant.
#pragma once

#include "asset/nodes.h"
#include "base/pool.h"

struct scene;

typedef struct node_edit {
    node_mark mark;
    ql_transform transform;
    bool is_moved, is_hidden;
} node_edit;

typedef struct posed_node {
    affine posed_from_rest; // In the model's space.
    uint32_t edit;          // Or NO_INDEX.
    bool is_unseen;
} posed_node;

// The edits and the key outlast a reload. The rest is worked out from them and from the model.
typedef struct object_rig {
    ARRAY(node_edit) edits;
    uint64_t variant_key;         // 0 is the default.
    uint32_t variant;             // Or NO_INDEX.
    posed_node *nodes;            // These two are NULL while there are no edits, or the object is bare.
    uint32_t *instances;          // For each part.
    struct object_motion *motion; // Or NULL. While it is dressed, it places the nodes in their stead.
} object_rig;

// Every `node` here is in the scene of the object's model. Each bool that changes something is false when memory runs
// out. `transform` may be NULL.
bool scene_move_node(struct scene *world, uint32_t object, uint32_t node, const ql_transform *transform);
bool scene_hide_node(struct scene *world, uint32_t object, uint32_t node, bool is_hidden);
bool scene_set_variant(struct scene *world, uint32_t object, uint64_t key);

// NO_INDEX if the model has none of that name.
uint32_t model_find_variant(const asset_model *model, uint64_t key);

ql_transform object_node_transform(const struct scene *world, uint32_t object, uint32_t node);
bool object_node_is_unseen(const struct scene *world, uint32_t object, uint32_t node);

// The space in which the model's own placements of what a node holds are given; and the node's own space. Both are as
// of the last scene_apply_moves, and both take QL_NO_NODE for the object itself.
affine object_rest_placement(const struct scene *world, uint32_t object, uint32_t node);
affine object_node_placement(const struct scene *world, uint32_t object, uint32_t node);

// For an object's motion. The first is NULL, and the second false, when memory runs out. The third brings its lights,
// zones and attached objects to their nodes.
object_rig *rig_give(struct scene *world, uint32_t index);
bool rig_open_nodes(struct scene *world, uint32_t object);
void rig_carry(struct scene *world, uint32_t object);

// These stand on either side of a change of model: the second once the object has its instances again.
void rig_strip(struct scene *world, uint32_t object);
bool rig_dress(struct scene *world, uint32_t object);

// Of an object that is stripped.
void rig_remove(struct scene *world, uint32_t object);
