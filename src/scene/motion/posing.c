// From an object's tracks to its nodes' places, and its joints' palettes.
#include "scene/scene.h"

#include <string.h>

static void copy_pose(const asset_model *model, model_pose from, model_pose to)
{
    memcpy(to.nodes, from.nodes, model->info.node_count * sizeof *to.nodes);
    memcpy(to.weights, from.weights, model->weight_count * sizeof *to.weights);
}

static void blend_pose(const asset_model *model, model_pose toward, float share, model_pose pose)
{
    for (uint32_t i = 0; i < model->info.node_count; i++)
        pose.nodes[i] = (node_pose){glms_vec3_lerp(pose.nodes[i].position, toward.nodes[i].position, share),
                                    rotation_blend(pose.nodes[i].rotation, toward.nodes[i].rotation, share),
                                    glms_vec3_lerp(pose.nodes[i].scale, toward.nodes[i].scale, share)};
    for (uint32_t i = 0; i < model->weight_count; i++)
        pose.weights[i] = glm_lerp(pose.weights[i], toward.weights[i], share);
}

// Each track of a layer is laid over the layers under it, and fades in over the tracks before it.
static void play_tracks(object_motion *motion, double time_s)
{
    const asset_model *model = motion->model;
    const clip_track *tracks = motion->tracks.items;
    for (uint32_t i = 0; i < motion->tracks.count; i++) {
        bool is_first = i == 0 || tracks[i - 1].desc.layer != tracks[i].desc.layer;
        bool is_last = i + 1 == motion->tracks.count || tracks[i + 1].desc.layer != tracks[i].desc.layer;
        float fade = track_fade(&tracks[i], time_s);
        if (is_first && !(is_last && fade == 1))
            copy_pose(model, motion->pose, motion->spares[0]);
        if (is_first && fade == 1) {
            track_apply(&tracks[i], model, time_s, motion->pose, motion->are_driven);
        } else {
            copy_pose(model, motion->spares[0], motion->spares[1]);
            track_apply(&tracks[i], model, time_s, motion->spares[1], motion->are_driven);
            blend_pose(model, motion->spares[1], fade, motion->pose);
        }
    }
}

static void apply_edits(object_motion *motion, const object_rig *rig)
{
    const asset_model *model = motion->model;
    for (node_edit *edit = rig->edits.items; edit < rig->edits.items + rig->edits.count; edit++) {
        uint32_t node = edit->is_moved ? model_follow_mark(model, &edit->mark) : QL_NO_NODE;
        if (node == QL_NO_NODE)
            continue;

        const ql_transform *given = &edit->transform;
        float3 scale = float3_from(given->scale);
        motion->pose.nodes[node] =
            (node_pose){point_offset(given->position, (ql_point){0}),
                        {{given->rotation.x, given->rotation.y, given->rotation.z, given->rotation.w}},
                        glms_vec3_eq(scale, 0) ? GLMS_VEC3_ONE : scale};
        motion->are_driven[node] = true;
    }

    for (morph_edit *edit = motion->morphs.items; edit < motion->morphs.items + motion->morphs.count; edit++) {
        uint32_t node = model_follow_mark(model, &edit->mark);
        uint32_t deformer = node == QL_NO_NODE ? 0 : model->nodes[node].deformer;
        if (deformer && edit->target < model->deformers[deformer - 1].target_count)
            motion->pose.weights[model->deformers[deformer - 1].first_weight + edit->target] = edit->weight;
    }
}

static bool are_equal(const float *first, const float *second, uint32_t count)
{
    bool are_same = true;
    for (uint32_t i = 0; i < count; i++)
        are_same &= first[i] == second[i];
    return are_same;
}

static void place_nodes(object_motion *motion)
{
    const asset_model *model = motion->model;
    for (uint32_t place = 0; place < model->placed_node_count; place++) {
        uint32_t node = model->node_order[place];
        uint32_t parent = model->info.nodes[node].parent;
        motion->are_driven[node] |= parent != QL_NO_NODE && motion->are_driven[parent];

        joint_matrix placed;
        if (motion->are_driven[node]) {
            joint_matrix local = joint_from_pose(&motion->pose.nodes[node]);
            placed = parent == QL_NO_NODE ? local : joint_multiply(&motion->model_from_nodes[parent], &local);
        } else {
            placed = joint_from_affine(&model->nodes[node].model_from_node);
        }
        motion->have_moved[node] =
            !are_equal((const float *)&placed, (const float *)&motion->model_from_nodes[node], 12);
        motion->model_from_nodes[node] = placed;
    }
}

static joint_matrix joint_placement(const object_motion *motion, const model_joint *joint)
{
    return joint->node == UINT32_MAX ? joint->node_from_mesh
                                     : joint_multiply(&motion->model_from_nodes[joint->node], &joint->node_from_mesh);
}

// The square of the furthest that it takes any of its vertices from their places of rest.
static float reach_squared(const joint_matrix *matrix, const model_joint *joint)
{
    float sum = 0;
    for (int row = 0; row < 3; row++) {
        float shift = matrix->rows[row][3];
        float spread = 0;
        for (int column = 0; column < 3; column++) {
            float change = matrix->rows[row][column] - (float)(row == column);
            shift += change * joint->centre.raw[column];
            spread += fabsf(change) * joint->half_size.raw[column];
        }
        sum += (fabsf(shift) + spread) * (fabsf(shift) + spread);
    }
    return sum;
}

static void store_dual(const joint_matrix *matrix, float4 *rows)
{
    affine map = affine_from_joint(matrix);
    ql_transform parts = affine_to_transform(&map);
    rows[0] = (float4){{parts.rotation.x, parts.rotation.y, parts.rotation.z, parts.rotation.w}};
    versor shift = {matrix->rows[0][3] / 2, matrix->rows[1][3] / 2, matrix->rows[2][3] / 2, 0};
    glm_quat_mul(shift, rows[0].raw, rows[1].raw);
    rows[2] = (float4){{parts.scale.x, parts.scale.y, parts.scale.z, 0}};
}

// Joints are taken about the chief one, so that a figure which walks away from its origin needs no more padding for
// that. Returns the padding.
static float fill_joints(const object_motion *motion, const model_deformer *source, posed_deformer *posed)
{
    const float dual_bulge = 1.2f;
    posed->model_from_mesh = joint_placement(motion, &source->joints[source->chief]);
    affine chief = affine_from_joint(&posed->model_from_mesh);
    affine inverse = affine_identity();
    if (!affine_invert(&chief, &inverse))
        posed->model_from_mesh = joint_from_affine(&inverse);

    joint_matrix mesh_from_model = joint_from_affine(&inverse);
    float most_squared = 0;
    for (size_t i = 0; i < source->joint_count; i++) {
        if (source->joints[i].half_size.x < 0)
            continue;

        joint_matrix placed = joint_placement(motion, &source->joints[i]);
        joint_matrix matrix = joint_multiply(&mesh_from_model, &placed);
        float squared = reach_squared(&matrix, &source->joints[i]);
        most_squared = squared > most_squared ? squared : most_squared;
        if (motion->keeps_volume)
            store_dual(&matrix, posed->palette + 3 * i);
        else
            memcpy(posed->palette + 3 * i, &matrix, sizeof matrix);
    }
    return sqrtf(most_squared) * (motion->keeps_volume ? dual_bulge : 1);
}

static void pose_deformer(const object_motion *motion, const model_deformer *source, posed_deformer *posed)
{
    const float most_padding = 1e15f;
    const float *weights = motion->pose.weights + source->first_weight;
    float *kept_weights = (float *)(posed->palette + 3 * (size_t)source->joint_count);
    posed->has_changed |= !are_equal(weights, kept_weights, source->target_count);
    for (uint32_t i = 0; !posed->has_changed && i < source->joint_count; i++)
        posed->has_changed = source->joints[i].node != UINT32_MAX && motion->have_moved[source->joints[i].node];
    if (!posed->has_changed)
        return;

    float padding = source->joint_count > 0 ? fill_joints(motion, source, posed) : 0;
    for (uint32_t i = 0; i < source->target_count; i++)
        padding += fabsf(kept_weights[i] = weights[i]) * source->target_reaches[i];
    posed->padding = padding < most_padding ? padding : 0;
    if (posed->gathered_row)
        memcpy(motion->set->rows.items + posed->gathered_row - 1, posed->palette, posed->row_count * sizeof(float4));
}

void motion_pose(object_motion *motion, const object_rig *rig, double time_s)
{
    const asset_model *model = motion->model;
    for (uint32_t i = 0; i < model->info.node_count; i++)
        __builtin_prefetch(&motion->model_from_nodes[i]); // They come while the clips are sampled.
    copy_pose(model, (model_pose){model->rest_poses, model->rest_weights}, motion->pose);
    memset(motion->are_driven, 0, model->info.node_count);
    play_tracks(motion, time_s);
    apply_edits(motion, rig);
    place_nodes(motion);
    for (uint32_t i = 0; i < model->deformer_count; i++)
        pose_deformer(motion, &model->deformers[i], &motion->deformers[i]);
}

// Scales that multiply past what a float holds leave a point.
static affine finite_placement(const joint_matrix *matrix)
{
    affine placement = affine_from_joint(matrix);
    return affine_is_finite(&placement) ? placement : (affine){0};
}

affine motion_node_placement(const object_motion *motion, uint32_t node)
{
    return motion->are_driven[node] ? finite_placement(&motion->model_from_nodes[node])
                                    : motion->model->nodes[node].model_from_node;
}

affine motion_part_placement(const object_motion *motion, const model_part *part)
{
    if (part->deformer && motion->model->deformers[part->deformer - 1].joint_count > 0)
        return finite_placement(&motion->deformers[part->deformer - 1].model_from_mesh);
    if (!motion->are_driven[part->node])
        return part->model_from_mesh;

    affine placement = motion_node_placement(motion, part->node);
    if (part->is_at_node)
        return placement;

    affine unplaced = node_from_model(motion->model, part->node);
    affine node_from_mesh = affine_multiply(&unplaced, &part->model_from_mesh);
    return affine_multiply(&placement, &node_from_mesh);
}

static ql_bounds box_of_vertices(const mesh_bvh *triangles, const affine *from_mesh)
{
    ql_bounds bounds = bounds_empty();
    for (uint32_t offset = 0; offset < triangles->full.word_count;) {
        const bvh_cluster *copy = bvh_cluster_at(triangles, offset);
        for (size_t vertex = 0; vertex < bvh_vertex_count(copy); vertex++) {
            float3 position = bvh_position(copy, vertex);
            ql_point point = affine_apply(from_mesh, (ql_point){position.x, position.y, position.z});
            bounds_add(&bounds, &(ql_bounds){point, point});
        }
        offset += bvh_cluster_words(copy);
    }
    return bounds;
}

// Or NULL, if it is cloth or is not deformed.
static const model_deformer *deformer_of(const scene *world, const gpu_instance *row)
{
    const scene_skin *skin = row->placement.flags & INSTANCE_SKINNED ? skin_at(&world->motion, row->node_number) : NULL;
    const asset_model *model = skin && !skin->sheet && skin->owner ? skin->owner->model : NULL;
    return model ? &model->deformers[model->parts[skin->part].deformer - 1] : NULL;
}

ql_bounds instance_jointed_box(const scene *world, const gpu_instance *row, const affine *from_world)
{
    const model_deformer *source = deformer_of(world, row);
    affine world_from_mesh = instance_placement(row);
    affine placement = affine_multiply(from_world, &world_from_mesh);
    if (!source || source->joint_count == 0)
        return instance_box(world, row, &placement);

    const object_motion *motion = skin_at(&world->motion, row->node_number)->owner;
    float morphed = 0;
    for (uint32_t i = 0; i < source->target_count; i++)
        morphed += fabsf(motion->pose.weights[source->first_weight + i]) * source->target_reaches[i];

    ql_bounds bounds = bounds_empty();
    affine world_from_model = object_placement(world, motion->object);
    affine from_model = affine_multiply(from_world, &world_from_model);
    for (const model_joint *joint = source->joints; joint < source->joints + source->joint_count; joint++) {
        joint_matrix placed = joint_placement(motion, joint);
        affine model_from_mesh = finite_placement(&placed);
        placement = affine_multiply(&from_model, &model_from_mesh);
        float3 reach = glms_vec3_adds(joint->half_size, morphed);
        ql_bounds box =
            bounds_of_box(&placement, glms_vec3_sub(joint->centre, reach), glms_vec3_add(joint->centre, reach));
        if (joint->half_size.x >= 0)
            bounds_add(&bounds, &box);
    }
    return bounds;
}

ql_bounds instance_posed_box(scene *world, const gpu_instance *row, const affine *from_world, bool is_exact)
{
    const model_deformer *source = deformer_of(world, row);
    const mesh_bvh *posed =
        source && (is_exact || source->joint_count == 0) ? skin_triangles(world, row->node_number) : NULL;
    if (!posed || posed->full.cluster_count == 0)
        return instance_jointed_box(world, row, from_world);

    affine world_from_mesh = instance_placement(row);
    affine placement = affine_multiply(from_world, &world_from_mesh);
    return box_of_vertices(posed, &placement);
}
