// Morphs and skins a vertex. Dual quaternions are from Kavan et al. 2008, "Geometric Skinning with Approximate Dual
// Quaternion Blending".
#ifndef SCENE_MOTION_SKIN_GLSL
#define SCENE_MOTION_SKIN_GLSL

#include "asset/weave_shared.h"
#include "scene/cluster.glsl"
#include "scene/motion/skin_shared.h"

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer stream_of_sets
{
    uvec4 at[]; // Four joints, and then their weights.
};

gpu_address binding_of(gpu_skin skin, cluster source, uint vertex)
{
    uint words = skin.set_count * BINDING_SET_WORDS + skin.target_count * BINDING_TARGET_WORDS;
    return skin.bindings + uint64_t(cluster_binding(source, vertex)) * (4 * words);
}

// `part` is 0 for the position, and 1 for the normal.
vec3 morph_offset(gpu_skin skin, skin_row_pointer palette, gpu_address binding, uint part)
{
    precise vec3 sum = vec3(0);
    stream_of_vec3 offsets = stream_of_vec3(binding + 4 * skin.set_count * BINDING_SET_WORDS);
    for (uint target = 0; target < skin.target_count; target++) {
        float weight = palette.at[3 * skin.joint_count + target / 4].value[target % 4];
        if (weight != 0)
            sum += weight * offsets.at[2 * target + part];
    }
    return sum;
}

mat3x4 matrix_from_dual(mat3x4 blend)
{
    float size = inversesqrt(dot(blend[0], blend[0]));
    vec4 q = blend[0] * size;
    vec4 dual = blend[1] * size;
    vec3 shift = 2 * (q.w * dual.xyz - dual.w * q.xyz + cross(q.xyz, dual.xyz));
    mat3 turn = mat3(q.w * q.w - dot(q.xyz, q.xyz)) + 2 * outerProduct(q.xyz, q.xyz) +
                2 * q.w * mat3(0, -q.z, q.y, q.z, 0, -q.x, -q.y, q.x, 0);
    return mat3x4(turn[0] * blend[2].xyz, shift.x, turn[1] * blend[2].xyz, shift.y, turn[2] * blend[2].xyz, shift.z);
}

// In these, a matrix's columns are the map's rows.
mat3x4 palette_joint(skin_row_pointer palette, uint joint)
{
    return mat3x4(palette.at[3 * joint].value, palette.at[3 * joint + 1].value, palette.at[3 * joint + 2].value);
}

// Returns their weight. No branch parts the two, so they are fetched together.
float add_two_joints(gpu_skin skin, skin_row_pointer palette, uint joint_word, uint weight_word, inout mat3x4 sum)
{
    if (weight_word == 0)
        return 0;

    vec2 weights = unpackUnorm2x16(weight_word);
    uvec2 joints = uvec2(joint_word & 0xffff, joint_word >> 16);
    joints = mix(joints, joints.yx, equal(weights, vec2(0)));
    [[unroll]] for (uint i = 0; i < 2; i++)
    {
        mat3x4 joint = palette_joint(palette, joints[i]);
        float side = skin.kind == SKIN_DUAL && dot(joint[0], sum[0]) < 0 ? -1 : 1;
        precise mat3x4 added = sum + mat3x4(side * joint[0], side * joint[1], joint[2]) * weights[i];
        sum = added;
    }
    return weights.x + weights.y;
}

mat3x4 skin_matrix(gpu_skin skin, skin_row_pointer palette, gpu_address binding)
{
    if (skin.joint_count == 0 || skin.set_count == 0)
        return mat3x4(1);

    precise mat3x4 sum = mat3x4(0);
    float total = 0;
    for (uint set = 0; set < skin.set_count; set++) {
        uvec4 words = stream_of_sets(binding).at[set];
        total += add_two_joints(skin, palette, words.x, words.z, sum);
        total += add_two_joints(skin, palette, words.y, words.w, sum);
    }
    sum /= total;
    return skin.kind == SKIN_DUAL ? matrix_from_dual(sum) : sum;
}

mat3x4 cloth_matrix(gpu_skin skin, skin_row_pointer palette, vec3 rest)
{
    uvec3 bits = floatBitsToUint(rest);
    uint slot = weave_hash(bits.x, bits.y, bits.z);
    weave_key key;
    do
        key = weave_key_pointer(skin.bindings).at[slot++ & skin.key_mask];
    while (key.particle != NO_PARTICLE && key.rest != rest);
    return key.particle == NO_PARTICLE ? mat3x4(1) : palette_joint(palette, key.particle);
}

// Returns the vertex's matrix, and adds its morphs to `morphed`: its position if `part` is 0, or else its normal.
mat3x4 skin_vertex(gpu_skin skin, skin_row_pointer palette, cluster source, uint vertex, vec3 rest, uint part,
                   inout vec3 morphed)
{
    if (skin.kind == SKIN_CLOTH)
        return cloth_matrix(skin, palette, rest);
    if (!cluster_has_flag(source, CLUSTER_HAS_BINDINGS))
        return mat3x4(1);

    gpu_address binding = binding_of(skin, source, vertex);
    morphed += morph_offset(skin, palette, binding, part);
    return skin_matrix(skin, palette, binding);
}

vec3 skin_position(gpu_skin skin, skin_row_pointer palette, cluster source, uint vertex, vec3 rest)
{
    precise vec3 position = rest;
    mat3x4 matrix = skin_vertex(skin, palette, source, vertex, rest, 0, position);
    position = vec4(position, 1) * matrix;
    return position;
}

// Turns a triangle's normals and tangents.
void skin_directions(gpu_skin skin, cluster source, uvec3 vertices, mat3 rest, inout mat3 normals,
                     inout mat3x4 tangents)
{
    [[unroll]] for (int i = 0; i < 3; i++)
    {
        mat3 rows = mat3(skin_vertex(skin, skin.now, source, vertices[i], rest[i], 1, normals[i]));
        mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
        normals[i] = normalize_or(normals[i] * cofactors, normals[i]);
        tangents[i].xyz = tangents[i].xyz * rows;
    }
}

#endif
