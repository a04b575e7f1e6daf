// The three filters of a shadow map, for suns and lamps alike.
//
// A texel hides the light if it is nearer to it than the receiver, and above the receiver's own plane. So a flat
// surface needs no bias at any slope, and a wall casts nothing on the floor before it.
//
// Depth is linear across a plane in a perspective map too, and a penumbra's width is linear in the depth between its
// caster and its receiver in both kinds.
#ifndef SHADING_SHADOW_FILTER_GLSL
#define SHADING_SHADOW_FILTER_GLSL

#include "shading/common.glsl"
#include "shading/lighting_shared.h"
#include "shading/shadow_map.glsl"

const float SPLINE_RADIUS = 1.15; // A disc of this many texels has the variance of the cubic B-spline.
const int MOST_TAPS = 16;

// A point as a map sees it.
struct receiver {
    vec2 texel;
    float depth;
    vec2 slope; // Of its plane's depth, for each texel.
    float penumbra_per_depth;
    float least_radius;
};

// Where a pixel's taps start, and how many it may take.
struct tap_pattern {
    vec2 direction;
    float phase; // From 0 to 1.
    int count;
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

#define MAP_GATHER(map, image, corner, channel)                                                                       \
    uintBitsToFloat(                                                                                                  \
        textureGather(nonuniformEXT(usampler2DArray(uint_textures[nonuniformEXT(image)], samplers[SAMPLER_NEAREST])), \
                      vec3(((corner) + map.offset) / map.image_size, map.layer), channel))

// Four texels, as a receiver sees them.
struct quad {
    vec4 rises; // How much nearer to the light they are, or the receiver's plane is where that is nearer still.
    bvec4 hides;
};

// `spacing` is the distance between the texels' centres.
quad read_quad(gpu_shadow_map map, gpu_image image, receiver point, vec2 corner, float spacing)
{
    corner = clamp(corner, spacing, map.size - spacing);
    vec4 rises = MAP_GATHER(map, image, corner, 0) - max(point.depth, 0);
    vec4 plane = dot(point.slope, corner - point.texel) +
                 spacing / 2 * (point.slope.x * vec4(-1, 1, 1, -1) + point.slope.y * vec4(1, 1, -1, -1));
    return quad(max(rises, plane), greaterThan(rises, max(plane, 0)));
}

// Open ground that lies between the light and a caster says nothing of what is behind the caster. If it had a say,
// light would leak under the caster's foot, and far under it when the light is low.
vec4 say_of_open(vec4 rises, float caster_rise)
{
    return clamp(2 - rises * (3 / caster_rise), 0, 1);
}

// What 4 x 4 texels hold, by the weights of a cubic B-spline.
struct coverage {
    float hidden;       // The share that hides the light,
    float rise;         // and the mean
    float rise_squared; // and mean square of its rises.
};

// `has_moments` reads squares of 2 x 2 texels instead, with their deviations.
coverage read_spline(gpu_shadow_map map, receiver point, bool has_moments)
{
    const float no_say = 2; // More than any rise.
    float spacing = has_moments ? 2 : 1;
    vec2 first = floor(point.texel / spacing - 0.5);
    vec2 within = point.texel / spacing - 0.5 - first;
    vec4 across = spline_weights(within.x);
    vec4 down = spline_weights(within.y);
#define WEIGHTS(i) across_and_down(((i)&1) == 0 ? across.xy : across.zw, (i) < 2 ? down.xy : down.zw)

    vec3 sums = vec3(0);
    vec4 open_rises[4];
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        vec2 corner = (first + 2 * vec2(i & 1, i >> 1)) * spacing;
        quad texels = read_quad(map, has_moments ? map.moments : map.depth, point, corner, spacing);
        vec4 hiding = mix(vec4(0), WEIGHTS(i), texels.hides);
        open_rises[i] = mix(texels.rises, vec4(no_say), texels.hides);
        sums.xy += vec2(dot(hiding, vec4(1)), dot(hiding, texels.rises));
        if (has_moments) {
            vec4 deviations = MAP_GATHER(map, map.moments, clamp(corner, 2, map.size - 2), 1);
            sums.z += dot(hiding, texels.rises * texels.rises + deviations * deviations);
        }
    }
    if (sums.x == 0)
        return coverage(0, 0, 0);

    float open = 0;
    [[unroll]] for (int i = 0; i < 4; i++) open += dot(WEIGHTS(i), say_of_open(open_rises[i], sums.y / sums.x));
    return coverage(sums.x / (sums.x + open), sums.y / sums.x, sums.z / sums.x);
#undef WEIGHTS
}

// Percentage-closer filtering (Reeves, Salesin and Cook 1987). If it `hardens`, the edge is steepened where the casters
// give a penumbra narrower than the kernel.
float filter_spline(gpu_shadow_map map, receiver point, bool hardens)
{
    coverage found = read_spline(map, point, false);
    if (!hardens || found.hidden == 0)
        return saturate(1 - found.hidden);

    float steepness = max(SPLINE_RADIUS / max(found.rise * point.penumbra_per_depth, point.least_radius), 1);
    float lit = pow(saturate(1 - found.hidden), steepness);
    return lit / (lit + pow(found.hidden, steepness));
}

// Donnelly and Lauritzen 2006, "Variance Shadow Maps", over 8 x 8 texels. Moments are taken about the receiver, since
// the square of a whole depth has no precision to spare.
float filter_variance(gpu_shadow_map map, receiver point, float bleed_cut)
{
    // Chebyshev's bound, whose tail is where light bleeds through.
    coverage found = read_spline(map, point, true);
    float bound = 1 - found.hidden * square(found.rise) / max(found.rise_squared, 1e-37);
    return saturate((bound - bleed_cut) / (1 - bleed_cut));
}

// A filter and a receiver's lift together stay within what is drawn round a point.
float widest_allowed(gpu_shadow_map map)
{
    return 0.7 * min(map_reach(map) << map.tile_shift, map.size / 4);
}

// No penumbra that reaches the point is wider than this.
float widest_nearby(gpu_shadow_map map, receiver point)
{
    ivec2 tile = ivec2(point.texel) >> map.tile_shift;
    int last = int(map_tiles_across(map)) - 1;
    float nearest = 0;
    [[unroll]] for (int i = 0; i < 9; i++)
    {
        uvec2 neighbour = clamp(tile + ivec2(i % 3, i / 3) - 1, 0, last);
        nearest = max(nearest, map.tiles.at[0].nearest[map_tile_place(map, neighbour)]);
    }
    return (nearest - point.depth) * point.penumbra_per_depth;
}

// The radius of the penumbra that the point lies in. Taps spiral out evenly in the logarithm of distance, so that near
// and far casters are both found; one counts for little if its own penumbra would not reach the point.
float find_radius(gpu_shadow_map map, receiver point, float widest, tap_pattern taps)
{
    const float golden_turns = 0.381966;
    int count = min((taps.count + 1) / 2, 2 + int(1.5 * log2(widest)));
    float octaves = log2(widest / 0.7) / count;
    float distance = 0.7 * exp2(octaves * taps.phase);
    vec2 direction = taps.direction;
    vec2 sums = vec2(0);
    for (int tap = 0; tap < count; tap++, distance *= exp2(octaves), direction = turned(direction, golden_turns)) {
        vec2 corner = round(point.texel + distance * direction);
        quad texels = read_quad(map, map.depth, point, corner, 1);
        vec4 radii = clamp(texels.rises * point.penumbra_per_depth, 0, widest);
        vec4 reach = min((radii + 1) / (distance + 1), 1);
        vec4 weights = mix(vec4(0), reach * reach * reach, texels.hides);
        sums += vec2(dot(weights, radii), dot(weights, vec4(1)));
    }
    return sums.x / max(sums.y, 1e-20);
}

// Bilinear taps on a disc, in Roberts's R2 sequence, any run of which is even: if the first half agree, the rest are
// skipped. A texel too low to hide the light from that far aside, such as the surface's own curve, has no say.
float filter_disc(gpu_shadow_map map, receiver point, float radius, float caster_rise, tap_pattern taps)
{
    const vec2 steps = vec2(0.7548777, 0.5698403);
    vec2 direction = turned(taps.direction, 0.25);
    vec2 sums = vec2(0);
    for (int tap = 0; tap < taps.count && (tap != MOST_TAPS / 2 || (sums.x > 0 && sums.x < sums.y)); tap++) {
        float distance = radius * sqrt(fract(taps.phase + 0.5 + tap * steps.x));
        vec2 place = point.texel + distance * direction;
        vec2 corner = round(place);
        vec2 within = place - corner + 0.5;
        direction = turned(direction, steps.y);

        quad texels = read_quad(map, map.depth, point, corner, 1);
        vec4 has_say =
            mix(say_of_open(texels.rises, caster_rise),
                step(distance - point.least_radius - 1, 3 * texels.rises * point.penumbra_per_depth), texels.hides);
        vec4 weights = has_say * across_and_down(vec2(1 - within.x, within.x), vec2(1 - within.y, within.y));
        sums += vec2(dot(mix(weights, vec4(0), texels.hides), vec4(1)), dot(weights, vec4(1)));
    }
    return sums.y > 0 ? sums.x / sums.y : 0;
}

// The share of the light that reaches the point. The default filter is Fernando 2005, "Percentage-Closer Soft Shadows".
float map_light(gpu_shadows shadows, gpu_shadow_map map, receiver point, tap_pattern taps)
{
    const int spline_taps = 4;
    if (shadows.method == FILTER_VARIANCE)
        return filter_variance(map, point, shadows.bleed_cut);

    float found = 0;
    bool is_soft = shadows.method == FILTER_PCSS || shadows.method == FILTER_TRACED;
    if (is_soft) {
        float widest = widest_allowed(map);
        if (taps.count > spline_taps && map_reach(map) == 1)
            widest = min(widest, widest_nearby(map, point));
        if (widest > SPLINE_RADIUS)
            found = find_radius(map, point, widest, taps);
    }

    float radius = max(found, point.least_radius);
    if (radius <= SPLINE_RADIUS && taps.count >= spline_taps)
        return filter_spline(map, point, is_soft);

    // A bilinear tap has a variance of a sixth, and a disc a quarter of its radius squared.
    return filter_disc(map, point, sqrt(max(square(radius) - 2.0 / 3, 0)),
                       found > 0 ? found / point.penumbra_per_depth : 1, taps);
}

#endif
