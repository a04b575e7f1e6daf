#version 460
// Each thread grows a tuft, and the group then shares out the hairs of those that show. A hair adds its exact cover of
// each pixel, so an outline is smooth with no anti-aliasing. Each pixel keeps its nearest few in order: Liu et al.
// 2009, "Single Pass Depth Peeling via CUDA Rasterizer".
#include "gpu/prelude.glsl"

#include "features/fur/fur_shared.h"
#include "features/fur/layer.glsl"
#include "shading/list.glsl"

layout(local_size_x = TUFTS_IN_A_GROUP) in;
PARAMETERS(fur_params);

#include "features/fur/tuft.glsl"

shared tuft tufts[TUFTS_IN_A_GROUP];
shared uint tuft_count;

// A point along a hair.
struct knot {
    vec2 position_px;
    float depth;
    float along; // From 0 at its root to 1.
};

// What does not change along it.
struct hair {
    uint tuft;
    float width_px, shade, length_m;
    uint view_index;
};

void cover_pixel(gpu_view view, hair own, ivec2 pixel, knot at, vec3 color, float cover)
{
    if (cover <= 0 || any(greaterThanEqual(uvec2(pixel), view.size)))
        return;

    float solid = texelFetch(textures[params.depth], ivec3(pixel, own.view_index), 0).x;
    float ahead =
        solid > 0 ? (distance_from_depth(view, solid) - distance_from_depth(view, at.depth)) / own.length_m : 100;
    if (ahead < -0.1)
        return;

    // Just over the skin, a hair also stands for the down that closes the gaps.
    float optical_depth = -log(1 - cover) * (1 + 1.5 * saturate(2 - ahead));
    fur_pixel_pointer hairs =
        SKIP(fur_pixel, params.pixels, (uint64_t(own.view_index) * view.size.y + pixel.y) * view.size.x + pixel.x);
    if (hairs.at[0].optical_depth < FUR_OPAQUE_DEPTH * FUR_DEPTH_STEPS)
        atomicAdd(hairs.at[0].optical_depth, uint(optical_depth * FUR_DEPTH_STEPS + 0.5));

    // What a layer held only grows, so one that is already nearer needs no atomic.
    uint64_t word = layer_pack(at.depth, cover, color);
    if (word <= hairs.at[0].layers[FUR_LAYERS - 1])
        return;

    uint64_t nearest =
        packUint2x32(uvec2(tufts[own.tuft].velocities_px[int(at.along > 0.5)], floatBitsToUint(at.depth)));
    if (word >> 63 != 0 && nearest > hairs.at[0].nearest)
        atomicMax(hairs.at[0].nearest, nearest);
    [[unroll]] for (uint layer = 0; layer < FUR_LAYERS; layer++)
    {
        if (word != 0 && word > hairs.at[0].layers[layer])
            word = min(word, atomicMax(hairs.at[0].layers[layer], word));
    }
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
        float lit = at.along * (LIT_POINTS - 1);
        uint point = min(uint(lit), LIT_POINTS - 2);
        vec3 color = mix(tufts[own.tuft].colors[point], tufts[own.tuft].colors[point + 1], lit - point) * own.shade;

        float width_px = min(own.width_px * slant * (1 - square(at.along)), widest_px);
        float cover = most_cover * (within.y - within.x) * min(width_px, 1) * tufts[own.tuft].opacity;
        vec2 sides = start.y + way.y * share + vec2(-0.5, 0.5) * max(width_px, 1);
        for (float row = floor(sides.x); row < sides.y; row++)
            cover_pixel(view, own, ivec2(is_steep ? vec2(row, column) : vec2(column, row)), at, color,
                        cover * (min(sides.y, row + 1) - max(sides.x, row)));
    }
}

// Its root lies round the tuft's, and its tip is drawn toward the tuft's.
void draw_hair(fur_patch part, gpu_view view, uint index, uint number)
{
    const float golden_turns = 0.381966;
    const float piece_px = 7;
    const float most_pieces = 10;
    uint seed = hash(tufts[index].seed + number);
    vec3 traits = units_from_bits(seed);
    vec2 off_centre = turned(vec2(sqrt((number + traits.x) / HAIRS_IN_A_TUFT), 0),
                             number * golden_turns + unit_from_bits(tufts[index].seed));
    vec3 aside = mat2x3(frame_around(tufts[index].normal)) * off_centre * (0.8 * tufts[index].spread_m);
    float reach = 0.7 + 0.45 * traits.y;
    float length_m = length(tufts[index].to_tip);
    vec3 stray = (units_from_bits(hash(seed)) - 0.5) * (0.5 * part.coat.at[0].messiness * length_m);

    vec4 root = project(view.clip_from_eye, tufts[index].root + aside);
    vec4 middle = project(view.clip_from_eye, tufts[index].root + aside + tufts[index].to_middle * reach);
    vec4 tip = project(view.clip_from_eye, tufts[index].root + aside * (1 - part.coat.at[0].clumping) +
                                               tufts[index].to_tip * reach + stray);
    if (min(min(root.w - root.z, middle.w - middle.z), tip.w - tip.z) <= 0 || min(min(root.z, middle.z), tip.z) <= 0)
        return;

    // What stands out has the light that it takes from the rest.
    float shade = (0.75 + 0.4 * (traits.y + tufts[index].standing)) * (0.8 + 0.4 * traits.z);
    hair own = hair(index, tufts[index].width_m * view.focal_px / root.w, shade, length_m, part.view);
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
    uint place = 0;
    for (uint count = params.patch_count; count > 1; count -= count / 2)
        place += params.patches.at[place + count / 2].first_group <= list_group() ? count / 2 : 0;
    fur_patch part = params.patches.at[place];
    gpu_view view = params.views.at[part.view];
    if (gl_LocalInvocationIndex == 0)
        tuft_count = 0;
    barrier();

    uint number = (list_group() - part.first_group) * TUFTS_IN_A_GROUP + gl_LocalInvocationIndex;
    tuft made;
    if (number >> part.tuft_bits == 0 && grow_tuft(part, view, number, made))
        tufts[atomicAdd(tuft_count, 1)] = made;
    barrier();

    for (uint i = gl_LocalInvocationIndex; i < tuft_count * HAIRS_IN_A_TUFT; i += TUFTS_IN_A_GROUP)
        draw_hair(part, view, i / HAIRS_IN_A_TUFT, i % HAIRS_IN_A_TUFT);
}
