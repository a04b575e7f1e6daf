// Shows a picture of data as colours. Sky is black, but in a velocity picture.
#include "asset/picture_colors.h"

#include "base/memory.h"

#include "asset/srgb.h"
#include "base/maths.h"

#include <float.h>
#include <stdlib.h>

typedef struct value_range {
    float least, most;
} value_range;

// Of the finite magnitudes above zero.
static value_range find_range(const float *values, size_t count)
{
    value_range range = {FLT_MAX, 0};
    for (size_t i = 0; i < count; i++) {
        float magnitude = fabsf(values[i]);
        if (magnitude > 0 && isfinite(magnitude))
            range = (value_range){MIN(range.least, magnitude), MAX(range.most, magnitude)};
    }
    return range;
}

// White at the nearest and dark grey at the farthest, on a logarithmic scale.
static float3 depth_color(float depth_m, value_range range)
{
    if (!(depth_m > 0))
        return glms_vec3_zero();

    float farness = range.most > range.least ? logf(depth_m / range.least) / logf(range.most / range.least) : 0;
    return glms_vec3_broadcast(1 - 0.85f * farness);
}

// Steps of the R3 low-discrepancy sequence keep near numbers far apart in colour.
static float3 id_color(double id)
{
    if (!(id > 0))
        return glms_vec3_zero();

    float3 spread = {
        {(float)fmod(id * 0.8191725134, 1), (float)fmod(id * 0.6710436067, 1), (float)fmod(id * 0.5497004779, 1)}};
    return glms_vec3_adds(glms_vec3_scale(spread, 0.8f), 0.2f);
}

static float3 data_color(ql_aov aov, const float *values, value_range range)
{
    if (aov == QL_AOV_DEPTH)
        return depth_color(values[0], range);
    if (aov == QL_AOV_ID)
        return id_color(values[0]);
    if (aov == QL_AOV_VELOCITY) {
        float scale = 0.5f / MAX(range.most, 1); // Grey is still; red is to the right, and green down.
        return (float3){{0.5f + values[0] * scale, 0.5f + values[1] * scale, 0.5f}};
    }

    float3 value = {{values[0], values[1], values[2]}};
    if (aov == QL_AOV_NORMAL)
        return glms_vec3_norm2(value) > 0 ? glms_vec3_adds(glms_vec3_scale(value, 0.5f), 0.5f) : value;
    return (float3){{srgb_from_linear(value.x), srgb_from_linear(value.y), srgb_from_linear(value.z)}};
}

uint8_t *picture_colors(const ql_picture *picture)
{
    size_t count = (size_t)picture->width * picture->height;
    uint8_t *colors = memory_allocate(3 * count);
    if (!colors)
        return NULL;

    if (picture->aov == QL_AOV_DISPLAY) {
        for (size_t i = 0; i < count; i++)
            for (size_t channel = 0; channel < 3; channel++)
                colors[3 * i + channel] = picture->bytes[4 * i + channel];
        for (size_t i = 0; picture->has_alpha && i < 3 * count; i++)
            colors[i] = (uint8_t)((colors[i] * picture->bytes[i / 3 * 4 + 3] + 127) / 255);
        return colors;
    }

    value_range range = find_range(picture->values, count * picture->channels);
    for (size_t i = 0; i < count; i++) {
        float3 color = data_color(picture->aov, &picture->values[i * picture->channels], range);
        for (size_t channel = 0; channel < 3; channel++)
            colors[3 * i + channel] = (uint8_t)(fminf(fmaxf(color.raw[channel], 0), 1) * 255 + 0.5f);
    }
    return colors;
}
