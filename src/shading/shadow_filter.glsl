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

vec2 turned(vec2 direction, float turns)
{
    return direction * cos(2 * PI * turns) + vec2(-direction.y, direction.x) * sin(2 * PI * turns);
}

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

#define MAP_GATHER(map, image, corner, channel)                                                                    \
    uintBitsToFloat(textureGather(usampler2DArray(uint_textures[nonuniformEXT(image)], samplers[SAMPLER_NEAREST]), \
                                  vec3(((corner) + map.offset) / map.image_size, map.layer), channel))

// Four texels, as a receiver sees them.
struct quad {
    vec4 rises;   // How much nearer to the light they are,
    vec4 heights; // and by how much they hide it; 0 if they do not.
};

// `spacing` is the distance between the texels' centres.
quad read_quad(gpu_shadow_map map, gpu_image image, receiver point, vec2 corner, float spacing)
{
    corner = clamp(corner, spacing, map.size - spacing);
    vec4 rises = MAP_GATHER(map, image, corner, 0) - max(point.depth, 0);
    vec4 plane = dot(point.slope, corner - point.texel) +
                 spacing / 2 * (point.slope.x * vec4(-1, 1, 1, -1) + point.slope.y * vec4(1, 1, -1, -1));
    return quad(rises, max(rises - max(plane, 0), 0));
}

vec4 hides(quad texels)
{
    return vec4(greaterThan(texels.heights, vec4(0)));
}

// Open ground that lies between the light and a caster says nothing of what is behind the caster. If it had a say,
// light would leak under the caster's foot, and far under it when the light is low.
vec4 say_of(quad texels, float caster_rise)
{
    return max(hides(texels), clamp(2 - texels.rises * (3 / caster_rise), 0, 1));
}

// 4 x 4 texels with the weights of a cubic B-spline.
struct kernel {
    quad quads[4];
    vec4 weights[4]; // They add up to 1.
    vec2 corners[4];
    float caster_rise;
};

// False, with no weights, if no texel hides the light, as at most points.
bool read_kernel(gpu_shadow_map map, gpu_image image, receiver point, float spacing, out kernel read)
{
    vec2 first = floor(point.texel / spacing - 0.5);
    vec4 heights = vec4(0);
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        read.corners[i] = (first + 2 * vec2(i & 1, i >> 1)) * spacing;
        read.quads[i] = read_quad(map, image, point, read.corners[i], spacing);
        heights += read.quads[i].heights;
    }
    if (heights == vec4(0))
        return false;

    vec2 within = point.texel / spacing - 0.5 - first;
    vec4 across = spline_weights(within.x);
    vec4 down = spline_weights(within.y);
    vec2 casters = vec2(0);
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        read.weights[i] = across_and_down((i & 1) == 0 ? across.xy : across.zw, i < 2 ? down.xy : down.zw);
        vec4 hiding = read.weights[i] * hides(read.quads[i]);
        casters += vec2(dot(hiding, read.quads[i].rises), dot(hiding, vec4(1)));
    }
    read.caster_rise = casters.y > 0 ? casters.x / casters.y : 1;

    float total = 0;
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        read.weights[i] *= say_of(read.quads[i], read.caster_rise);
        total += dot(read.weights[i], vec4(1));
    }
    [[unroll]] for (int i = 0; i < 4; i++) read.weights[i] /= max(total, 1e-20);
    return true;
}

// Percentage-closer filtering (Reeves, Salesin and Cook 1987). If it `hardens`, the edge is steepened where the casters
// give a penumbra narrower than the kernel.
float filter_spline(gpu_shadow_map map, receiver point, bool hardens)
{
    kernel read;
    if (!read_kernel(map, map.depth, point, 1, read))
        return 1;

    float hidden = 0;
    [[unroll]] for (int i = 0; i < 4; i++) hidden += dot(read.weights[i], hides(read.quads[i]));
    if (!hardens || hidden == 0)
        return saturate(1 - hidden);

    float steepness = max(SPLINE_RADIUS / max(read.caster_rise * point.penumbra_per_depth, point.least_radius), 1);
    float lit = pow(saturate(1 - hidden), steepness);
    return lit / (lit + pow(hidden, steepness));
}

// Donnelly and Lauritzen 2006, "Variance Shadow Maps", over 8 x 8 texels. Moments are taken about the receiver, since
// the square of a whole depth has no precision to spare.
float filter_variance(gpu_shadow_map map, receiver point, float bleed_cut)
{
    kernel read;
    if (!read_kernel(map, map.moments, point, 2, read))
        return 1;

    vec2 moments = vec2(0);
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        vec4 weights = read.weights[i] * hides(read.quads[i]);
        vec4 rises = read.quads[i].rises;
        vec4 deviations = MAP_GATHER(map, map.moments, clamp(read.corners[i], 2, map.size - 2), 1);
        moments += vec2(dot(weights, rises), dot(weights, rises * rises + deviations * deviations));
    }

    // Chebyshev's bound, whose tail is where light bleeds through.
    float bound = 1 - square(moments.x) / max(moments.y, 1e-37);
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
        if (texels.heights == vec4(0))
            continue;

        vec4 radii = clamp(texels.rises * point.penumbra_per_depth, 0, widest);
        vec4 reach = min((radii + 1) / (distance + 1), 1);
        vec4 weights = hides(texels) * reach * reach * reach;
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
        vec4 is_open = 1 - hides(texels);
        vec4 has_say = say_of(texels, caster_rise) * max(is_open, step(distance - point.least_radius - 1,
                                                                       3 * texels.rises * point.penumbra_per_depth));
        vec4 weights = has_say * across_and_down(vec2(1 - within.x, within.x), vec2(1 - within.y, within.y));
        sums += vec2(dot(weights, is_open), dot(weights, vec4(1)));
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
    if (shadows.method == FILTER_PCSS) {
        float widest = widest_allowed(map);
        if (taps.count > spline_taps && map_reach(map) == 1)
            widest = min(widest, widest_nearby(map, point));
        if (widest > SPLINE_RADIUS)
            found = find_radius(map, point, widest, taps);
    }

    float radius = max(found, point.least_radius);
    if (radius <= SPLINE_RADIUS && taps.count >= spline_taps)
        return filter_spline(map, point, shadows.method == FILTER_PCSS);

    // A bilinear tap has a variance of a sixth, and a disc a quarter of its radius squared.
    return filter_disc(map, point, sqrt(max(square(radius) - 2.0 / 3, 0)),
                       found > 0 ? found / point.penumbra_per_depth : 1, taps);
}

#endif
