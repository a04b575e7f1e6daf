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
const float MOST_MOVING_SAMPLES = 9;     // Each resampling blurs the history a little.
const float MOST_RIDGE_SAMPLES = 28;     // In motion. Few samples hit a thin line, so it needs more of them.
const float MOST_RESTLESS_SAMPLES = 2.5; // Of waves and their like.
const float FEWEST_SAMPLES = 1;          // With fewer, a blur of this frame makes up the rest.
const float RIDGE_DECAY = 0.97;          // A thin line must be remembered until a sample hits it again.
const float HIDING_NEARNESS = 1.05;      // A surface that was this much nearer hid this one.
const float COVERING_NEARNESS = 1.25;    // More than a step of the camera makes of one surface.
const float LEAST_CONTRAST = 0.03;       // Changes much smaller than this share of white are left to the clamp.
const float PLAIN_CONTRAST = 0.02;
const float SHARPNESS = 1.15; // A little over Catmull-Rom's, to make up for resampling again and again.
const float DRIFT_RATE = 0.125;
const float DRIFT_NOISE = 0.22; // What jitter alone can cause, as a share of the local contrast.

const float TRACE_DECAY = 0.92;
const float FAINTEST_TRACE = 0.03;
const float FASTEST_FOLLOWED_PX = 1.6; // A thin thing that slides further in a frame leaves its trace behind.

// The CPU driver pays for every fetch, so there an invocation walks down a column and keeps the texels that it has.
const uint COLUMN_PX = is_cpu_device ? 8 : 1;

// The 3 x 3 texels round the one that is being resolved, row by row. Of depths, only the diagonals are used.
vec3 colors[9];
float depths[9];

// What a pixel remembers beside its colour.
struct memory {
    float nearness; // 1 / metres. Negative for a thing thinner than a texel, which the next frame may miss.
    float speed_px; // The surface's own, without the camera's share.
    float trace;    // From 1 down: how lately and how near a thin thing that stands still was hit.
    float ridge;    // The contrast of thin detail seen lately, which this frame's samples may have missed.
    float drift;    // The recent mean of the new samples' brightness less the history's.
};

struct neighbourhood {
    vec3 centre, blurred;
    vec3 low, high; // YCoCg.
    float ground;   // The brightness that most of it has: the lowest or the highest.
    float purity;   // 1 if it has only two brightnesses, as round a line on plain ground; less in a texture.
    float ridge;
};

struct motion {
    vec2 velocity_px;
    float speed_px;
    float nearness;          // The greater of this frame's and the last's.
    float centre_nearness;   // At the texel itself, signed as in memory.
    vec2 parallax_px_m;      // How far the camera's travel parts two points, for each unit of nearness between them.
    float nearness_range;    // Round the texel,
    float farthest_nearness; // and the least there.
};

// Mirrored at the border, so that an edge which only just enters the picture counts as thin.
ivec3 texel_near(gpu_view view, ivec2 texel, int x, int y)
{
    ivec2 last = ivec2(view.size) - 1;
    return ivec3(max(last - abs(last - abs(texel + ivec2(x, y))), 0), gl_WorkGroupID.z);
}

void slide_window_down(gpu_view view, ivec2 texel, int new_row)
{
    [[unroll]] for (int i = 0; i < 6; i++)
    {
        colors[i] = colors[i + 3];
        depths[i] = depths[i + 3];
    }
    [[unroll]] for (int i = 0; i < 3; i++)
    {
        ivec3 near = texel_near(view, texel, i - 1, new_row);
        colors[6 + i] = max(finite_or_zero(texelFetch(textures[params.color], near, 0)).rgb, 0);
        depths[6 + i] = texelFetch(textures[params.depth], near, 0).x;
    }
}

// YCoCg, in which a box round a few colours holds fewer strange hues than in RGB. x is brightness.
const mat3 YCOCG_FROM_RGB = mat3(0.25, 0.5, -0.25, 0.5, 0, 0.5, 0.25, -0.5, -0.25);
const vec3 YCOCG_BRIGHTNESS = vec3(0.25, 0.5, 0.25);
const mat3 RGB_FROM_YCOCG = mat3(1, 1, 1, 1, 0, -1, -1, 1, -1);

// How far `middle` stands above or below both of its neighbours.
float ridge_of(float before, float middle, float after)
{
    return abs(middle - clamp(middle, min(before, after), max(before, after)));
}

// `offset` is from the texel's sample to the finished pixel's centre.
neighbourhood look_round(vec2 offset)
{
    // A quadratic B-spline, sharpened by squaring.
    vec2 spline[3] =
        vec2[](0.5 * (0.5 - offset) * (0.5 - offset), 0.75 - offset * offset, 0.5 * (0.5 + offset) * (0.5 + offset));
    neighbourhood around = neighbourhood(colors[4], vec3(0), vec3(LARGEST_HALF), vec3(-LARGEST_HALF), 0, 0, 0);
    float levels[9];
    float total = 0;
    float mean = 0;
    float mean_square = 0;
    [[unroll]] for (int i = 0; i < 9; i++)
    {
        vec3 color = colors[i];
        float weight = square(spline[i % 3].x * spline[i / 3].y);
        vec3 turned = YCOCG_FROM_RGB * color;
        levels[i] = turned.x;
        around.blurred += color * weight;
        around.low = min(around.low, turned);
        around.high = max(around.high, turned);
        total += weight;
        mean += turned.x / 9;
        mean_square += turned.x * turned.x / 9;
    }
    around.blurred /= total;
    around.purity = (mean_square - mean * mean) / max((mean - around.low.x) * (around.high.x - mean), 1e-6);
    around.ground = mean < mix(around.low.x, around.high.x, 0.6) ? around.low.x : around.high.x;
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

bool is_on_border(gpu_view view, ivec2 texel)
{
    return any(greaterThanEqual(uvec2(texel - 1), view.size - 2));
}

// Whether a texel's surface goes on along both diagonals, or fills a block of 2 x 2 as at a corner. At the border only
// a block will do, since the mirror makes one diagonal look like two.
bool is_solid(gpu_view view, ivec2 texel)
{
    float least = depths[4] / HIDING_NEARNESS;
    vec4 joins = step(least, vec4(depths[0], depths[2], depths[6], depths[8]));
    bool solid = !is_on_border(view, texel) && (joins.x + joins.w) * (joins.y + joins.z) > 0;
    if (!solid && joins != vec4(0)) {
        ivec2 inward = joins.x > 0 ? ivec2(-1) : joins.y > 0 ? ivec2(1, -1) : ivec2(joins.z > 0 ? -1 : 1, 1);
        solid = min(texelFetch(textures[params.depth], texel_near(view, texel, inward.x, 0), 0).x,
                    texelFetch(textures[params.depth], texel_near(view, texel, 0, inward.y), 0).x) >= least;
    }
    return solid;
}

// Of the nearest surface round the texel, so that an edge's blended pixels move with it.
motion find_motion(gpu_view view, ivec2 texel)
{
    ivec3 nearest = texel_near(view, texel, 0, 0);
    float centre_depth = depths[4];
    float depth = centre_depth;
    float farthest_depth = centre_depth;
    [[unroll]] for (int i = 0; i < 9; i += 2)
    {
        nearest.xy = depths[i] > depth ? texel_near(view, texel, i % 3 - 1, i / 3 - 1).xy : nearest.xy;
        depth = max(depth, depths[i]);
        farthest_depth = min(farthest_depth, depths[i]);
    }

    // The mirror leaves too few diagonals to find a solid thing's edge in every frame.
    for (int i = 1; i < 9 && is_on_border(view, texel); i += 2) {
        ivec3 side = texel_near(view, texel, i % 3 - 1, i / 3 - 1);
        float side_depth = texelFetch(textures[params.depth], side, 0).x;
        nearest.xy = side_depth > depth ? side.xy : nearest.xy;
        depth = max(depth, side_depth);
    }

    // Where the point would have been had it stood still, in homogeneous form since it may be sky.
    vec2 position_px = vec2(nearest.xy) + 0.5;
    float nearness = nearness_of(view, depth);
    vec4 point = view.perspective > 0 ? vec4(view_ray(view, position_px).direction, nearness)
                                      : vec4(view_position(view, position_px, depth), 1);
    vec4 rows[4] = view.last_clip_from_eye;
    float last_w = max(dot(rows[3], point), 1e-6);
    vec2 last_px = vec2(dot(rows[0], point), dot(rows[1], point)) / last_w;
    vec2 parallax_px_m = view.perspective * (last_px * rows[3].w - vec2(rows[0].w, rows[1].w));

    vec2 velocity_px = texelFetch(textures[params.velocity], nearest, 0).xy;
    float speed_px = depth > 0 ? distance(position_px - vec2(view.size / 2) - last_px, velocity_px) : 0;
    float farthest_nearness = nearness_of(view, farthest_depth);
    return motion(velocity_px / params.scale, min(speed_px / params.scale, 1000), nearness / min(last_w, 1),
                  nearness_of(view, centre_depth) * (is_solid(view, texel) ? 1 : -1), parallax_px_m / params.scale,
                  nearness - farthest_nearness, farthest_nearness);
}

// From 0 for a pixel that stands still, to 1 for one whose history is resampled in earnest.
float unrest(motion now)
{
    return saturate(8 * length(now.velocity_px));
}

// Catmull-Rom in five bilinear taps: Jimenez 2016, "Filmic SMAA". With no sharpness, it is bilinear.
vec4 resample(gpu_texture source, vec2 position_px, float sharpness, float ground)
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
    mat4x3 outer = mat4x3(
        sample_clamped(source, vec2(outer_uv.x, uv.y), 0).rgb, sample_clamped(source, vec2(uv.x, outer_uv.y), 0).rgb,
        sample_clamped(source, vec2(outer_uv.z, uv.y), 0).rgb, sample_clamped(source, vec2(uv.x, outer_uv.w), 0).rgb);
    vec3 sum = (centre.rgb * middle.x * middle.y + outer * weights) / (middle.x * middle.y + dot(weights, vec4(1)));

    // A dark line needs the filter's undershoot. Beside what is brighter than the ground, it would deepen into a ring.
    bool is_beside_light = any(greaterThan(YCOCG_BRIGHTNESS * outer, vec4(1.2 * ground)));
    vec3 darkest = min(centre.rgb, min(min(outer[0], outer[1]), min(outer[2], outer[3])));
    return vec4(max(sum, max(centre.rgb / 2, is_beside_light ? darkest : vec3(0))), centre.a);
}

// From 0 to 1: whether thin detail stands out from plain ground, or did lately. Textures, which a long history would
// blur, do not count.
float thinness_of(neighbourhood around, float ridge)
{
    float contrast = around.high.x - around.low.x;
    float strong = 3 * min(contrast, 4 * ridge) / (around.high.x + LEAST_CONTRAST) - 1;
    float missed = ridge / (4 * contrast + 0.1 * around.high.x + 0.1 * LEAST_CONTRAST) - 0.25;
    return saturate(max(min(strong, 5 * around.purity - 3.5), missed));
}

// How many samples of history to trust, by how far what the pixel showed has moved against what it shows.
float samples_after_motion(motion now, memory last, float thinness)
{
    if (last.nearness > HIDING_NEARNESS * now.nearness + 1e-6)
        return 0;

    float apart_px = max(abs(now.speed_px - last.speed_px) - 0.25 * min(now.speed_px, last.speed_px), 0);
    float most = mix(MOST_SAMPLES, mix(MOST_MOVING_SAMPLES * params.scale, MOST_RIDGE_SAMPLES, thinness), unrest(now));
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

// Speed and trace share a channel, since only what has no speed leaves a trace.
vec4 pack_memory(memory kept)
{
    return vec4(kept.nearness, kept.trace > FAINTEST_TRACE ? -kept.trace : kept.speed_px, kept.ridge, kept.drift);
}

memory read_memory(gpu_history history, vec2 last_px, float rescale)
{
    vec4 stored = sample_clamped(history.last_memory, last_px / params.size, 0);
    return memory(history.has_shrunk != 0 ? 0 : stored.x, max(stored.y, 0), max(-stored.y, 0), stored.z * rescale,
                  stored.w * rescale);
}

// A blend of these means little where their signs differ.
vec4 gather_nearness(gpu_history history, vec2 last_px)
{
    return textureGather(sampler2DArray(textures[history.last_memory], samplers[SAMPLER_CLAMP]),
                         vec3(last_px / params.size, 0));
}

bool is_covered(gpu_history history, vec2 last_px, motion now, memory last)
{
    float hidden_nearness = now.farthest_nearness / COVERING_NEARNESS;
    return abs(last.nearness) < hidden_nearness &&
           all(lessThan(abs(gather_nearness(history, last_px)), vec4(hidden_nearness)));
}

// A frame whose samples miss a wire gives its pixels the background's velocity. Where the wire has left a trace, they
// take the velocity that the camera's travel gives to the wire instead.
void follow_trace(gpu_history history, float rescale, inout vec2 last_px, inout motion now, inout memory last,
                  inout memory kept)
{
    vec4 thin = -gather_nearness(history, last_px);
    float nearness = max(largest(thin.xyz), thin.w);
    vec2 slid_px = now.parallax_px_m * (nearness - now.nearness);
    if (nearness > HIDING_NEARNESS * now.nearness) {
        if (length(slid_px) > FASTEST_FOLLOWED_PX)
            return;
        now.velocity_px += slid_px;
        now.nearness = nearness;
        last_px -= slid_px;
        last = read_memory(history, last_px, rescale);
    }

    if (nearness > HIDING_NEARNESS * abs(now.centre_nearness) && last.trace * TRACE_DECAY > FAINTEST_TRACE) {
        kept.trace = last.trace * TRACE_DECAY;
        kept.nearness = -nearness;
    }
}

// Returns the history, mended, and the number of samples that it is worth.
vec4 recall(gpu_history history, vec2 last_px, float rescale, motion now, neighbourhood around, float share,
            inout memory kept)
{
    memory last = read_memory(history, last_px, rescale);
    if (last.trace > FAINTEST_TRACE && now.speed_px < 0.1 && now.parallax_px_m != vec2(0))
        follow_trace(history, rescale, last_px, now, last, kept);

    // A sharp filter rings below black beside a bright line, and the line would gain what is cut off.
    float sharpness =
        mix(1, SHARPNESS, 2 * params.scale - 1) * (1 - 0.75 * saturate(last.ridge / (8 * around.ground + 0.01) - 1));

    // On plain ground the clamp leaves so little of the history that the nearest texel will do.
    bool is_plain = largest(around.high - around.low) + last.ridge < PLAIN_CONTRAST * around.low.x;
    vec4 color;
    if (is_plain || dot(now.velocity_px, now.velocity_px) < 1e-5)
        color = texelFetch(textures[history.last_color], ivec3(last_px, 0), 0);
    else
        color = resample(history.last_color, last_px, sharpness, around.ground / rescale);
    color.rgb = YCOCG_FROM_RGB * color.rgb * rescale;

    float thinness = thinness_of(around, last.ridge);
    float samples = samples_after_motion(now, last, thinness);

    // What comes in over the border has no history, and must not be given the border's.
    float outside =
        saturate(0.5 - min(min(last_px.x, last_px.y), min(params.size.x - last_px.x, params.size.y - last_px.y)));
    samples = min(samples, 1 / max(outside, 1e-4) - 1);

    // What is too fast to follow would fade away in its background's history, and so is shown as it is drawn.
    if (now.centre_nearness < 0 && length(now.parallax_px_m) * now.nearness_range > FASTEST_FOLLOWED_PX)
        samples = 0;

    if (samples > 0 && unrest(now) < 0.1 && kept.trace == 0)
        kept.nearness = lasting_nearness(now, last.nearness);

    // Detail that has slid over its background has left this pixel, and must not shelter a trail there.
    float slid_px = length(now.parallax_px_m) * max(abs(last.nearness) - now.nearness, 0);
    float ridge = last.ridge * mix(1, RIDGE_DECAY, params.scale) * saturate(samples / 4) * staying_share(slid_px);

    // Nor may detail show through what has come before it and all round it.
    if (ridge > PLAIN_CONTRAST && is_covered(history, last_px, now, last))
        ridge = 0;
    vec3 slack =
        ridge * mix(1, 0.6 + thinness, unrest(now)) * max(abs(color.rgb) / max(color.x, 1e-6), vec3(1, 0.5, 0.5));
    vec3 mended = clamp(color.rgb, around.low - slack, around.high + slack);
    float range = largest(around.high - around.low) + ridge + 0.1 * mended.x + LEAST_CONTRAST;
    float refused = largest(abs(mended - color.rgb)) / range;

    // Detail that has been refused is gone, and must not shelter what is left of the history.
    kept.ridge = max(kept.ridge, ridge * saturate(1 - refused));
    kept.drift = mix(last.drift * saturate(samples), (YCOCG_FROM_RGB * around.centre).x - mended.x, DRIFT_RATE * share);
    kept.drift = clamp(kept.drift, -range, range);
    float drifted = abs(kept.drift) / range - 0.5 * thinness * unrest(now); // Hits on a moving line come in runs.
    float change = max(max(refused, drifted) - DRIFT_NOISE - 0.1 * unrest(now), 0);
    return vec4(max(RGB_FROM_YCOCG * mended, 0), min(min(color.a, samples), 1 / (4 * change * change + 1e-4)));
}

// `offset` is from the texel's sample to the pixel's centre.
void resolve(gpu_view view, gpu_history history, float rescale, ivec2 pixel, ivec2 texel, vec2 offset)
{
    neighbourhood around = look_round(offset);
    motion now = find_motion(view, texel);
    float share = sample_share(offset);

    float slid_px = length(now.parallax_px_m) * now.nearness_range;
    bool leaves_trace = now.centre_nearness < 0 && now.speed_px < 0.1 && slid_px > 0 && slid_px < FASTEST_FOLLOWED_PX;
    memory kept = memory(now.centre_nearness, now.speed_px, leaves_trace ? 1 : 0, around.ridge, 0);
    vec4 past = vec4(0);
    vec2 last_px = vec2(pixel) + 0.5 - now.velocity_px;
    if (history.age > 0 && all(greaterThan(last_px, vec2(0))) && all(lessThan(last_px, params.size)))
        past = recall(history, last_px, rescale, now, around, share, kept);

    if (params.lasting_s > 0)
        past.a = min(past.a, max(params.lasting_s / view.elapsed_s, MOST_RESTLESS_SAMPLES));
    if (params.restless != NOTHING_RESTLESS) {
        float restless = texelFetch(textures[params.restless], texel_near(view, texel, 0, 0), 0).x;
        past.a = min(past.a, MOST_RESTLESS_SAMPLES / max(restless, 1e-3));
    }

    kept.ridge *= kept.trace > 0 ? 1 : staying_share(slid_px);

    // A first frame is not jittered, so at full size it is shown as it was drawn.
    float samples = past.a + share;
    float filler = history.age == 0 && params.scale == 1 ? 0 : square(saturate(1 - past.a / FEWEST_SAMPLES));
    vec3 weights = vec3(past.a * glint_weight(past.rgb), share * (1 - filler) * glint_weight(around.centre),
                        filler * glint_weight(around.blurred));
    vec3 color = mat3(past.rgb, around.centre, around.blurred) * weights / dot(weights, vec3(1));

    vec4 result = vec4(round_by_chance(color, history.age), samples);
    imageStore(images[history.color], ivec3(pixel, 0), result);
    imageStore(images[history.memory], ivec3(pixel, 0), pack_memory(kept));
    if (variant == TEMPORAL_GATHERS)
        imageStore(images[params.gathered], ivec3(pixel, gl_WorkGroupID.z), result);
}

vec2 drawn_position_px(gpu_view view, ivec2 pixel)
{
    return (vec2(pixel) + 0.5 - 0.5 * params.size) * params.scale + view.axis_px;
}

void resolve_column(ivec2 top)
{
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    gpu_history history = params.histories.at[gl_WorkGroupID.z];
    gpu_exposure exposure = view.exposure.at[0];
    ivec2 texel = ivec2(floor(drawn_position_px(view, top)));
    [[unroll]] for (int row = -1; row <= 1; row++)
    {
        slide_window_down(view, texel, row);
    }

    for (int i = 0; i < COLUMN_PX && top.y + i < params.size.y; i++) {
        ivec2 pixel = top + ivec2(0, i);
        vec2 drawn_px = drawn_position_px(view, pixel);
        if (i > 0 && drawn_px.y >= texel.y + 1) {
            texel.y++;
            slide_window_down(view, texel, 1);
        }
        resolve(view, history, exposure.next / exposure.used, pixel, texel, drawn_px - vec2(texel) - 0.5);
    }
}

// A group whose invocations take columns does the work of the groups below it.
void main()
{
    uvec2 top =
        uvec2(gl_GlobalInvocationID.x, gl_WorkGroupID.y * gl_WorkGroupSize.y + gl_LocalInvocationID.y * COLUMN_PX);
    if (gl_WorkGroupID.y % COLUMN_PX == 0 && all(lessThan(top, params.size)))
        resolve_column(ivec2(top));
}
