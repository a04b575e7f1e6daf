// Checks the node tree, and walks it without recursion.
#include "asset/gltf/scene.h"

#define MOST_TRANSFORM 1e15 // For scales and translations, whose squares must fit a float.

typedef struct node_state {
    uint32_t parent;     // Or GLTF_NONE.
    uint32_t climb_mark; // One more than the node from which the search for cycles reached it.
    bool queued;
    affine model_from_node;
} node_state;

typedef struct walk {
    node_state *nodes;
    uint32_t *stack; // Has room for every node, since none is queued twice.
    uint32_t depth;
} walk;

affine gltf_compose(ql_point translation, float4 rotation, float3 scale)
{
    affine result = {rotation_matrix((ql_quat){rotation.x, rotation.y, rotation.z, rotation.w}), translation};
    for (int axis = 0; axis < 3; axis++)
        result.linear.col[axis] = glms_vec3_scale(result.linear.col[axis], scale.raw[axis]);
    return result;
}

bool gltf_check_transform(gltf_reader *reader, const json_t *object, const affine *transform)
{
    if (!affine_is_finite(transform))
        return GLTF_MALFORMED(reader, AT(object, NULL), "has a transform that is not finite");

    ql_point at = transform->translation;
    double largest = fmax(fabs(at.x), fmax(fabs(at.y), fabs(at.z)));
    for (int axis = 0; axis < 3; axis++)
        largest = fmax(largest, glms_vec3_max(glms_vec3_abs(transform->linear.col[axis])));
    return largest <= MOST_TRANSFORM ||
           gltf_fail(reader, QL_ERROR_LIMIT, AT(object, NULL), "is moved or scaled by %g, and the limit is %g", largest,
                     MOST_TRANSFORM);
}

static affine read_transform(gltf_reader *reader, const json_t *node)
{
    if (gltf_has(node, "matrix")) {
        double columns[16] = {0};
        gltf_doubles(reader, node, "matrix", columns, 16);
        affine result = {.translation = {columns[12], columns[13], columns[14]}};
        for (int column = 0; column < 3; column++)
            for (int row = 0; row < 3; row++)
                result.linear.raw[column][row] = (float)columns[4 * column + row];
        return result;
    }

    double translation[3] = {0};
    float4 rotation = {{0, 0, 0, 1}};
    float3 scale = {{1, 1, 1}};
    gltf_doubles(reader, node, "translation", translation, 3);
    gltf_floats(reader, node, "rotation", rotation.raw, 4);
    gltf_floats(reader, node, "scale", scale.raw, 3);
    return gltf_compose((ql_point){translation[0], translation[1], translation[2]}, rotation, scale);
}

static void find_parents(gltf_reader *reader, node_state *nodes)
{
    for (uint32_t i = 0; i < reader->nodes.count; i++)
        nodes[i].parent = GLTF_NONE;

    for (uint32_t parent = 0; parent < reader->nodes.count; parent++) {
        const json_t *children = gltf_array(reader, gltf_item(&reader->nodes, parent), "children");
        for (size_t i = 0; i < json_array_size(children); i++) {
            uint32_t child = gltf_index_at(reader, children, i, &reader->nodes);
            if (child == GLTF_NONE)
                return;
            if (nodes[child].parent != GLTF_NONE)
                GLTF_MALFORMED(reader, AT(children, NULL), "node %u has two parents: it is already a child of node %u",
                               child, nodes[child].parent);
            nodes[child].parent = parent;
        }
    }
}

// Climbs from each node until it meets one that has been passed. Meeting its own trail is a cycle.
static void refuse_cycles(gltf_reader *reader, node_state *nodes)
{
    for (uint32_t start = 0; start < reader->nodes.count; start++) {
        uint32_t node = start;
        for (; node != GLTF_NONE && nodes[node].climb_mark == 0; node = nodes[node].parent)
            nodes[node].climb_mark = start + 1;
        if (node != GLTF_NONE && nodes[node].climb_mark == start + 1)
            GLTF_MALFORMED(reader, AT(gltf_item(&reader->nodes, node), NULL), "is its own ancestor, in a cycle");
    }
}

static void queue(walk *tree, uint32_t node)
{
    if (node != GLTF_NONE && !tree->nodes[node].queued) {
        tree->nodes[node].queued = true;
        tree->stack[tree->depth++] = node;
    }
}

// Nodes are queued last first, so that they come off the stack in the file's order.
static void queue_roots(gltf_reader *reader, walk *tree)
{
    uint32_t scene = gltf_index(reader, reader->root, "scene", &reader->scenes);
    if (reader->scenes.count == 0) {
        for (uint32_t node = reader->nodes.count; node-- > 0;)
            if (tree->nodes[node].parent == GLTF_NONE)
                queue(tree, node);
        return;
    }

    const json_t *roots = gltf_array(reader, gltf_item(&reader->scenes, scene == GLTF_NONE ? 0 : scene), "nodes");
    for (size_t i = json_array_size(roots); i-- > 0;) {
        uint32_t node = gltf_index_at(reader, roots, i, &reader->nodes);
        if (node != GLTF_NONE && tree->nodes[node].parent != GLTF_NONE)
            GLTF_MALFORMED(reader, AT(roots, NULL), "node %u is no root: it is a child of node %u", node,
                           tree->nodes[node].parent);
        queue(tree, node);
    }
}

static void visit(gltf_reader *reader, walk *tree, uint32_t index)
{
    const json_t *node = gltf_item(&reader->nodes, index);
    node_state *state = &tree->nodes[index];
    state->model_from_node = read_transform(reader, node);
    if (state->parent != GLTF_NONE)
        state->model_from_node = affine_multiply(&tree->nodes[state->parent].model_from_node, &state->model_from_node);
    if (!gltf_check_transform(reader, node, &state->model_from_node))
        return;

    if (!gltf_place_zone(reader, node, &state->model_from_node))
        gltf_place_mesh(reader, index, &state->model_from_node);
    gltf_place_light(reader, node, &state->model_from_node);
    gltf_place_camera(reader, node, &state->model_from_node);

    const json_t *children = gltf_array(reader, node, "children");
    for (size_t i = json_array_size(children); i-- > 0;)
        queue(tree, gltf_index_at(reader, children, i, &reader->nodes));
}

void gltf_read_scene(gltf_reader *reader)
{
    walk tree = {.nodes = GLTF_SCRATCH(reader, node_state, reader->nodes.count),
                 .stack = GLTF_SCRATCH(reader, uint32_t, reader->nodes.count)};
    if (!tree.nodes || !tree.stack)
        return;

    find_parents(reader, tree.nodes);
    refuse_cycles(reader, tree.nodes);
    queue_roots(reader, &tree);
    while (tree.depth > 0 && gltf_ok(reader))
        visit(reader, &tree, tree.stack[--tree.depth]);
}
