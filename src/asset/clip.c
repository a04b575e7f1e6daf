// Samples channels, as the glTF specification's appendix C has it.
#include "asset/clip.h"

#include <string.h>

static void find_key(const clip_channel *channel, float time_s, key_place *place)
{
    const float *times_s = channel->times_s;
    uint32_t key = 0;
    for (uint32_t count = channel->key_count; count > 1; count -= count / 2)
        key += times_s[key + count / 2] <= time_s ? count / 2 : 0;

    float span_s = key + 1 < channel->key_count && time_s > times_s[key] ? times_s[key + 1] - times_s[key] : 0;
    *place = (key_place){times_s, time_s, key, span_s > 0 ? (time_s - times_s[key]) / span_s : 0, span_s};
}

// Between near neighbours, a straight line is within a thousandth of a degree of the arc.
float4 rotation_blend(float4 from, float4 to, float share)
{
    const float near_cosine = 0.9985f;
    float cosine = from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w;
    float2 weights = {{1 - share, share}};
    if (fabsf(cosine) < near_cosine) {
        float angle = acosf(fabsf(cosine));
        weights = glms_vec2_divs((float2){{sinf(angle * weights.x), sinf(angle * share)}}, sinf(angle));
    }

    float4 result;
    for (int i = 0; i < 4; i++)
        result.raw[i] = weights.x * from.raw[i] + copysignf(weights.y, cosine) * to.raw[i];
    return result;
}

static void sample_cubic(const clip_channel *channel, const key_place *place, float *values)
{
    size_t width = channel->width;
    const float *own = channel->values + (3 * (size_t)place->key + 1) * width;
    float t = place->share;
    float rest = 1 - t;
    for (size_t i = 0; i < width; i++)
        values[i] = t == 0 ? own[i]
                           : rest * rest * ((1 + 2 * t) * own[i] + t * place->span_s * own[width + i]) +
                                 t * t * ((3 - 2 * t) * own[3 * width + i] - rest * place->span_s * own[2 * width + i]);
    if (channel->path == PATH_ROTATION)
        glm_quat_normalize(values);
}

void channel_sample(const clip_channel *channel, float time_s, key_place *place, float *values)
{
    if (place->times_s != channel->times_s || place->time_s != time_s)
        find_key(channel, time_s, place);
    if (channel->curve == CURVE_CUBIC) {
        sample_cubic(channel, place, values);
        return;
    }

    float share = channel->curve == CURVE_STEP ? 0 : place->share;
    const float *own = channel->values + (size_t)place->key * channel->width;
    const float *next = share > 0 ? own + channel->width : own;
    if (channel->path == PATH_ROTATION) {
        float4 rotation = rotation_blend((float4){{own[0], own[1], own[2], own[3]}},
                                         (float4){{next[0], next[1], next[2], next[3]}}, share);
        memcpy(values, &rotation, sizeof rotation);
        return;
    }
    for (uint32_t i = 0; i < channel->width; i++)
        values[i] = own[i] + share * (next[i] - own[i]);
}

joint_matrix joint_from_affine(const affine *transform)
{
    const float3 *axes = transform->linear.col;
    ql_point at = transform->translation;
    return (joint_matrix){{{axes[0].x, axes[1].x, axes[2].x, (float)at.x},
                           {axes[0].y, axes[1].y, axes[2].y, (float)at.y},
                           {axes[0].z, axes[1].z, axes[2].z, (float)at.z}}};
}

affine affine_from_joint(const joint_matrix *matrix)
{
    affine result = {.translation = {matrix->rows[0][3], matrix->rows[1][3], matrix->rows[2][3]}};
    for (int column = 0; column < 3; column++)
        result.linear.col[column] =
            (float3){{matrix->rows[0][column], matrix->rows[1][column], matrix->rows[2][column]}};
    return result;
}
