#version 460
// Makes a probe's quads of nearness, and blurs its light by GGX into its levels. Each sample reads the
// mean that is as wide as its share of the lobe, as the sky's filter does.
#include "gpu/prelude.glsl"

#include "features/probes/capture.glsl"
#include "shading/brdf.glsl"

layout(local_size_x = 64) in;

// Of a texel in a map with this side: a mean of `taps` squared, which lie half a texel apart.
float mean_nearness(probe_capture capture, uint side, ivec2 texel, int taps)
{
    float sum = 0;
    for (int i = 0; i < taps * taps; i++) {
        vec2 place = texel + 0.5 + (vec2(i % taps, i / taps) - (taps - 1) / 2.0) / 2;
        sum += capture.hits.at[map_index(ivec2(floor(place * (capture.side / side))), capture.side)].nearness;
    }
    return sum / (taps * taps);
}

void make_quad(probe_capture capture, uvec2_pointer quads, uint side, uint index, int taps)
{
    if (index >= PROBE_QUAD_COUNT(side))
        return;

    ivec2 first = ivec2(index % (side + 1), index / (side + 1)) - 1;
    vec4 nearness;
    for (int i = 0; i < 4; i++)
        nearness[i] = mean_nearness(capture, side, first + ivec2(i % 2, i / 2), taps);
    quads.at[index] = uvec2(packHalf2x16(nearness.xy), packHalf2x16(nearness.zw));
}

// With one ray for each texel, outlines would be steps.
vec4 softened(probe_capture capture, ivec2 texel)
{
    const float weights[] = {0.2, 0.6, 0.2};
    vec4 sum = vec4(0);
    [[unroll]] for (int i = 0; i < 9; i++)
    {
        uint index = map_index(texel + ivec2(i % 3, i / 3) - 1, capture.side);
        sum += map_light_unpack(capture.means.at[index]) * (weights[i % 3] * weights[i / 3]);
    }
    return sum;
}

vec4 mean_in_lobe(probe_capture capture, vec3 middle, float alpha)
{
    // A wide lobe's levels have few texels, and can afford more samples.
    uint count = uint(clamp(512 * alpha, 16, 256));
    float coarsest = last_mean_level(capture.side);
    mat3 frame = frame_around(middle);
    vec4 sum = vec4(0);
    float total = 0;
    for (uint i = 0; i < count; i++) {
        vec3 halfway = ggx_sample(hammersley(i, count), alpha);
        vec3 way = reflect(vec3(0, 0, -1), halfway);
        if (way.z <= 0)
            continue;

        float radians = inversesqrt(count * ggx_distribution(vec3(0, 0, 1), halfway, alpha) / 4);
        uint level = uint(clamp(log2(radians * capture.side / MAP_RADIANS) + 0.5, 1, coarsest));
        sum += map_light(capture.means, capture.side, level, frame * way) * way.z;
        total += way.z;
    }
    return sum / total;
}

void main()
{
    probe_capture capture = params.captures.at[gl_WorkGroupID.z];
    uint thread = gl_GlobalInvocationID.x;
    make_quad(capture, capture.maps, capture.side, thread, 1);
    make_quad(capture, map_soft_quads(capture.maps, capture.side), PROBE_SOFT_SIDE, thread, 5);

    uvec2_pointer levels = map_levels(capture.maps, capture.side);
    if (thread < capture.side * capture.side)
        levels.at[thread] = map_light_pack(softened(capture, ivec2(thread % capture.side, thread / capture.side)));

    uint index = map_level_start(capture.side, 1) + thread;
    uint level = 1;
    while (level < map_last_level(capture.side) && index >= map_level_start(capture.side, level + 1))
        level++;

    uint side = map_level_side(capture.side, level);
    uint within = index - map_level_start(capture.side, level);
    if (within >= side * side)
        return;

    vec3 middle = map_direction(vec2(within % side, within / side) + 0.5, side);
    levels.at[index] = map_light_pack(mean_in_lobe(capture, middle, MAP_ALPHA_TEXELS / (capture.side >> level)));
}
