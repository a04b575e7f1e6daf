#version 460
// A thread draws a hair, and adds its exact cover of each pixel, so an outline is smooth with no anti-aliasing. Hairs
// fall by chance into four lots, and a pixel keeps the nearest of each, so that no thread waits for an atomic's answer.
#include "gpu/prelude.glsl"

#include "features/fur/layer.glsl"
#include "features/fur/tuft.glsl"

layout(local_size_x = TUFTS_IN_A_GROUP * HAIRS_IN_A_TUFT) in;

// A point along a hair.
struct knot {
    vec2 position_px;
    float depth;
    float along; // From 0 at its root to 1.
};

// What does not change along it.
struct hair {
    mat3 colors;
    uvec2 data;
    float width_px, opacity, length_m;
    uint view_index, lot;
    fur_pixel_pointer pixels; // Its view's.
};

void cover_pixel(gpu_view view, hair own, ivec2 pixel, knot at, vec3 color, float cover)
{
    if (cover <= 0 || any(greaterThanEqual(uvec2(pixel), view.size)))
        return;

    // What a pixel holds only grows, so a stale value can rule an atomic out.
    fur_pixel_pointer hairs = SKIP(fur_pixel, own.pixels, pixel.y * view.size.x + pixel.x);
    uint64_t held = hairs.at[0].layers[own.lot];
    uvec4 summary = uvec4_pointer(gpu_address(hairs) + 8 * FUR_LAYERS).at[0];
    float ahead =
        (solid_distance_m(view, ivec3(pixel, own.view_index)) - distance_from_depth(view, at.depth)) / own.length_m;
    bool shows = ahead >= -0.1;

    // Just over the skin, a hair also stands for the down that closes the gaps.
    float optical_depth = -log(1 - cover) * (1 + 1.5 * saturate(2 - ahead));
    if (shows && summary.z < FUR_OPAQUE_DEPTH * FUR_DEPTH_STEPS)
        atomicAdd(hairs.at[0].optical_depth, uint(optical_depth * FUR_DEPTH_STEPS + 0.5));

    uint64_t word = layer_pack(at.depth, cover, color);
    if (shows && word > held)
        atomicMax(hairs.at[0].layers[own.lot], word);

    uint64_t nearest = packUint2x32(uvec2(at.along > 0.5 ? own.data.y : own.data.x, floatBitsToUint(at.depth)));
    if (shows && word >> 63 != 0 && nearest > packUint2x32(summary.xy))
        atomicMax(hairs.at[0].nearest, nearest);
}

// Walks a straight piece along its longer axis.
void draw_piece(gpu_view view, hair own, knot first, knot second)
{
    const float widest_px = 8, most_cover = 0.95;
    vec2 way = second.position_px - first.position_px;
    bool is_steep = abs(way.y) > abs(way.x);
    vec2 start = is_steep ? first.position_px.yx : first.position_px;
    way = is_steep ? way.yx : way;
    vec2 span = clamp(start.x + vec2(min(way.x, 0), max(way.x, 0)), 0, is_steep ? view.size.y : view.size.x);
    float slant = length(way) / max(abs(way.x), 1e-6);
    for (float column = floor(span.x); column < span.y; column++) {
        vec2 within = clamp(span, column, column + 1);
        float share = saturate(((within.x + within.y) / 2 - start.x) / way.x);
        knot at = knot(vec2(0), mix(first.depth, second.depth, share), mix(first.along, second.along, share));
        vec3 color = mix(own.colors[1], at.along < 0.5 ? own.colors[0] : own.colors[2], abs(2 * at.along - 1));

        float width_px = min(own.width_px * slant * (1 - square(at.along)), widest_px);
        float cover = most_cover * (within.y - within.x) * min(width_px, 1) * own.opacity;
        vec2 sides = start.y + way.y * share + vec2(-0.5, 0.5) * max(width_px, 1);
        for (float row = floor(sides.x); row < sides.y; row++)
            cover_pixel(view, own, ivec2(is_steep ? vec2(row, column) : vec2(column, row)), at, color,
                        cover * (min(sides.y, row + 1) - max(sides.x, row)));
    }
}

// Its root lies round the tuft's, and its tip is drawn toward the tuft's.
void draw_hair(fur_patch part, gpu_view view, fur_tuft tuft, uint number)
{
    const float golden_turns = 0.381966;
    const float piece_px = 7;
    const float most_pieces = 10;
    uint seed = hash(tuft.seed + number);
    vec3 traits = units_from_bits(seed);
    vec2 off_centre =
        turned(vec2(sqrt((number + traits.x) / HAIRS_IN_A_TUFT), 0), number * golden_turns + unit_from_bits(tuft.seed));
    vec3 aside = mat2x3(frame_around(tuft_normal(tuft))) * off_centre * (0.8 * tuft.spread_m);
    float reach = 0.7 + 0.45 * traits.y;
    float length_m = length(tuft.to_tip);
    vec3 stray = (units_from_bits(hash(seed)) - 0.5) * (0.5 * part.coat.at[0].messiness * length_m);

    vec4 root = project(view.clip_from_eye, tuft.root + aside);
    vec4 middle = project(view.clip_from_eye, tuft.root + aside + tuft.to_middle * reach);
    vec4 tip =
        project(view.clip_from_eye, tuft.root + aside * (1 - part.coat.at[0].clumping) + tuft.to_tip * reach + stray);
    if (min(min(root.w - root.z, middle.w - middle.z), tip.w - tip.z) <= 0 || min(min(root.z, middle.z), tip.z) <= 0)
        return;

    // What stands out has the light that it takes from the rest.
    float shade = (0.75 + 0.4 * (traits.y + tuft_standing(tuft))) * (0.8 + 0.4 * traits.z);
    hair own = hair(mat3(tuft_color(tuft.colors[0]), tuft_color(tuft.colors[1]), tuft_color(tuft.colors[2])) * shade,
                    uvec2(tuft.data[0], tuft.data[1]), tuft.width_m * view.focal_px / root.w, tuft.opacity, length_m,
                    part.view, (tuft.seed + number) % FUR_LAYERS,
                    SKIP(fur_pixel, params.pixels, uint64_t(part.view) * view.size.y * view.size.x));
    float pieces = clamp(ceil(distance(root.xy / root.w, tip.xy / tip.w) / piece_px), 1, most_pieces);
    knot last;
    for (float i = 0; i <= pieces; i++) {
        float along = i / pieces;
        vec4 clip = mix(mix(root, middle, along), mix(middle, tip, along), along);
        knot next = knot(clip.xy / clip.w + vec2(view.size / 2), clip.z / clip.w, along);
        if (i > 0)
            draw_piece(view, own, last, next);
        last = next;
    }
}

void main()
{
    uint index = list_group() * TUFTS_IN_A_GROUP + gl_LocalInvocationIndex / HAIRS_IN_A_TUFT;
    if (index >= list_length(params.grown))
        return;

    fur_tuft tuft = params.tufts.at[index];
    fur_patch part = params.patches.at[tuft.part];
    draw_hair(part, params.views.at[part.view], tuft, gl_LocalInvocationIndex % HAIRS_IN_A_TUFT);
}
