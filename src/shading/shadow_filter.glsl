// The three filters of a shadow map, for suns and lamps alike.
//
// Each texel is compared with the receiver's own plane at that texel, so a flat surface needs no bias at any slope.
// Depth is linear across a plane in a perspective map too, and a penumbra's width is linear in the depth between its
// caster and its receiver in both kinds.
#ifndef SHADING_SHADOW_FILTER_GLSL
#define SHADING_SHADOW_FILTER_GLSL

#include "shading/common.glsl"
#include "shading/lighting_shared.h"
#include "shading/shadow_map.glsl"

const float SPLINE_RADIUS = 1.15; // A disc of this many texels has the variance of the cubic B-spline.
const float GOLDEN_ANGLE = 2.39996323;

// A point as a map sees it.
struct receiver {
    vec2 texel;
    float depth;
    vec2 slope; // Of its plane's depth, for each texel.
    float penumbra_per_depth;
    float least_radius;
};

vec4 spline_weights(float t)
{
    float u = 1 - t;
    return vec4(u * u * u, 4 - 3 * t * t * (2 - t), 4 - 3 * u * u * (2 - u), t * t * t) / 6;
}

// Four texels, in a gather's order: bottom left, bottom right, top right, top left.
vec4 across_and_down(vec2 across, vec2 down)
{
    return across.xyyx * down.yyxx;
}

vec4 plane_depths(receiver point, vec2 top_left_centre, float step)
{
    float top_left = point.depth + dot(point.slope, top_left_centre - point.texel);
    return max(top_left + step * vec4(point.slope.y, point.slope.x + point.slope.y, point.slope.x, 0), 0);
}

#define MAP_GATHER(map, image, corner, channel)                                                                    \
    uintBitsToFloat(textureGather(usampler2DArray(uint_textures[nonuniformEXT(image)], samplers[SAMPLER_NEAREST]), \
                                  vec3((corner + map.offset) / map.image_size, map.layer), channel))

// How far above the receiver's plane the four texels round a corner are.
vec4 heights_round(gpu_shadow_map map, receiver point, vec2 corner)
{
    corner = clamp(corner, 1, map.size - 1);
    return MAP_GATHER(map, map.depth, corner, 0) - plane_depths(point, corner - 0.5, 1);
}

// Percentage-closer filtering (Reeves, Salesin and Cook 1987) of 4 x 4 texels.
float filter_spline(gpu_shadow_map map, receiver point)
{
    vec2 corner = floor(point.texel - 0.5);
    vec2 within = point.texel - 0.5 - corner;
    vec4 across = spline_weights(within.x);
    vec4 down = spline_weights(within.y);

    float light = 0;
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        ivec2 at = ivec2(i & 1, i >> 1) * 2;
        vec4 weights = across_and_down(vec2(across[at.x], across[at.x + 1]), vec2(down[at.y], down[at.y + 1]));
        light += dot(weights, step(heights_round(map, point, corner + at), vec4(0)));
    }
    return light;
}

// Donnelly and Lauritzen 2006, "Variance Shadow Maps", over 8 x 8 texels. Moments are taken about the receiver's plane,
// since the square of a whole depth has no precision to spare.
float filter_variance(gpu_shadow_map map, receiver point, float bleed_cut)
{
    vec2 corner = floor(point.texel / 2 - 0.5);
    vec2 within = point.texel / 2 - 0.5 - corner;
    vec4 across = spline_weights(within.x);
    vec4 down = spline_weights(within.y);

    vec2 moments = vec2(0);
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        ivec2 at = ivec2(i & 1, i >> 1) * 2;
        vec2 middle = clamp(2 * (corner + at), 2, map.size - 2);
        vec4 weights = across_and_down(vec2(across[at.x], across[at.x + 1]), vec2(down[at.y], down[at.y + 1]));
        vec4 heights = MAP_GATHER(map, map.moments, middle, 0) - plane_depths(point, middle - 1, 2);
        vec4 deviations = MAP_GATHER(map, map.moments, middle, 1);
        moments += vec2(dot(weights, heights), dot(weights, heights * heights + deviations * deviations));
    }

    // Chebyshev's bound, whose tail is where light bleeds through.
    float bound = moments.x <= 0 ? 1 : 1 - square(moments.x) / max(moments.y, 1e-37);
    return saturate((bound - bleed_cut) / (1 - bleed_cut));
}

// No penumbra that reaches the point is wider than this.
float widest_radius(gpu_shadow_map map, receiver point)
{
    ivec2 tile = ivec2(point.texel) >> map.tile_shift;
    int last = int(map_tiles_across(map)) - 1;
    float nearest = 0;
    [[unroll]] for (int i = 0; i < 9; i++)
    {
        uvec2 neighbour = clamp(tile + ivec2(i % 3, i / 3) - 1, 0, last);
        nearest = max(nearest, map.tiles.at[0].nearest[map_tile_place(map, neighbour)]);
    }
    return min((nearest - point.depth) * point.penumbra_per_depth, 0.7 * min(1 << map.tile_shift, map.size / 4));
}

// The radius of the penumbra that the point lies in. Taps spiral out evenly in the logarithm of distance, so that near
// and far casters are both found; one counts for little if its own penumbra would not reach the point.
float find_radius(gpu_shadow_map map, receiver point, float widest, float angle)
{
    const int taps = 8;
    float growth = pow(widest, 1.0 / (taps - 1));
    float distance = 0.7 * pow(growth, angle / (2 * PI) - 1);
    vec2 sums = vec2(0);
    for (int tap = 0; tap < taps; tap++, distance *= growth, angle += GOLDEN_ANGLE) {
        vec2 corner = round(point.texel + distance * vec2(cos(angle), sin(angle)));
        vec4 radii = min(heights_round(map, point, corner) * point.penumbra_per_depth, widest);
        vec4 reach = min((radii + 1) / (distance + 1), 1);
        vec4 weights = mix(vec4(0), reach * reach * reach, greaterThan(radii, vec4(0)));
        sums += vec2(dot(weights, radii), dot(weights, vec4(1)));
    }
    return sums.x / max(sums.y, 1e-20);
}

// Bilinear taps on a disc (Vogel 1979). The first half cover all of it, and if they agree the rest are skipped. A texel
// too low to hide the light from that far aside, such as the surface's own curve, has no say.
float filter_disc(gpu_shadow_map map, receiver point, float radius, float blur, float angle)
{
    const int taps = 16;
    vec2 sums = vec2(0);
    for (int i = 0; i < taps && (i != taps / 2 || (sums.x > 0 && sums.x < sums.y)); i++) {
        int tap = taps - 1 - (2 * i + i / (taps / 2)) % taps;
        float distance = radius * sqrt((tap + 0.5) / taps);
        float turn = angle + tap * GOLDEN_ANGLE;
        vec2 place = point.texel + distance * vec2(cos(turn), sin(turn));
        vec2 corner = round(place);
        vec2 within = place - corner + 0.5;

        vec4 heights = heights_round(map, point, corner);
        vec4 is_open = step(heights, vec4(0));
        vec4 has_say = max(is_open, step(distance - blur, 3 * heights * point.penumbra_per_depth));
        vec4 weights = has_say * across_and_down(vec2(1 - within.x, within.x), vec2(1 - within.y, within.y));
        sums += vec2(dot(weights, is_open), dot(weights, vec4(1)));
    }
    return sums.y > 0 ? sums.x / sums.y : 0;
}

// The share of the light that reaches the point. `noise` is from 0 to 1. The default filter is Fernando 2005,
// "Percentage-Closer Soft Shadows".
float map_light(gpu_shadows shadows, gpu_shadow_map map, receiver point, float noise)
{
    if (shadows.method == FILTER_VARIANCE)
        return filter_variance(map, point, shadows.bleed_cut);

    float angle = 2 * PI * noise;
    float radius = point.least_radius;
    if (shadows.method == FILTER_PCSS) {
        float widest = widest_radius(map, point);
        if (widest > radius)
            radius = max(radius, find_radius(map, point, widest, angle));
    }
    if (radius <= SPLINE_RADIUS)
        return filter_spline(map, point);

    // A bilinear tap has a variance of a sixth, and a disc a quarter of its radius squared.
    return filter_disc(map, point, sqrt(square(radius) - 2.0 / 3), point.least_radius + 1, angle);
}

#endif
