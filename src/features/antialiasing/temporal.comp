#version 460
// Temporal anti-aliasing and upscaling: Karis 2014, "High Quality Temporal Supersampling", and Yang et al. 2020, "A
// Survey of Temporal Antialiasing Techniques".
//
// Each finished pixel is a running mean of the samples that fell inside it, so a still view converges to what a still
// shows. Three things cut that mean short: the surface was hidden or moved otherwise in the last frame; the mean lies
// outside the colours now round it; or new samples keep falling to one side of it.
#include "gpu/prelude.glsl"

#include "features/antialiasing/antialiasing_shared.h"
#include "shading/view.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(temporal_params);

const float MOST_SAMPLES = 96;
const float MOST_MOVING_SAMPLES = 9; // Each resampling blurs the history a little.
const float FEWEST_SAMPLES = 1;      // With fewer, a blur of this frame makes up the rest.
const float RIDGE_DECAY = 0.97;      // A thin line must be remembered until a sample hits it again.
const float HIDING_NEARNESS = 1.05;  // A surface that was this much nearer hid this one.
const float LEAST_CONTRAST = 0.03;   // Changes much smaller than this share of white are left to the clamp.
const float SHARPNESS = 1.15;        // A little over Catmull-Rom's, to make up for resampling again and again.
const float DRIFT_RATE = 0.125;
const float DRIFT_NOISE = 0.22; // What jitter alone can cause, as a share of the local contrast.

// What a pixel remembers beside its colour.
struct memory {
    float nearness; // 1 / metres. Negative for a thing thinner than a texel, which the next frame may miss.
    float speed_px; // The surface's own, without the camera's share.
    float ridge;    // The contrast of thin detail seen lately, which this frame's samples may have missed.
    float drift;    // The recent mean of the new samples' brightness less the history's.
};

struct neighbourhood {
    vec3 centre, blurred;
    vec3 low, high; // YCoCg.
    float ridge;
};

struct motion {
    vec2 velocity_px;
    float speed_px;
    float nearness;        // The greater of this frame's and the last's.
    float centre_nearness; // At the texel itself, signed as in memory.
    float parallax_px_m;   // How far the camera's travel parts two points, for each unit of nearness between them.
    float nearness_range;  // Round the texel.
};

// Mirrored at the border, so that an edge which only just enters the picture counts as thin.
ivec3 texel_near(gpu_view view, ivec2 texel, int x, int y)
{
    ivec2 last = ivec2(view.size) - 1;
    return ivec3(max(last - abs(last - abs(texel + ivec2(x, y))), 0), gl_WorkGroupID.z);
}

// YCoCg, in which a box round a few colours holds fewer strange hues than in RGB. x is brightness.
const mat3 YCOCG_FROM_RGB = mat3(0.25, 0.5, -0.25, 0.5, 0, 0.5, 0.25, -0.5, -0.25);
const mat3 RGB_FROM_YCOCG = mat3(1, 1, 1, 1, 0, -1, -1, 1, -1);

// How far `middle` stands above or below both of its neighbours.
float ridge_of(float before, float middle, float after)
{
    return abs(middle - clamp(middle, min(before, after), max(before, after)));
}

// `offset` is from the texel's sample to the finished pixel's centre.
neighbourhood look_round(gpu_view view, ivec2 texel, vec2 offset)
{
    // A quadratic B-spline, sharpened by squaring.
    vec2 spline[3] =
        vec2[](0.5 * (0.5 - offset) * (0.5 - offset), 0.75 - offset * offset, 0.5 * (0.5 + offset) * (0.5 + offset));
    neighbourhood around = neighbourhood(vec3(0), vec3(0), vec3(LARGEST_HALF), vec3(-LARGEST_HALF), 0);
    float levels[9];
    float total = 0;
    [[unroll]] for (int i = 0; i < 9; i++)
    {
        vec3 color = max(texelFetch(textures[params.color], texel_near(view, texel, i % 3 - 1, i / 3 - 1), 0).rgb, 0);
        float weight = square(spline[i % 3].x * spline[i / 3].y);
        vec3 turned = YCOCG_FROM_RGB * color;
        levels[i] = turned.x;
        around.centre = i == 4 ? color : around.centre;
        around.blurred += color * weight;
        around.low = min(around.low, turned);
        around.high = max(around.high, turned);
        total += weight;
    }
    around.blurred /= total;
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        around.ridge = max(around.ridge, ridge_of(levels[i], levels[4], levels[8 - i]));
    }
    return around;
}

float nearness_of(gpu_view view, float depth)
{
    return depth > 0 ? 1 / max(distance_from_depth(view, depth), 1 / LARGEST_HALF) : 0;
}

// Whether a texel's surface goes on along both diagonals, or fills a block of 2 x 2 as at a corner.
bool is_solid(gpu_view view, ivec2 texel, float depth, vec4 corners)
{
    vec4 joins = step(depth / HIDING_NEARNESS, corners);
    bool solid = (joins.x + joins.w) * (joins.y + joins.z) > 0;
    if (dot(joins, vec4(1)) == 1) {
        ivec2 inward = ivec2(joins.y + joins.w, joins.z + joins.w) * 2 - 1;
        solid = min(texelFetch(textures[params.depth], texel_near(view, texel, inward.x, 0), 0).x,
                    texelFetch(textures[params.depth], texel_near(view, texel, 0, inward.y), 0).x) >=
                depth / HIDING_NEARNESS;
    }
    return solid && all(lessThan(uvec2(texel - 1), view.size - 2)); // At the border it may be a sliver.
}

// Of the nearest surface round the texel, so that an edge's blended pixels move with it.
motion find_motion(gpu_view view, ivec2 texel)
{
    ivec3 nearest = texel_near(view, texel, 0, 0);
    float centre_depth = texelFetch(textures[params.depth], nearest, 0).x;
    float depth = centre_depth;
    float farthest_depth = centre_depth;
    vec4 corners;
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        ivec3 corner = texel_near(view, texel, i % 2 * 2 - 1, i / 2 * 2 - 1);
        corners[i] = texelFetch(textures[params.depth], corner, 0).x;
        nearest.xy = corners[i] > depth ? corner.xy : nearest.xy;
        depth = max(depth, corners[i]);
        farthest_depth = min(farthest_depth, corners[i]);
    }

    // Where the point would have been had it stood still, in homogeneous form since it may be sky.
    vec2 position_px = vec2(nearest.xy) + 0.5;
    float nearness = nearness_of(view, depth);
    vec4 point = view.perspective > 0 ? vec4(view_ray(view, position_px).direction, nearness)
                                      : vec4(view_position(view, position_px, depth), 1);
    vec4 rows[4] = view.last_clip_from_eye;
    float last_w = max(dot(rows[3], point), 1e-6);
    vec2 last_px = vec2(dot(rows[0], point), dot(rows[1], point)) / last_w;
    float parallax_px_m = view.perspective * length(vec2(rows[0].w, rows[1].w) - last_px * rows[3].w);

    vec2 velocity_px = texelFetch(textures[params.velocity], nearest, 0).xy;
    float speed_px = depth > 0 ? distance(position_px - vec2(view.size / 2) - last_px, velocity_px) : 0;
    return motion(velocity_px / params.scale, min(speed_px / params.scale, 1000), nearness / min(last_w, 1),
                  nearness_of(view, centre_depth) * (is_solid(view, texel, centre_depth, corners) ? 1 : -1),
                  parallax_px_m / params.scale, nearness - nearness_of(view, farthest_depth));
}

// From 0 for a pixel that stands still, to 1 for one whose history is resampled in earnest.
float unrest(motion now)
{
    return saturate(8 * length(now.velocity_px));
}

// Catmull-Rom in five bilinear taps: Jimenez 2016, "Filmic SMAA". With no sharpness, it is bilinear.
vec4 resample(gpu_texture source, vec2 position_px, float sharpness)
{
    vec2 texel_uv = 1.0 / params.size;
    vec2 base = floor(position_px - 0.5) + 0.5;
    vec2 t = position_px - base;
    vec2 before = -0.5 * sharpness * t * (1 - t) * (1 - t);
    vec2 after = -0.5 * sharpness * t * t * (1 - t);
    vec2 middle = 1 - before - after;
    vec2 uv = (base + (t - 2 * after + before) / middle) * texel_uv;
    vec4 outer_uv = vec4(base - 1, base + 2) * texel_uv.xyxy;
    vec4 weights = vec4(before, after) * middle.yxyx;

    vec4 centre = sample_clamped(source, uv, 0);
    vec3 sum = centre.rgb * middle.x * middle.y + sample_clamped(source, vec2(outer_uv.x, uv.y), 0).rgb * weights.x +
               sample_clamped(source, vec2(uv.x, outer_uv.y), 0).rgb * weights.y +
               sample_clamped(source, vec2(outer_uv.z, uv.y), 0).rgb * weights.z +
               sample_clamped(source, vec2(uv.x, outer_uv.w), 0).rgb * weights.w;
    return vec4(max(sum / (middle.x * middle.y + dot(weights, vec4(1))), centre.rgb / 2), centre.a);
}

// How many samples of history to trust, by how far what the pixel showed has moved against what it shows.
float samples_after_motion(motion now, memory last)
{
    if (last.nearness > HIDING_NEARNESS * now.nearness + 1e-6)
        return 0;

    float apart_px = max(abs(now.speed_px - last.speed_px) - 0.25 * min(now.speed_px, last.speed_px), 0);
    float most = mix(MOST_SAMPLES, MOST_MOVING_SAMPLES * params.scale, unrest(now));
    return min(most, saturate(2 - 2.5 * apart_px) / (4 * apart_px * apart_px + 1e-4));
}

// A pixel at rest on a thing's outline holds some of it, even in a frame whose sample missed.
float lasting_nearness(motion now, float last)
{
    float lasting = last > 0 ? min(last, now.nearness) : last * RIDGE_DECAY;
    return (lasting > 0 ? lasting * HIDING_NEARNESS : -lasting) > abs(now.centre_nearness) ? lasting
                                                                                           : now.centre_nearness;
}

float staying_share(float slid_px)
{
    return saturate(1.25 - 5 * slid_px);
}

// The share of a sample that belongs to this pixel. Upscaled, samples have soft edges, whose shares still sum to one.
float sample_share(vec2 offset)
{
    float softness_px = min(1 / params.scale - 1, 0.5);
    vec2 shares = clamp((0.5 - abs(offset) / params.scale) / softness_px + 0.5, 0, 1);
    return softness_px > 0 ? shares.x * shares.y : 1;
}

// To a half float's precision, up or down by chance: steps smaller than its last bit would otherwise be lost.
vec3 round_by_chance(vec3 color, uint age)
{
    const uint dropped_bits = 0x1fff;
    return uintBitsToFloat(floatBitsToUint(min(color, LARGEST_HALF)) + (age * 5063 & dropped_bits) & ~dropped_bits);
}

// Returns the history, mended, and the number of samples that it is worth.
vec4 recall(gpu_history history, vec2 last_px, float rescale, motion now, neighbourhood around, float share,
            inout memory kept)
{
    vec4 stored = sample_clamped(history.last_memory, last_px / params.size, 0);
    memory last = memory(history.has_shrunk != 0 ? 0 : stored.x, stored.y, stored.z * rescale, stored.w * rescale);

    // A sharp filter rings below black beside a bright line, and the line would gain what is cut off.
    float sharpness =
        mix(1, SHARPNESS, 2 * params.scale - 1) * (1 - 0.85 * saturate(last.ridge / (8 * around.low.x + 0.1) - 1));
    vec4 color;
    if (dot(now.velocity_px, now.velocity_px) < 1e-5)
        color = texelFetch(textures[history.last_color], ivec3(last_px, 0), 0);
    else
        color = resample(history.last_color, last_px, sharpness);
    color.rgb = YCOCG_FROM_RGB * color.rgb * rescale;

    float samples = samples_after_motion(now, last);

    if (samples > 0 && unrest(now) < 0.1)
        kept.nearness = lasting_nearness(now, last.nearness);

    // Detail that has slid over its background has left this pixel, and must not shelter a trail there.
    float slid_px = now.parallax_px_m * max(abs(last.nearness) - now.nearness, 0);
    float ridge = last.ridge * mix(1, RIDGE_DECAY, params.scale) * saturate(samples / 4) * staying_share(slid_px);
    vec3 slack = ridge * (1 - 0.4 * unrest(now)) * max(abs(color.rgb) / max(color.x, 1e-6), vec3(1, 0.5, 0.5));
    vec3 mended = clamp(color.rgb, around.low - slack, around.high + slack);
    float range = largest(around.high - around.low) + ridge + 0.1 * mended.x + LEAST_CONTRAST;
    float refused = largest(abs(mended - color.rgb)) / range;

    // Detail that has been refused is gone, and must not shelter what is left of the history.
    kept.ridge = max(kept.ridge, ridge * saturate(1 - refused));
    kept.drift = mix(last.drift * saturate(samples), (YCOCG_FROM_RGB * around.centre).x - mended.x, DRIFT_RATE * share);
    kept.drift = clamp(kept.drift, -range, range);
    float change = max(max(refused, abs(kept.drift) / range) - DRIFT_NOISE - 0.1 * unrest(now), 0);
    return vec4(max(RGB_FROM_YCOCG * mended, 0), min(min(color.a, samples), 1 / (4 * change * change + 1e-4)));
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    gpu_history history = params.histories.at[gl_WorkGroupID.z];
    gpu_exposure exposure = view.exposure.at[0];
    if (any(greaterThanEqual(pixel, params.size)))
        return;

    vec2 drawn_px = (vec2(pixel) + 0.5 - 0.5 * params.size) * params.scale + view.axis_px;
    ivec2 texel = ivec2(floor(drawn_px));
    vec2 offset = drawn_px - vec2(texel) - 0.5;
    neighbourhood around = look_round(view, texel, offset);
    motion now = find_motion(view, texel);
    float share = sample_share(offset);

    memory kept = memory(now.centre_nearness, now.speed_px, around.ridge, 0);
    vec4 past = vec4(0);
    vec2 last_px = vec2(pixel) + 0.5 - now.velocity_px;
    if (history.age > 0 && all(greaterThan(last_px, vec2(0))) && all(lessThan(last_px, params.size)))
        past = recall(history, last_px, exposure.next / exposure.used, now, around, share, kept);

    kept.ridge *= staying_share(now.parallax_px_m * now.nearness_range);

    // A first frame is not jittered, so at full size it is shown as it was drawn.
    float samples = past.a + share;
    float filler = history.age == 0 && params.scale == 1 ? 0 : square(saturate(1 - past.a / FEWEST_SAMPLES));
    vec3 weights = vec3(past.a * glint_weight(past.rgb), share * (1 - filler) * glint_weight(around.centre),
                        filler * glint_weight(around.blurred));
    vec3 color = mat3(past.rgb, around.centre, around.blurred) * weights / dot(weights, vec3(1));

    vec4 result = vec4(round_by_chance(color, history.age), samples);
    imageStore(images[history.color], ivec3(pixel, 0), result);
    imageStore(images[history.memory], ivec3(pixel, 0), vec4(kept.nearness, kept.speed_px, kept.ridge, kept.drift));
    if (variant == TEMPORAL_GATHERS)
        imageStore(images[params.gathered], ivec3(pixel, gl_WorkGroupID.z), result);
}
