// Lays decals on a material's values. Gradients are the triangle's own, so a depth edge changes no mip.
#include "scene/decals/decals_shared.h"
#include "shading/strips.glsl"

struct marked_place {
    ivec3 cell;
    vec3 offset;
    vec3 across, down; // For a pixel each way.
    vec3 normal;       // Without its map.
    uint layers, object_number;
};

// What the decal's material is given, `inside` its cube.
surface_input decal_input(gpu_decal_pointer decal, marked_place place, mat3 rows, vec3 inside)
{
    vec4 picture = decal.at[0].picture;
    vec2 scale = picture.zw * vec2(0.5, -0.5);
    surface_input point;
    point.uvs[0] = point.uvs[1] = varying_uv(picture.xy + picture.zw / 2 + inside.xy * scale,
                                             (place.across * rows).xy * scale, (place.down * rows).xy * scale);
    point.color = vec4(1);
    point.normal = place.normal;
    point.tangent = normalize_or(rows[0] - place.normal * dot(rows[0], place.normal), vec3(0));
    point.bitangent = normalize_or(rows[1] - place.normal * dot(rows[1], place.normal), vec3(0));
    return point;
}

void lay_decal(gpu_scene scene, gpu_decal_pointer decal, marked_place place, inout material_values values)
{
    mat3 rows = mat3(decal.at[0].rows[0], decal.at[0].rows[1], decal.at[0].rows[2]);
    vec3 inside = (vec3(place.cell - decal.at[0].cell) * CELL_M + (place.offset - decal.at[0].offset)) * rows;
    uint only = decal.at[0].object_number;
    if (largest(abs(inside)) >= 1 || (decal.at[0].layers & place.layers) == 0 ||
        (only != 0 && only != place.object_number))
        return;

    vec2 pixel = abs(place.across * rows).xy + abs(place.down * rows).xy;
    vec2 edges = min((1 - abs(inside.xy)) / clamp(pixel / 2, 1e-6, 0.25), 1);
    float share = decal.at[0].opacity * edges.x * edges.y * saturate(2 - 2 * abs(inside.z)) *
                  saturate(dot(decal.at[0].facing, vec2(dot(place.normal, normalize(rows[2])), 1)));
    if (share == 0)
        return;

    gpu_material_pointer material = SKIP(gpu_material, scene.materials, decal.at[0].material);
    material_values own = material_sample(scene, material, decal_input(decal, place, rows, inside), true);
    float cutoff = (material.at[0].flags & MATERIAL_BLENDED) != 0 ? 0 : material.at[0].alpha_cutoff;
    share *= cutoff > 0 ? step(cutoff, own.base_color.a) : own.base_color.a;

    uint flags = decal.at[0].flags;
    float colored = (flags & DECAL_KEEPS_COLOR) != 0 ? 0 : share;
    values.base_color.rgb = mix(values.base_color.rgb, own.base_color.rgb, colored);
    values.metallic = mix(values.metallic, own.metallic, colored);
    values.emission = values.emission * (1 - colored) + own.emission * share;
    values.occlusion *= mix(1, own.occlusion, share);
    values.roughness = mix(values.roughness, own.roughness, (flags & DECAL_KEEPS_ROUGHNESS) != 0 ? 0 : share);
    if (material_has(material, SLOT_NORMAL))
        values.normal = normalize_or(mix(values.normal, own.normal, share), own.normal);
}

void lay_decals(gpu_scene scene, marked_place place, inout material_values values)
{
    gpu_decals decals = scene.side.at[0].decals.at[0];
    vec3 in_period_m = vec3(place.cell & DECAL_PERIOD_CELLS - 1) * CELL_M + place.offset;
    uvec3 strips = uvec3(ivec3(floor(in_period_m / DECAL_STRIP_M))) % DECAL_STRIPS + uvec3(0, 1, 2) * DECAL_STRIPS;
    strip_cell cell = strip_cell(strips * decals.index_words, strips * decals.mask_words, decals.count);
    FOR_EACH_IN_CELL (index, decals, cell)
        lay_decal(scene, SKIP(gpu_decal, decals.rows, decals.laid.at[index].row), place, values);
}
