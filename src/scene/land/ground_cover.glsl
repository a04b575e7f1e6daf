// Which layers and what grass lie at a place of a terrain.
#ifndef SCENE_LAND_GROUND_COVER_GLSL
#define SCENE_LAND_GROUND_COVER_GLSL

#include "scene/land/turf.glsl"
#include "scene/material.glsl"
#include "shading/view_shared.h"

const uint BLENDED_LAYERS = 3;

struct ground_mix {
    ground_place place;
    uvec3 layers; // The heaviest first.
    vec3 weights; // They sum to 1.
    vec4 turf;    // Its colour, and how much it hides.
};

// Of a whole texture, or white.
vec4 mean_texel(gpu_scene scene, gpu_material_pointer material, uint slot)
{
    if (!material_has(material, slot))
        return vec4(1);
    gpu_texture_use use = material.at[0].maps[slot];
    gpu_texture_entry entry = scene.texture_table.at[use.entry];
    return textureLod(SAMPLER_OF(entry, use), vec2(0.5), 16);
}

float mask_weight(gpu_scene scene, gpu_ground_pointer ground, ground_cover cover, ground_place place)
{
    if (cover.mask == NO_MASK)
        return 1;

    gpu_texture_entry entry = scene.texture_table.at[cover.mask];
    vec2 size_m = ground.at[0].size_m;
    float mip = 0.5 * log2(max(square(place.blur_m) * entry.texel_count / (size_m.x * size_m.y), 1));
    return textureLod(nonuniformEXT(sampler2D(plain_textures[nonuniformEXT(entry.slot)],
                                              samplers[nonuniformEXT(ground.at[0].mask_sampler)])),
                      vec2(place.x, place.z) / size_m, mip)[cover.channel];
}

float cover_weight(gpu_scene scene, gpu_ground_pointer ground, ground_cover cover, ground_place place)
{
    float weight = cover_by_rules(cover, place);
    return weight > 0 ? weight * mask_weight(scene, ground, cover, place) : 0;
}

ground_place ground_place_at(vec3 position, vec3 normal, float bare, float blur_m)
{
    return ground_place(position.x, position.y, position.z, degrees(acos(saturate(normal.y))), bare, blur_m, 0);
}

// Near the eye, what shows between blades is in their shade, and partly the soil.
vec4 thatch_of(ground_turf grass, ground_place place)
{
    float far = smoothstep(-1, 4, log2(place.blur_m / grass.far_m));
    float tussocks = 1 + TUSSOCK_CONTRAST * turf_tussocks(grass.colors, place);
    return vec4(turf_color(grass.colors, turf_dryness(grass.colors, place)) * TURF_SHADE * tussocks * mix(0.55, 1, far),
                mix(0.75, 1, far));
}

// Under a wood the ground darkens; and as its trees thin out with distance, it takes their place.
vec4 canopy_of(gpu_scene scene, ground_turf wood, ground_place place)
{
    const float canopy_shade = 0.5; // What crowns' shade on each other leaves of their leaves' colour.
    gpu_material_pointer leaves = SKIP(gpu_material, scene.materials, wood.leaves);
    float far = smoothstep(-4, -0.5, log2(place.blur_m / wood.far_m));
    float crowns = 1 + 0.7 * far * layered_noise(place, 25 * wood.crown_m, 3, wood.cover.seed + 5);
    return vec4(leaves.at[0].base_color.rgb * mean_texel(scene, leaves, SLOT_BASE_COLOR).rgb * canopy_shade * crowns,
                mix(0.3, 1, far));
}

void lay_turf(gpu_scene scene, gpu_ground_pointer ground, ground_turf own, inout ground_mix found)
{
    float growth = own.cover.is_bare != 0 ? 1 : 1 - found.place.bare;
    if (own.cover.layers != 0)
        growth *= growth_on_layers(dot(vec3(uvec3(own.cover.layers) >> found.layers & 1), found.weights));
    if (growth > 0)
        growth *= cover_weight(scene, ground, own.cover, found.place);
    if (growth <= 0)
        return;

    vec4 laid = own.leaves == NO_LEAVES ? thatch_of(own, found.place) : canopy_of(scene, own, found.place);
    found.turf = mix(found.turf, vec4(laid.rgb, 1), laid.a * (1 - pow(1.0001 - own.hiding, growth)));
}

// `position` is from the ground's origin.
ground_mix ground_mix_at(gpu_scene scene, gpu_ground_pointer ground, vec3 position, vec3 normal, float bare,
                         float blur_m)
{
    ground_place place = ground_place_at(position, normal, bare, blur_m);
    place.ragged = ragged_at(place);

    uvec3 layers = uvec3(0);
    vec4 heaviest = vec4(0);
    float left = 1;
    for (int i = int(ground.at[0].layer_count) - 1; i >= 0 && left > 0; i--) {
        float weight = left;
        if (i > 0)
            weight = layer_takes(ground.at[0].layers[i].cover,
                                 cover_weight(scene, ground, ground.at[0].layers[i].cover, place), left);
        left -= weight;
        layers = weight > heaviest.x   ? uvec3(i, layers.xy)
                 : weight > heaviest.y ? uvec3(layers.x, i, layers.y)
                 : weight > heaviest.z ? uvec3(layers.xy, i)
                                       : layers;
        heaviest = max(heaviest, min(vec4(weight, heaviest.xyz), weight));
    }

    // The fourth is taken from them all, so that no edge shows where it becomes the third.
    vec3 weights = heaviest.xyz - heaviest.w + vec3(1e-6, 0, 0);
    ground_mix found = ground_mix(place, layers, weights / dot(weights, vec3(1)), vec4(0));
    for (uint i = 0; i < ground.at[0].turf_count; i++)
        lay_turf(scene, ground, ground.at[0].turfs[i], found);
    return found;
}

vec3 ground_position(gpu_ground_pointer ground, ivec3 eye_cell, vec3 from_cell)
{
    return vec3(eye_cell - ground.at[0].cell) * CELL_M + (from_cell - ground.at[0].offset);
}

// For a ray's hit: the mean colours of the layers and the grass, with no noise.
vec3 ground_glance(gpu_scene scene, gpu_ground_pointer ground, vec3 position, vec3 normal, float bare)
{
    const float blur_m = 2;
    ground_place place = ground_place_at(position, normal, bare, blur_m);
    ground_turf grass = ground.at[0].turfs[0];
    float grown = ground.at[0].turf_count > 0 && grass.leaves == NO_LEAVES
                      ? grass.hiding * grass.cover.share * cover_by_limits(grass.cover, place) * (1 - bare) *
                            mask_weight(scene, ground, grass.cover, place)
                      : 0;

    vec3 color = vec3(0);
    float left = 1;
    for (int i = int(ground.at[0].layer_count) - 1; i >= 0 && left > 0; i--) {
        ground_cover cover = ground.at[0].layers[i].cover;
        float weight =
            i == 0 ? left
                   : layer_takes(cover,
                                 cover.share * cover_by_limits(cover, place) * mask_weight(scene, ground, cover, place),
                                 left);
        gpu_material_pointer material = SKIP(gpu_material, scene.materials, ground.at[0].layers[i].material);
        bool has_grass = grass.cover.layers == 0 || (grass.cover.layers >> i & 1) != 0;
        if (weight > 0)
            color += weight * mix(material.at[0].base_color.rgb * ground.at[0].layers[i].tint *
                                      mean_texel(scene, material, SLOT_BASE_COLOR).rgb,
                                  turf_color(grass.colors, USUAL_DRYNESS) * TURF_SHADE, has_grass ? grown : 0);
        left -= weight;
    }
    return color;
}

#endif
