// Terrain's surface: up to three layers, each laid on up to three planes, each of those from up to three places in its
// textures. Most pixels need only a few of them.
//
// The places are those of Mikkelsen 2022, "Practical Real-Time Hex-Tiling", so nothing repeats. Bumps are summed as
// gradients: Mikkelsen 2020, "Surface Gradient-Based Bump Mapping Framework". Every tap weighs more where its height
// map is high, so stones show through sand, and one place's through another's.
#ifndef SCENE_LAND_GROUND_GLSL
#define SCENE_LAND_GROUND_GLSL

#include "scene/land/ground_cover.glsl"

// A pixel of ground. Its place is `cells` from the ground's own cell, and then `offset`.
struct ground_pixel {
    ivec3 cells;
    vec3 offset;
    vec3 across, down; // To the next pixels.
    vec3 normal, toward_eye;
};

struct ground_sum {
    vec3 color, gradient;
    float roughness, occlusion, weight;
};

// One way of laying a layer's textures.
struct ground_laying {
    gpu_material_pointer material;
    mat3x2 uv_from_step; // Its rows are of unit length.
    uint repeats;
    float mean_height;
    bool is_broad; // It only varies the finer laying.
};

void add_tap(gpu_scene scene, ground_laying laying, ground_pixel pixel, varying_uv uv, float weight,
             inout ground_sum sum)
{
    const float height_say = 9; // In stops, over a height map's range.
    gpu_material_pointer material = laying.material;
    if (!laying.is_broad && material_has(material, SLOT_HEIGHT)) {
        gpu_texture_use use = material.at[0].maps[SLOT_HEIGHT];
        float per_m = laying.repeats / (GROUND_PERIOD_CELLS * CELL_M);
        relief_point relief = relief_of(scene.texture_table.at[use.entry], use, uv, pixel.normal,
                                        laying.uv_from_step * per_m * material.at[0].lobes.relief_m);
        relief_descend(relief, pixel.toward_eye);
        uv.value = relief.uv;
        weight *= exp2(height_say * (1 - relief.depth - laying.mean_height));
    }

    // One fetch serves every slot, which keeps the shader small.
    const uint slots[4] = uint[](SLOT_BASE_COLOR, SLOT_NORMAL, SLOT_METALLIC_ROUGHNESS, SLOT_OCCLUSION);
    vec4 texels[4] = vec4[](vec4(1), vec4(0.5, 0.5, 1, 1), vec4(1), vec4(1));
    [[unroll]] for (uint i = 0; i < 4; i++)
    {
        if (material_has(material, slots[i]) && (i < 2 || !laying.is_broad))
            texels[i] = i < 2 ? texel_at(scene, material.at[0].maps[slots[i]], uv)
                              : round_texel_at(scene, material.at[0].maps[slots[i]], uv);
    }

    const float steepest = 0.25;
    vec2 bump = texels[1].xy * 2 - 1;
    bump *= material.at[0].normal_scale * inversesqrt(max(1 - dot(bump, bump), steepest));
    sum.color += weight * texels[0].rgb;
    sum.gradient += weight * (vec2(-bump.x, bump.y) * laying.uv_from_step);
    sum.roughness += weight * texels[2].g;
    sum.occlusion += weight * texels[3].r;
    sum.weight += weight;
}

// Sharper weights keep the textures' contrast, and leave most taps none.
vec3 sharpened(vec3 weights, float least)
{
    weights *= weights * weights;
    weights = max(weights / dot(weights, vec3(1)) - least, 0);
    return weights / dot(weights, vec3(1));
}

void add_plane(gpu_scene scene, ground_laying laying, ground_pixel pixel, float weight, inout ground_sum sum)
{
    // A place is a whole number of pairs of repeats, which is exact however far it is, and the rest.
    float per_m = laying.repeats / (GROUND_PERIOD_CELLS * CELL_M);
    ivec2 cells = ivec2(laying.uv_from_step * vec3(pixel.cells));
    uvec2 steps = uvec2(cells) * laying.repeats;
    uvec2 pairs = steps / (2 * GROUND_PERIOD_CELLS);
    vec2 uv =
        vec2(steps % (2 * GROUND_PERIOD_CELLS)) / GROUND_PERIOD_CELLS + laying.uv_from_step * pixel.offset * per_m;

    // A lattice of triangles, two to a repeat each way.
    vec2 skewed = vec2(2 * uv.x - uv.y, 2 * uv.y);
    vec2 within = fract(skewed);
    uvec2 corner = uvec2(ivec2(floor(skewed))) + uvec2(4 * pairs.x - 2 * pairs.y, 4 * pairs.y);
    uint is_upper = uint(within.x + within.y > 1);
    vec3 weights = sharpened(vec3(abs(1 - within.x - within.y), is_upper == 1 ? 1 - within.yx : within), 0.02);

    const uint wrapping = (1u << 22) - 1; // `pairs` has no more bits.
    for (uint tap = 0; tap < 3; tap++) {
        uvec2 vertex = corner + (tap == 0 ? uvec2(is_upper) : uvec2(2 - tap, tap - 1)) & wrapping;
        vec2 shift = unpackUnorm2x16(cell_hash(vertex.x, vertex.y, laying.repeats));
        if (weights[tap] > 0)
            add_tap(scene, laying, pixel,
                    varying_uv(uv + shift, laying.uv_from_step * pixel.across * per_m,
                               laying.uv_from_step * pixel.down * per_m),
                    weight * weights[tap], sum);
    }
}

// From above, along x and along z. On a cliff, a texture's top is up.
mat3x2 plane_axes(uint plane)
{
    return plane == 0 ? mat3x2(1, 0, 0, 0, 0, 1) : plane == 1 ? mat3x2(0, 0, 0, -1, 1, 0) : mat3x2(1, 0, 0, -1, 0, 0);
}

// A layer is laid at its own size, and again many times larger, which keeps it alive from afar. Its `weight` is how
// much its height maps favour it.
ground_sum layer_at(gpu_scene scene, ground_layer layer, ground_pixel pixel, ground_place place)
{
    const uint broad_size = 19;
    const float flat_repeats = 0.3; // With more than this in a pixel, a texture is its mean.
    gpu_material_pointer material = SKIP(gpu_material, scene.materials, layer.material);
    vec3 planes = abs(pixel.normal.yxz) * vec3(1.25, 1, 1);
    planes = sharpened(planes * planes, 0.08);

    vec3 mean = mean_texel(scene, material, SLOT_BASE_COLOR).rgb;
    ground_sum total = ground_sum(mean, vec3(0), mean_texel(scene, material, SLOT_METALLIC_ROUGHNESS).g,
                                  mean_texel(scene, material, SLOT_OCCLUSION).r, 1);
    float mean_height = mean_texel(scene, material, SLOT_HEIGHT).r;
    for (uint scale = 0; scale < (layer.variation > 0 ? 2 : 1); scale++) {
        ground_laying laying =
            ground_laying(material, mat3x2(0), scale == 0 ? layer.repeats : max(layer.repeats / broad_size, 1),
                          mean_height, scale == 1);
        float shown = saturate(2 - 2 * place.blur_m * laying.repeats / (GROUND_PERIOD_CELLS * CELL_M * flat_repeats));
        ground_sum sum = ground_sum(vec3(0), vec3(0), 0, 0, 0);
        for (uint plane = 0; plane < 3 && shown > 0; plane++) {
            laying.uv_from_step = plane_axes(plane);
            if (planes[plane] > 0)
                add_plane(scene, laying, pixel, planes[plane], sum);
        }
        if (sum.weight == 0)
            continue;

        shown *= laying.is_broad ? layer.variation : 1;
        total.color *= mix(vec3(1), sum.color / (sum.weight * max(mean, 1e-4)), shown);
        total.gradient += shown * sum.gradient / sum.weight;
        if (!laying.is_broad)
            total = ground_sum(total.color, total.gradient, mix(total.roughness, sum.roughness / sum.weight, shown),
                               mix(total.occlusion, sum.occlusion / sum.weight, shown), mix(1, sum.weight, shown));
    }

    float blotches = layer.variation > 0 ? layer.variation * layered_noise(place, 700, 3, layer.cover.seed + 9) : 0;
    total.color *= material.at[0].base_color.rgb * layer.tint * (1 + blotches * vec3(0.5, 0.36, 0.3));
    total.roughness *= material.at[0].roughness;
    return total;
}

// `pixel.cells` and `offset` are still the eye's cell, and from that. Returns the share of it that plants leave bare.
float ground_paint(gpu_scene scene, gpu_ground_pointer ground, ground_pixel pixel, vec4 vertex_color,
                   inout material_values values, out float softness_m)
{
    vec3 position = ground_position(ground, pixel.cells, pixel.offset);
    pixel.cells -= ground.at[0].cell;
    pixel.offset -= ground.at[0].offset;
    ground_mix found = ground_mix_at(scene, ground, position, pixel.normal, 1 - vertex_color.a,
                                     sqrt(length(pixel.across) * length(pixel.down)));

    vec3 weights = sharpened(found.weights, 0.002);
    ground_sum sum = ground_sum(vec3(0), vec3(0), 0, 0, 0);
    softness_m = 0;
    for (uint i = 0; i < BLENDED_LAYERS && weights[i] > 0; i++) {
        softness_m += weights[i] * scene.materials.at[ground.at[0].layers[found.layers[i]].material].softness_m;
        ground_sum own = layer_at(scene, ground.at[0].layers[found.layers[i]], pixel, found.place);
        float weight = weights[i] * own.weight;
        sum = ground_sum(sum.color + weight * own.color, sum.gradient + weight * own.gradient,
                         sum.roughness + weight * own.roughness, sum.occlusion + weight * own.occlusion,
                         sum.weight + weight);
    }

    float showing = (1 - found.turf.a) / sum.weight;
    vec3 gradient = sum.gradient * mix(showing, 1 / sum.weight, 0.35);
    values.base_color = vec4(min((sum.color * showing + found.turf.rgb) * vertex_color.rgb, 1), 1);
    values.normal = turf_normal(normalize(pixel.normal - (gradient - pixel.normal * dot(gradient, pixel.normal))),
                                pixel.toward_eye, found.turf.a);
    values.occlusion = sum.occlusion * showing + found.turf.a;

    // Bumps too small to see make it rougher.
    float roughness = sum.roughness * showing + 0.9 * found.turf.a;
    values.roughness = mix(roughness, 1, 0.6 * saturate(log2(found.place.blur_m * 50 + 1) / 5) * roughness);
    return 1 - found.turf.a;
}

#endif
