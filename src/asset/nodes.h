// Questions about a model's tree of nodes.
#pragma once

#include "asset/model.h"

// Whether there is such a node, and the scene holds it.
static inline bool model_has_node(const asset_model *model, uint32_t node)
{
    return node < model->info.node_count && model->info.nodes[node].is_in_scene;
}

// Whether it is `root` or lies under it. Every node lies under QL_NO_NODE.
static inline bool node_is_under(const asset_model *model, uint32_t root, uint32_t node)
{
    return root == QL_NO_NODE ||
           (model->nodes[node].place >= model->nodes[root].place && model->nodes[node].place < model->nodes[root].end);
}

typedef struct part_range {
    uint32_t first, end;
} part_range;

part_range model_parts_under(const asset_model *model, uint32_t root);

// An axis that the node flattens is taken as it was before.
affine node_from_model(const asset_model *model, uint32_t node);

// QL_NO_NODE if the scene has none of that name.
uint32_t model_find_node(const asset_model *model, const char *name);

// Never 0.
uint64_t name_key(const char *name);

// Names a node in a way that outlasts a reload. A zeroed one names none.
typedef struct node_mark {
    uint64_t key;
    uint32_t node; // Where it was last found.
} node_mark;

node_mark model_mark_node(const asset_model *model, uint32_t node);

// The node in the same place, if it has the same name; or else the first that has. QL_NO_NODE if there is none.
uint32_t model_follow_mark(const asset_model *model, node_mark *mark);
