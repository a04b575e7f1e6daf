// A model's tree of nodes. Parts lie in the order of their nodes' places.
#include "asset/nodes.h"

#include <string.h>
#include <xxhash.h>

static uint32_t parts_before(const asset_model *model, uint32_t place)
{
    uint32_t low = 0;
    for (uint32_t high = model->info.instance_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (model->nodes[model->parts[middle].node].place < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

part_range model_parts_under(const asset_model *model, uint32_t root)
{
    return (part_range){parts_before(model, model->nodes[root].place), parts_before(model, model->nodes[root].end)};
}

affine node_from_model(const asset_model *model, uint32_t node)
{
    affine filled = model->nodes[node].model_from_node;
    float3 *axes = filled.linear.col;
    for (int axis = 0; axis < 3; axis++)
        if (glms_vec3_eq(axes[axis], 0))
            axes[axis] = glms_vec3_crossn(axes[(axis + 1) % 3], axes[(axis + 2) % 3]);

    affine inverse = affine_identity();
    affine_invert(&filled, &inverse);
    return inverse;
}

uint32_t model_find_node(const asset_model *model, const char *name)
{
    for (uint32_t i = 0; i < model->info.node_count; i++)
        if (model_has_node(model, i) && strcmp(model->info.nodes[i].name, name) == 0)
            return i;
    return QL_NO_NODE;
}

uint64_t name_key(const char *name)
{
    return XXH3_64bits(name, strlen(name)) | 1U;
}

node_mark model_mark_node(const asset_model *model, uint32_t node)
{
    return node == QL_NO_NODE ? (node_mark){0} : (node_mark){name_key(model->info.nodes[node].name), node};
}

static bool has_key(const asset_model *model, uint32_t node, uint64_t key)
{
    return model_has_node(model, node) && name_key(model->info.nodes[node].name) == key;
}

uint32_t model_follow_mark(const asset_model *model, node_mark *mark)
{
    if (has_key(model, mark->node, mark->key))
        return mark->node;

    bool is_named = mark->key != 0 && mark->key != name_key("");
    for (uint32_t i = 0; is_named && i < model->info.node_count; i++) {
        if (has_key(model, i, mark->key)) {
            mark->node = i;
            return i;
        }
    }
    return QL_NO_NODE;
}
