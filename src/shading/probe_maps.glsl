// The maps of one reflection probe.
//
//     light      x: the radiance of surfaces, in cd/m², as an emission. y: the share that is sky, as a float
//     nearness   1 / distance, and 0 for sky, in half floats. A quad has the four texels round one corner
//
// The sky is left out, so that it is as sharp and as new as anywhere else. Each level of light has half the side of the
// last, and is blurred by a lobe with twice the alpha. The first is sharp, and the last, with an alpha of 1, is the
// cosine's mean.
#ifndef SHADING_PROBE_MAPS_GLSL
#define SHADING_PROBE_MAPS_GLSL

#include "shading/gbuffer.glsl"
#include "shading/probes_shared.h"

const float MAP_ALPHA_TEXELS = 4; // A level's alpha, times its side.
const float MAP_RADIANS = 3.545;  // A texel's mean width, times the side: the root of 4 pi.

// The folds are put underfoot. `place` is in texels.
vec3 map_direction(vec2 place, uint side)
{
    return direction_from_octahedral(place * 2 / side - 1).xzy;
}

vec2 map_place(vec3 direction, uint side)
{
    return (octahedral_from_direction(direction.xzy) * 0.5 + 0.5) * side;
}

// A texel past an edge is the one that mirrors it about that edge's middle.
uint map_index(ivec2 texel, uint side)
{
    ivec2 inside = min(max(texel, -1 - texel), 2 * int(side) - 1 - texel);
    inside = mix(inside, int(side) - 1 - inside, notEqual(inside, texel).yx);
    return inside.y * side + inside.x;
}

vec4 bilinear_weights(vec2 fraction)
{
    return vec2(1 - fraction.x, fraction.x).xyxy * vec2(1 - fraction.y, fraction.y).xxyy;
}

uint map_last_level(uint side)
{
    return findMSB(side) - 2;
}

uint map_level_side(uint side, uint level)
{
    return max(side >> level, PROBE_LEAST_LEVEL_SIDE);
}

uint map_level_start(uint side, uint level)
{
    return (side * side - (side * side >> 2 * level)) / 3 * 4;
}

uvec2_pointer map_soft_quads(uvec2_pointer maps, uint side)
{
    return SKIP(uvec2, maps, PROBE_QUAD_COUNT(side));
}

uvec2_pointer map_levels(uvec2_pointer maps, uint side)
{
    return SKIP(uvec2, maps, PROBE_QUAD_COUNT(side) + PROBE_QUAD_COUNT(PROBE_SOFT_SIDE));
}

uvec2 map_light_pack(vec4 light)
{
    return uvec2(pack_emission(max(light.rgb, 1e-30)), floatBitsToUint(light.a));
}

vec4 map_light_unpack(uvec2 words)
{
    return vec4(unpack_emission(words.x), uintBitsToFloat(words.y));
}

vec4 map_light(uvec2_pointer levels, uint side, uint level, vec3 direction)
{
    uint level_side = map_level_side(side, level);
    uint start = map_level_start(side, level);
    vec2 place = map_place(direction, level_side) - 0.5;
    vec4 weights = bilinear_weights(fract(place));
    vec4 sum = vec4(0);
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        uint index = map_index(ivec2(floor(place)) + ivec2(i % 2, i / 2), level_side);
        sum += map_light_unpack(levels.at[start + index]) * weights[i];
    }
    return sum;
}

vec4 map_light_in_lobe(uvec2_pointer levels, uint side, vec3 direction, float alpha)
{
    float widths = alpha * side / MAP_ALPHA_TEXELS;
    float level = widths < 2 ? widths / 2 : log2(widths);
    uint finer = min(uint(level), map_last_level(side) - 1);
    return mix(map_light(levels, side, finer, direction), map_light(levels, side, finer + 1, direction), level - finer);
}

// Of the four texels round a direction, which may have any length but 0.
vec4 map_nearness(uvec2_pointer quads, uint side, vec3 direction, out vec4 weights)
{
    vec2 place = map_place(direction, side) + 0.5;
    uvec2 corner = min(uvec2(place), side);
    uvec2 quad = quads.at[corner.y * (side + 1) + corner.x];
    weights = bilinear_weights(fract(place));
    return vec4(unpackHalf2x16(quad.x), unpackHalf2x16(quad.y));
}

#endif
