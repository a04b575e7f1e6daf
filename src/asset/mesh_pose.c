#include "asset/mesh_pose.h"

static float3 apply_dual(const float4 *blend, float3 point)
{
    float size = glms_vec4_norm(blend[0]);
    float4 real = glms_vec4_divs(blend[0], size);
    float4 dual = glms_vec4_divs(blend[1], size);
    versors turn = glms_quat_init(real.x, real.y, real.z, real.w);
    versors shift = glms_quat_mul(glms_quat_init(dual.x, dual.y, dual.z, dual.w), glms_quat_conjugate(turn));
    return glms_vec3_muladds((float3){{shift.x, shift.y, shift.z}}, 2,
                             glms_quat_rotatev(turn, glms_vec3_mul(point, glms_vec3(blend[2]))));
}

static float3 skin_point(const mesh_pose *pose, const uint32_t *sets, uint32_t set_count, float3 point)
{
    float4 blend[3] = {0};
    float total = 0;
    for (size_t i = 0; i < 4 * (size_t)set_count; i++) {
        const uint32_t *words = sets + i / 4 * BINDING_SET_WORDS + i / 2 % 2;
        float weight = (float)(words[2] >> i % 2 * 16 & 0xFFFFU);
        if (weight == 0)
            continue;

        const float4 *joint = pose->palette + 3 * (size_t)(words[0] >> i % 2 * 16 & 0xFFFFU);
        float side = pose->is_dual && glms_vec4_dot(joint[0], blend[0]) < 0 ? -1 : 1;
        for (int row = 0; row < 3; row++)
            blend[row] = glms_vec4_muladds(joint[row], row < 2 ? side * weight : weight, blend[row]);
        total += weight;
    }

    float3 moved;
    for (int row = 0; row < 3; row++) {
        blend[row] = glms_vec4_divs(blend[row], total);
        moved.raw[row] = glms_vec4_dot(blend[row], glms_vec4(point, 1));
    }
    return pose->is_dual ? apply_dual(blend, point) : moved;
}

static float3 pose_point(const mesh_bindings *bindings, const mesh_pose *pose, uint32_t number, float3 point)
{
    const uint32_t *row = bindings->rows + number * binding_words(bindings->set_count, bindings->target_count);
    const float *weights = (const float *)(pose->palette + 3 * (size_t)pose->joint_count);
    for (uint32_t target = 0; target < bindings->target_count; target++) {
        float3 offset;
        memcpy(&offset, row + binding_words(bindings->set_count, target), sizeof offset);
        point = glms_vec3_muladds(offset, weights[target], point);
    }
    return pose->joint_count > 0 && bindings->set_count > 0 ? skin_point(pose, row, bindings->set_count, point) : point;
}

bool bvh_pose(const mesh_bvh *rest, const mesh_pose *pose, mesh_bvh *posed)
{
    // Its positions are wide, which takes up to half as much again.
    cluster_copies *copies = &posed->full;
    copies->words = memory_allocate(((size_t)rest->full.word_count * 3 / 2 + 1) * sizeof *copies->words);
    if (!copies->words)
        return false;

    const uint32_t *numbers = rest->bindings.numbers;
    for (uint32_t offset = 0; offset < rest->full.word_count;) {
        const bvh_cluster *source = bvh_cluster_at(rest, offset);
        bvh_cluster *copy = (bvh_cluster *)(copies->words + copies->word_count);
        size_t words_before = BVH_CLUSTER_WORDS + bvh_triangle_count(source);
        memcpy(copy, source, words_before * sizeof(uint32_t));
        copy->step = 0;
        for (size_t vertex = 0; vertex < bvh_vertex_count(source); vertex++) {
            float3 point = bvh_position(source, vertex);
            point = numbers ? pose_point(&rest->bindings, pose, *numbers++, point) : point;
            memcpy((uint32_t *)copy + words_before + 3 * vertex, &point, sizeof point);
        }
        copies->word_count += bvh_cluster_words(copy);
        offset += bvh_cluster_words(source);
    }
    copies->cluster_count = rest->full.cluster_count;
    copies->triangle_count = rest->full.triangle_count;
    return true;
}
