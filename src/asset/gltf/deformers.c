// Gives each node whose mesh is skinned or morphed its joints, their reach, and its weights.
#include "asset/gltf/motion.h"
#include "asset/gltf/primitive.h"
#include "asset/nodes.h"

typedef struct joint_reach {
    float3 min, max;
    float weight;
} joint_reach;

typedef struct deformer_work {
    model_deformer *made;
    model_joint *joints;
    joint_reach *reaches;
    float *target_reaches;
    model_part *parts;
    uint32_t part_count;
} deformer_work;

static const gltf_primitive *primitive_of(const gltf_reader *reader, const model_part *part)
{
    return reader->primitives.items[part->mesh];
}

static void read_joints(gltf_reader *reader, const json_t *skin, deformer_work *work)
{
    gltf_require(reader, skin, "joints");
    const json_t *nodes = gltf_array(reader, skin, "joints");
    const gltf_accessor *matrices = gltf_find_accessor(reader, AT(skin, "inverseBindMatrices"), 16, 16);
    size_t count = json_array_size(nodes);
    if (count == 0 || count > UINT16_MAX || (matrices && matrices->count < count))
        GLTF_MALFORMED(reader, AT(skin, "joints"),
                       "must list from 1 to 65,535 nodes, and no more than it has matrices");
    if (!gltf_spend(reader, AT(skin, "joints"), count * (sizeof(model_joint) + sizeof(joint_reach))))
        return;

    work->made->joints = work->joints = gltf_allocate(reader, &reader->model->memory, count, sizeof(model_joint));
    work->reaches = GLTF_SCRATCH(reader, joint_reach, count);
    for (uint32_t i = 0; work->joints && work->reaches && i < count; i++) {
        mat4s matrix = GLMS_MAT4_IDENTITY;
        if (matrices)
            gltf_read_floats(matrices, i, &matrix.m00);
        affine bound = {glms_mat4_pick3(matrix), {matrix.m30, matrix.m31, matrix.m32}};
        if (!affine_is_finite(&bound))
            GLTF_MALFORMED(reader, AT(skin, "inverseBindMatrices"), "number %u is not finite", i);

        uint32_t node = gltf_index_at(reader, nodes, i, &reader->nodes);
        work->joints[i] =
            (model_joint){joint_from_affine(&bound), .node = model_has_node(reader->model, node) ? node : UINT32_MAX};
        work->reaches[i] = (joint_reach){glms_vec3_broadcast(FLT_MAX), glms_vec3_broadcast(-FLT_MAX), 0};
        work->made->joint_count++;
    }
}

static void measure_primitive(gltf_reader *reader, const gltf_primitive *primitive, deformer_work *work)
{
    const gltf_bindings *bindings = &primitive->bindings;
    const gltf_accessor *positions = primitive->streams[STREAM_POSITIONS];
    uint32_t influences = work->made->joint_count > 0 ? 4 * bindings->set_count : 0;
    gltf_spend(reader, AT(positions->object, "count"),
               (uint64_t)positions->count * (influences + bindings->target_count)); // For the time.
    for (uint32_t vertex = 0; vertex < positions->count && gltf_ok(reader); vertex++) {
        for (uint32_t i = 0; i < bindings->target_count; i++)
            work->target_reaches[i] = fmaxf(work->target_reaches[i],
                                            glms_vec3_norm(gltf_read_offset(bindings->targets[i].positions, vertex)));

        uint32_t joints[4 * MOST_JOINT_SETS] = {0};
        float weights[4 * MOST_JOINT_SETS] = {1};
        float3 position = gltf_read_offset(positions, vertex);
        if (influences > 0)
            gltf_read_influences(bindings, vertex, joints, weights);
        for (uint32_t i = 0; i < influences; i++) {
            if (joints[i] >= work->made->joint_count) {
                GLTF_MALFORMED(reader, AT(primitive->object, NULL), "vertex %u has joint %u, but its skin has only %u",
                               vertex, joints[i], work->made->joint_count);
            } else if (weights[i] > 0) {
                joint_reach *reach = &work->reaches[joints[i]];
                *reach = (joint_reach){glms_vec3_minv(reach->min, position), glms_vec3_maxv(reach->max, position),
                                       reach->weight + weights[i]};
            }
        }
    }
}

static affine rest_placement(const asset_model *model, const model_joint *joint)
{
    affine bound = affine_from_joint(&joint->node_from_mesh);
    return joint->node == UINT32_MAX ? bound : affine_multiply(&model->nodes[joint->node].model_from_node, &bound);
}

// A primitive with no joints of its own goes with the chief one.
static void place_skinned(const asset_model *model, deformer_work *work)
{
    model_deformer *made = work->made;
    for (uint32_t i = 0; i < made->joint_count; i++) {
        const joint_reach *reach = &work->reaches[i];
        affine placement = rest_placement(model, &work->joints[i]);
        work->joints[i].half_size = glms_vec3_broadcast(-1);
        if (reach->weight == 0)
            continue;

        work->joints[i].centre = glms_vec3_center(reach->min, reach->max);
        work->joints[i].half_size = glms_vec3_sub(reach->max, work->joints[i].centre);
        made->chief = reach->weight > work->reaches[made->chief].weight ? i : made->chief;
        ql_bounds box = bounds_of_box(&placement, reach->min, reach->max);
        bounds_add(&made->rest_bounds, &box);
    }
    for (uint32_t i = 0; made->joint_count > 0 && i < work->part_count; i++)
        work->parts[i].model_from_mesh = rest_placement(model, &made->joints[made->chief]);
}

// Returns whether the node needs one.
static bool read_deformer(gltf_reader *reader, deformer_work *work)
{
    model_deformer *made = work->made;
    *made =
        (model_deformer){work->parts->node, .first_weight = reader->model->weight_count, .rest_bounds = bounds_empty()};
    bool has_joints = false;
    for (uint32_t i = 0; i < work->part_count; i++) {
        made->target_count = MAX(made->target_count, primitive_of(reader, &work->parts[i])->bindings.target_count);
        has_joints |= primitive_of(reader, &work->parts[i])->bindings.set_count > 0;
    }

    const json_t *skin =
        gltf_item(&reader->skins, gltf_index(reader, gltf_item(&reader->nodes, made->node), "skin", &reader->skins));
    if (skin && has_joints)
        read_joints(reader, skin, work);
    if (made->joint_count + made->target_count == 0 ||
        !gltf_spend(reader, AT(NULL, NULL), 2 * sizeof(float) * made->target_count))
        return false;

    made->target_reaches = work->target_reaches =
        gltf_allocate(reader, &reader->model->memory, made->target_count, sizeof(float));
    uint32_t pieces =
        reader->mesh_states[gltf_index(reader, gltf_item(&reader->nodes, made->node), "mesh", &reader->meshes)]
            .piece_count;
    for (uint32_t i = 0; work->target_reaches && i < MIN(work->part_count, pieces); i++)
        measure_primitive(reader, primitive_of(reader, &work->parts[i]), work);
    if (gltf_ok(reader))
        place_skinned(reader->model, work);
    return gltf_ok(reader);
}

static void read_weights(gltf_reader *reader)
{
    asset_model *model = reader->model;
    model->rest_weights = gltf_allocate(reader, &model->memory, model->weight_count, sizeof(float));
    for (uint32_t i = 0; model->rest_weights && i < model->deformer_count; i++) {
        const model_deformer *each = &model->deformers[i];
        const json_t *node = gltf_item(&reader->nodes, each->node);
        const json_t *owner = gltf_has(node, "weights")
                                  ? node
                                  : gltf_item(&reader->meshes, gltf_index(reader, node, "mesh", &reader->meshes));
        if (each->target_count > 0)
            gltf_floats(reader, owner, "weights", model->rest_weights + each->first_weight, each->target_count);
    }
}

void gltf_read_deformers(gltf_reader *reader)
{
    asset_model *model = reader->model;
    model_deformer *all = NULL;
    model->info.node_count = reader->nodes.count;
    for (uint32_t first = 0, end = 0; first < reader->parts.count && gltf_ok(reader); first = end) {
        model_part *parts = reader->parts.items;
        while (end < reader->parts.count && parts[end].node == parts[first].node)
            end++;

        model_deformer made;
        if (!read_deformer(reader, &(deformer_work){&made, .parts = parts + first, end - first}))
            continue;
        all = all ? all
                  : gltf_allocate(reader, &model->memory, MIN(reader->parts.count - first, reader->nodes.count),
                                  sizeof made);
        if (!all)
            return;

        all[model->deformer_count++] = made;
        model->weight_count += made.target_count;
        model->nodes[made.node].deformer = model->deformer_count;
        for (uint32_t i = first; i < end; i++)
            parts[i].deformer = model->deformer_count;
    }
    model->deformers = all;
    read_weights(reader);
}
