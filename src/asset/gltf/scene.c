// Checks the node tree, and walks it without recursion.
#include "asset/gltf/scene.h"

#include "asset/gltf/labels.h"

#define MOST_TRANSFORM 1e15 // For scales and translations, whose squares must fit a float.

typedef struct node_state {
    uint32_t parent;     // Or GLTF_NONE.
    uint32_t climb_mark; // One more than the node from which the search for cycles reached it.
    bool queued;
    bool has_parts;
} node_state;

typedef struct walk {
    node_state *nodes;
    uint32_t *stack; // Has room for every node, since none is queued twice.
    uint32_t depth, visited;
    ql_model_node *described;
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

    const json_t *object = gltf_item(&reader->scenes, scene == GLTF_NONE ? 0 : scene);
    const json_t *roots = gltf_array(reader, object, "nodes");
    reader->model->info.extras = gltf_keep_extras(reader, object);
    for (size_t i = json_array_size(roots); i-- > 0;) {
        uint32_t node = gltf_index_at(reader, roots, i, &reader->nodes);
        if (node != GLTF_NONE && tree->nodes[node].parent != GLTF_NONE)
            GLTF_MALFORMED(reader, AT(roots, NULL), "node %u is no root: it is a child of node %u", node,
                           tree->nodes[node].parent);
        queue(tree, node);
    }
}

// The file's own numbers where it has them, since a matrix forgets which axes were mirrored.
static ql_transform describe_transform(gltf_reader *reader, const json_t *node, const affine *parent_from_node)
{
    if (gltf_has(node, "matrix"))
        return affine_to_transform(parent_from_node);

    float rotation[4] = {0, 0, 0, 1};
    float scale[3] = {1, 1, 1};
    gltf_floats(reader, node, "rotation", rotation, 4);
    gltf_floats(reader, node, "scale", scale, 3);
    return (ql_transform){parent_from_node->translation,
                          {rotation[0], rotation[1], rotation[2], rotation[3]},
                          {scale[0], scale[1], scale[2]}};
}

static void visit(gltf_reader *reader, walk *tree, uint32_t index)
{
    asset_model *model = reader->model;
    const json_t *node = gltf_item(&reader->nodes, index);
    uint32_t parent = tree->nodes[index].parent;
    affine local = read_transform(reader, node);
    affine placement = parent == GLTF_NONE ? local : affine_multiply(&model->nodes[parent].model_from_node, &local);
    if (!gltf_check_transform(reader, node, &placement))
        return;

    model->nodes[index] = (model_node){placement, tree->visited, .end = tree->visited + 1};
    model->node_order[tree->visited++] = index;
    tree->described[index].is_in_scene = true;
    tree->described[index].transform = describe_transform(reader, node, &local);
    tree->described[index].model_transform = affine_to_transform(&placement);

    tree->nodes[index].has_parts = !gltf_place_zone(reader, index, &placement) && gltf_count_parts(reader, node);
    gltf_place_light(reader, index, &placement);
    gltf_place_camera(reader, index, &placement);

    const json_t *children = gltf_array(reader, node, "children");
    for (size_t i = json_array_size(children); i-- > 0;)
        queue(tree, gltf_index_at(reader, children, i, &reader->nodes));
}

// Only once all have been counted, so that too many are refused before any memory is filled.
static void place_meshes(gltf_reader *reader, const walk *tree)
{
    const asset_model *model = reader->model;
    for (uint32_t place = 0; place < tree->visited && gltf_ok(reader); place++) {
        uint32_t node = model->node_order[place];
        if (tree->nodes[node].has_parts)
            gltf_place_mesh(reader, node, &model->nodes[node].model_from_node);
    }
}

static void label_nodes(gltf_reader *reader, const walk *tree)
{
    const char **mesh_extras = GLTF_SCRATCH(reader, const char *, reader->meshes.count);
    for (uint32_t i = 0; mesh_extras && i < reader->nodes.count; i++) {
        const json_t *node = gltf_item(&reader->nodes, i);
        ql_model_node *described = &tree->described[i];
        uint32_t mesh = described->is_in_scene ? gltf_index(reader, node, "mesh", &reader->meshes) : GLTF_NONE;
        if (mesh != GLTF_NONE && !mesh_extras[mesh])
            mesh_extras[mesh] = gltf_keep_extras(reader, gltf_item(&reader->meshes, mesh));

        described->name = gltf_keep_name(reader, node);
        described->extras = gltf_keep_extras(reader, node);
        described->mesh_extras = mesh == GLTF_NONE ? "" : mesh_extras[mesh];
        described->has_mesh = mesh != GLTF_NONE;
        described->parent = tree->nodes[i].parent;
    }
}

static void find_ends(asset_model *model, const walk *tree)
{
    for (uint32_t place = tree->visited; place-- > 0;) {
        uint32_t node = model->node_order[place];
        uint32_t parent = tree->nodes[node].parent;
        if (parent != GLTF_NONE)
            model->nodes[parent].end = MAX(model->nodes[parent].end, model->nodes[node].end);
    }
}

void gltf_read_scene(gltf_reader *reader)
{
    asset_model *model = reader->model;
    uint32_t count = reader->nodes.count;
    walk tree = {.nodes = GLTF_SCRATCH(reader, node_state, count),
                 .stack = GLTF_SCRATCH(reader, uint32_t, count),
                 .described = gltf_allocate(reader, &model->memory, count, sizeof(ql_model_node))};
    model->nodes = gltf_allocate(reader, &model->memory, count, sizeof *model->nodes);
    model->node_order = gltf_allocate(reader, &model->memory, count, sizeof *model->node_order);
    model->info.nodes = tree.described;
    model->info.extras = "";
    if (!tree.nodes || !tree.stack || !tree.described || !model->nodes || !model->node_order)
        return;

    find_parents(reader, tree.nodes);
    refuse_cycles(reader, tree.nodes);
    queue_roots(reader, &tree);
    while (tree.depth > 0 && gltf_ok(reader))
        visit(reader, &tree, tree.stack[--tree.depth]);
    model->placed_node_count = tree.visited;
    place_meshes(reader, &tree);
    find_ends(model, &tree);
    label_nodes(reader, &tree);
}
