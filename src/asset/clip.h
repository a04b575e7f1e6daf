// A model's animations, and what they deform.
#pragma once

#include "base/maths.h"

enum {
    MOST_MORPH_TARGETS = 1024,
};

typedef struct node_pose {
    float3 position;
    float4 rotation;
    float3 scale;
} node_pose;

// An affine map in floats, by rows.
typedef struct joint_matrix {
    float rows[3][4];
} joint_matrix;

typedef enum channel_path {
    PATH_TRANSLATION,
    PATH_ROTATION,
    PATH_SCALE,
    PATH_WEIGHTS,
} channel_path;

typedef enum channel_curve {
    CURVE_LINEAR,
    CURVE_STEP,
    CURVE_CUBIC,
} channel_curve;

typedef struct clip_channel {
    uint32_t node;
    channel_path path;
    channel_curve curve;
    uint32_t key_count, width;
    const float *times_s; // They never fall. Channels often share them.
    const float
        *values; // `width` for each key; on a cubic curve, three times that: its slope in, itself, and its slope out.
} clip_channel;

typedef struct asset_clip {
    const clip_channel *channels;
    uint32_t channel_count;
} asset_clip;

// Where a time lies among some keys. Starts zeroed, and spares the search while the keys and the time stay the same.
typedef struct key_place {
    const float *times_s;
    float time_s;
    uint32_t key;
    float share, span_s; // Toward the next.
} key_place;

// Writes `width` floats.
void channel_sample(const clip_channel *channel, float time_s, key_place *place, float *values);

// The shorter way round.
float4 rotation_blend(float4 from, float4 to, float share);

typedef struct model_joint {
    joint_matrix node_from_mesh;
    uint32_t node;            // UINT32_MAX if the scene lacks it.
    float3 centre, half_size; // Of the vertices that it moves. Negative if there are none.
} model_joint;

// The skin and morph targets of one node's mesh.
typedef struct model_deformer {
    uint32_t node;
    const model_joint *joints;
    uint32_t joint_count;
    uint32_t chief; // The joint that moves the most. The mesh is placed by it, and deformed about it.
    uint32_t target_count, first_weight; // Among the model's.
    const float *target_reaches;         // The furthest that each moves a vertex.
    ql_bounds rest_bounds;
} model_deformer;

joint_matrix joint_from_affine(const affine *transform);
affine affine_from_joint(const joint_matrix *matrix);

static inline joint_matrix joint_from_pose(const node_pose *pose)
{
    mat3s linear = scaled_rotation((ql_quat){pose->rotation.x, pose->rotation.y, pose->rotation.z, pose->rotation.w},
                                   (ql_vec3){pose->scale.x, pose->scale.y, pose->scale.z});
    return (joint_matrix){{{linear.m00, linear.m10, linear.m20, pose->position.x},
                           {linear.m01, linear.m11, linear.m21, pose->position.y},
                           {linear.m02, linear.m12, linear.m22, pose->position.z}}};
}

// `outer` after `inner`.
static inline joint_matrix joint_multiply(const joint_matrix *outer, const joint_matrix *inner)
{
    const float last_row[4] = {0, 0, 0, 1};
    joint_matrix result;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            result.rows[row][column] =
                outer->rows[row][0] * inner->rows[0][column] + outer->rows[row][1] * inner->rows[1][column] +
                outer->rows[row][2] * inner->rows[2][column] + outer->rows[row][3] * last_row[column];
    return result;
}
