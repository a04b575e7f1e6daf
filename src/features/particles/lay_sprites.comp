#version 460
// Lays a tile's sprites over the picture, nearest first, among its layers. They are taken a batch at a time, with a bit
// mask for each column and row, so that a pixel looks only at those whose boxes hold it.
//
// TAA would smear what is small, and cannot be done without where something large is hidden by an edge. So with TAA,
// only the large go into the picture; what the small ones change is kept apart as specks, and shown after it.
#include "gpu/prelude.glsl"

#include "features/particles/sprites_shared.h"
#include "scene/pixel_samples.glsl"
#include "shading/fronts.glsl"
#include "shading/mid_air.glsl"
#include "shading/veil.glsl"

#include "features/particles/sprite_texel.glsl"

layout(local_size_x = SPRITE_TILE_PX, local_size_y = SPRITE_TILE_PX) in;
PARAMETERS(lay_sprites_params);

const uint BATCH_WORDS = SPRITE_TILE_THREADS / 32;
const float OPEN_M = 1e30;

// What every pixel needs of a sprite. A batch's are fetched all at once, or each pixel would wait for each in turn.
struct batched_sprite {
    vec4 shape[3];
    uvec2 glows;
    uint haze, opacities, frame_and_soft, traits;
    uint slot;
    uint manner; // How additive it is, in a half; and the flags below.
};

const uint IS_RIBBON = 1 << 16, HAS_TEXTURE = 1 << 17;

shared batched_sprite batch[SPRITE_TILE_THREADS];
shared uint strips[2][BATCH_WORDS][SPRITE_TILE_PX]; // Columns, and rows.

// What else the pixel shows.
struct backdrop {
    ivec3 pixel;
    vec4 solids_m; // For each sample.
    float layer_m; // The nearest layer's distance.
    vec4 veil;
    ray sight;
    float near_m, exposure;
};

// Light, and in alpha the share of what is behind that gets through: of all the sprites so far, and of the large.
vec4 whole = vec4(0, 0, 0, 1);
vec4 large = vec4(0, 0, 0, 1);
float passed_by_small = 1;
float restless = 0;

float distance_in(uvec2_pointer planes, gpu_view view, ivec3 pixel, uint plane)
{
    uint depth = planes.at[place_in_planes(uvec3(view.size, params.bins.view_count), pixel, plane)].y;
    return depth != 0 ? distance_from_depth(view, uintBitsToFloat(depth)) : OPEN_M;
}

backdrop open_backdrop(sprite_canvas canvas, gpu_view view, ivec3 pixel)
{
    vec4 solids_m = vec4(distance_in(canvas.pixels, view, pixel, 0));
    for (uint i = 1; i < canvas.samples; i++)
        solids_m[i] = distance_in(canvas.pixels, view, pixel, i);
    return backdrop(pixel, solids_m, canvas.layer_count > 0 ? distance_in(canvas.layers, view, pixel, 0) : OPEN_M,
                    canvas.veil != NO_IMAGE ? texelFetch(textures[canvas.veil], pixel, 0) : vec4(0),
                    view_ray(view, vec2(pixel.xy) + 0.5), distance_from_depth(view, 1), view.exposure.at[0].next);
}

// What the layers before a distance add and pass. There is at least one.
front front_before(sprite_canvas canvas, gpu_view view, ivec3 pixel, float distance_m)
{
    front found;
    uint layer = 0;
    do
        found = front_unpack(canvas.fronts.at[place_in_planes(uvec3(view.size, params.bins.view_count), pixel, layer)]);
    while (++layer < canvas.layer_count && found.passed != vec3(0) &&
           distance_in(canvas.layers, view, pixel, layer) < distance_m);
    return found;
}

vec3 radiance_at(sprite_canvas canvas, gpu_view view, backdrop behind, uint index, sprite_spot spot, float thickness,
                 bool is_large)
{
    vec2 within = clamp(0.5 + 0.5 * spot.place, 0, 1);
    uvec2 glows = batch[index].glows;
    vec3 radiance = mix(unpack_emission(glows.x), unpack_emission(glows.y), within.x);
    if (!is_large)
        return radiance;

    gpu_sprite_pointer sprite = SKIP(gpu_sprite, params.bins.sprites, batch[index].slot);
    uvec4 lights = sprite.at[0].lights;
    vec4 weights = across_and_down(vec2(1 - within.x, within.x), vec2(1 - within.y, within.y)).wzxy;
    for (uint i = 0; lights != uvec4(0) && i < 4; i++)
        radiance += unpack_emission(lights[i]) * weights[i];

    uint sunlight = sprite.at[0].sunlight;
    float share = dot(unpackUnorm4x8(sprite.at[0].sun_shares), weights);
    if (sunlight != 0) {
        // It is shadowed before and behind, as far apart as it is thick there; or a shadow's edge would show it flat.
        float radius_m = view_spread(view, spot.distance_m) / (2 * view.focal_px * spot.pixel.y);
        gpu_lighting light = canvas.lighting.at[0];
        float sunlit = 0;
        for (float side = -0.5; side < 1; side++) {
            float distance_m = spot.distance_m + side * radius_m * sqrt(thickness);
            sunlit += sun_in_air(light, behind.pixel.z, light.suns.at[0],
                                 behind.sight.origin + behind.sight.direction * distance_m);
        }
        share *= sunlit / 2;
    }
    return radiance + unpack_emission(sunlight) * share;
}

void lay_sprite(sprite_canvas canvas, gpu_view view, backdrop behind, uint index)
{
    uint traits = batch[index].traits;
    uint manner = batch[index].manner;
    vec2 position_px = vec2(behind.pixel.xy) + 0.5;
    sprite_spot spot = (manner & IS_RIBBON) != 0 ? spot_on_ribbon(batch[index].shape, position_px, view.perspective > 0)
                                                 : spot_on_quad(batch[index].shape, position_px);
    if (!(spot.coverage + spot.profile > 0 && spot.distance_m > behind.near_m))
        return;

    uint frame_and_soft = batch[index].frame_and_soft;
    vec2 opacities = unpackHalf2x16(batch[index].opacities);
    vec4 unhidden = clamp((behind.solids_m - spot.distance_m) / max(unpackHalf2x16(frame_and_soft).y, 1e-4), 0, 1);
    float opacity = mix(opacities.x, opacities.y, saturate(0.5 + 0.5 * spot.place.x)) * dot(unhidden, vec4(0.25));
    vec4 texel = vec4(spot.profile * opacity);
    if ((manner & HAS_TEXTURE) != 0 && opacity > 0) {
        gpu_flipbook book = canvas.turns.at[traits & 0xffff].emitter.at[0].book;
        texel = flipbook_texel(canvas.texture_table, book, (frame_and_soft & 0xffff) / 256.0, spot) * spot.coverage *
                opacity;
    }
    if (texel.a == 0)
        return;

    // What is behind holds all of its own air, water and layers, so a sprite adds back the share of them that it hides.
    vec2 kinds = unpackUnorm4x8(traits).zw;
    vec3 unveiled = veil_passed(behind.veil, spot.distance_m);
    float cover = min(texel.a, 1) * (1 - unpackHalf2x16(manner).x) * largest(unveiled);
    vec3 light = texel.rgb * unveiled * radiance_at(canvas, view, behind, index, spot, texel.a / opacity, kinds.x > 0) +
                 cover * unpack_emission(batch[index].haze);
    if (spot.distance_m > behind.layer_m) {
        front before = front_before(canvas, view, behind.pixel, spot.distance_m);
        light = light * before.passed + cover * before.radiance;
    }

    float largeness = canvas.specks != NO_IMAGE ? kinds.x : 1;
    float change = whole.a * largeness * (cover + luminance(light) * behind.exposure);
    restless = max(restless, saturate(16 * change) * kinds.y * MOST_RESTLESS);
    whole = vec4(whole.rgb + whole.a * light, whole.a * (1 - cover));
    large = vec4(large.rgb + large.a * light * largeness, large.a * (1 - cover * largeness));
    passed_by_small *= (1 - cover) / max(1 - cover * largeness, 1e-6);
}

batched_sprite fetch_sprite(emitter_turn_pointer turns, uint slot)
{
    gpu_sprite own = params.bins.sprites.at[slot];
    gpu_emitter_pointer emitter = turns.at[own.traits & 0xffff].emitter;
    uint manner = packHalf2x16(vec2(emitter.at[0].book.additive, 0)) |
                  (emitter.at[0].kind >= KIND_TRAIL ? IS_RIBBON : 0) |
                  (emitter.at[0].book.texture_entry != NO_TEXTURE ? HAS_TEXTURE : 0);
    return batched_sprite(own.shape, own.glows, own.haze, own.opacities, own.frame_and_soft, own.traits, slot, manner);
}

void open_batch(emitter_turn_pointer turns, uint first, uint count)
{
    uint thread = gl_LocalInvocationIndex;
    barrier();
    strips[thread / (BATCH_WORDS * SPRITE_TILE_PX)][thread / SPRITE_TILE_PX % BATCH_WORDS][thread % SPRITE_TILE_PX] = 0;
    barrier();

    if (thread < count) {
        uint slot = uvec2_pointer(params.bins.sorted).at[first + thread].x;
        uvec2 box = params.bins.boxes.at[slot].xy;
        batch[thread] = fetch_sprite(turns, slot);
        for (uint axis = 0; axis < 2; axis++) {
            ivec2 span = ivec2(box >> 16 * axis & 0xffff) - int(gl_WorkGroupID[axis] * SPRITE_TILE_PX);
            for (int strip = max(span.x, 0); strip <= min(span.y, int(SPRITE_TILE_PX) - 1); strip++)
                atomicOr(strips[axis][thread / 32][strip], 1u << thread % 32);
        }
    }
    barrier();
}

void write_pixel(sprite_canvas canvas, gpu_view view, ivec3 pixel)
{
    float exposure = canvas.is_exposed != 0 ? view.exposure.at[0].next : 1;
    float most = canvas.is_exposed != 0 ? LARGEST_HALF : 1e30;
    if (canvas.specks != NO_IMAGE) {
        vec3 specks = max(whole.rgb - large.rgb * passed_by_small, 0) * exposure;
        imageStore(images[canvas.specks], pixel, vec4(min(specks, most), passed_by_small));
        float already = canvas.was_restless != NO_IMAGE ? texelFetch(textures[canvas.was_restless], pixel, 0).x : 0;
        imageStore(images[canvas.restless], pixel, vec4(max(already, restless)));
    }
    if (large == vec4(0, 0, 0, 1))
        return;

    // As in composite.comp, a negative alpha is the share that is unlit.
    vec4 color = texelFetch(textures[canvas.color], pixel, 0);
    float metering = color.a < 0 ? min(color.a * large.a, -1e-3) : color.a;
    imageStore(images[canvas.color], pixel, vec4(min(color.rgb * large.a + large.rgb * exposure, most), metering));
}

void main()
{
    const float least_passed = 1e-4;
    sprite_canvas canvas = params.canvas.at[0];
    gpu_view view = canvas.views.at[gl_WorkGroupID.z];
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    bool is_inside = all(lessThan(pixel.xy, view.size));
    uvec2 tile_counts = params.bins.tile_counts;
    uvec2 tile =
        params.bins.tiles.at[(gl_WorkGroupID.z * tile_counts.y + gl_WorkGroupID.y) * tile_counts.x + gl_WorkGroupID.x];

    backdrop behind;
    if (is_inside && tile.x > 0)
        behind = open_backdrop(canvas, view, pixel);
    for (uint done = 0; done < tile.x; done += SPRITE_TILE_THREADS) {
        uint count = min(tile.x - done, SPRITE_TILE_THREADS);
        open_batch(canvas.turns, tile.y - tile.x + done, count);

        // One loop over all the words, so that threads whose sprites lie in different ones still work together.
        uint word = 0;
        uint bits = 0;
        while (is_inside && large.a > least_passed) {
            for (; bits == 0 && 32 * word < count; word++)
                bits = strips[0][word][gl_LocalInvocationID.x] & strips[1][word][gl_LocalInvocationID.y];
            if (bits == 0)
                break;
            lay_sprite(canvas, view, behind, 32 * (word - 1) + findLSB(bits));
            bits &= bits - 1;
        }
    }
    if (is_inside)
        write_pixel(canvas, view, pixel);
}
