// The library's materials.
#include "scene/shading.h"

#include <string.h>

uint32_t sampler_for(gpu *device, const texture_sampler *sampler)
{
    static const gpu_wrap wraps[] = {
        [WRAP_REPEAT] = GPU_WRAP_REPEAT, [WRAP_CLAMP] = GPU_WRAP_CLAMP, [WRAP_MIRROR] = GPU_WRAP_MIRROR};

    // Drivers differ on whether anisotropy overrides a nearest filter, so the two are never combined.
    bool is_smooth = !sampler->magnify_nearest && !sampler->minify_nearest && sampler->mips != MIPS_NONE;
    return gpu_sampler(device,
                       &(gpu_sampler_desc){wraps[sampler->wrap_u], wraps[sampler->wrap_v], sampler->magnify_nearest,
                                           sampler->minify_nearest, sampler->mips == MIPS_NEAREST,
                                           sampler->mips == MIPS_NONE, is_smooth});
}

static uint32_t shading_model(const asset_material *material)
{
    if (material->unlit)
        return MODEL_UNLIT;
    if (material->lobes.translucency > 0)
        return MODEL_THIN;
    return material->lobes.coat > 0 || material->lobes.hair > 0 || material_is_skin(material) ? MODEL_COATED
                                                                                              : MODEL_STANDARD;
}

// The G-buffer holds a thin surface's second colour where its reflectance would be, so that must be the usual one.
static bool is_rich(const asset_material *material)
{
    const material_lobes *lobes = &material->lobes;
    bool reflects_as_usual = material->metallic == 0 && material->ior == material_defaults().ior &&
                             glms_vec3_eq(material->specular_color, 1) && !material->specular_glossiness &&
                             !material->textures[SLOT_SPECULAR_COLOR].present;
    return lobes->coat > 0 || glms_vec3_max(lobes->sheen_color) > 0 || lobes->anisotropy > 0 ||
           lobes->iridescence > 0 || lobes->hair > 0 || material_is_skin(material) ||
           (lobes->relief_m > 0 && material->textures[SLOT_HEIGHT].present) ||
           (lobes->translucency > 0 && !reflects_as_usual);
}

static material_lobes lobes_in_range(material_lobes lobes)
{
    const float most_film_ior = 10;
    const float thickest_film_nm = 1e5f; // Its colours have long washed out.
    lobes.film_ior = CLAMP(lobes.film_ior, 1, most_film_ior);
    lobes.film_nm = glms_vec2_clamp(lobes.film_nm, 0, thickest_film_nm);
    return lobes;
}

static gpu_material material_row(const asset_material *material)
{
    const ql_wave *wave = &material->wave;
    float ratio = (material->ior - 1) / (material->ior + 1); // Fresnel's equations, head on.
    return (gpu_material){
        .base_color = material->base_color,
        .specular_color = material->specular_color,
        .specular = material->specular,
        .emission = material->emission,
        .metallic = material->metallic,
        .roughness = material->roughness,
        .dielectric_reflectance = ratio * ratio,
        .alpha_cutoff = material->blended ? 0.5f : material->alpha_cutoff, // Where a blend casts a shadow.
        .flags = (material->specular_glossiness ? MATERIAL_SPECULAR_GLOSSINESS : 0) |
                 (material->blended ? MATERIAL_BLENDED : 0) | (is_rich(material) ? MATERIAL_IS_RICH : 0) |
                 (material->transmits_base_color ? MATERIAL_TRANSMITS_BASE_COLOR : 0) |
                 shading_model(material) << MATERIAL_MODEL_SHIFT,
        .normal_scale = material->normal_scale,
        .occlusion_strength = material->occlusion_strength,
        .ior = material->ior > 0 ? material->ior : ENDLESS_IOR,
        .extinction_per_m = material->extinction_per_m,
        .transmission = material->transmission,
        .thickness = material->thickness,
        .tangent_set = material_tangent_set(material),
        .land = material->land,
        .lobes = lobes_in_range(material->lobes),
        .sway = material->sway,
        .softness_m = material->softness_m,
        .wave = {float3_from(wave->amplitude), wave->frequency_hz, float3_from(wave->waves_per_unit), wave->reach}};
}

static uint32_t layer_flags(const asset_material *material)
{
    bool is_metal = material->metallic == 1 && !material->textures[SLOT_METALLIC_ROUGHNESS].present;
    if (material->transmission > 0 && !is_metal)
        return INSTANCE_LAYERED | INSTANCE_NEVER_SOLID | INSTANCE_GLASS;
    if (!material->blended)
        return 0;
    return INSTANCE_LAYERED | (material->base_color.w * material->most_alpha < SOLID_ALPHA ? INSTANCE_NEVER_SOLID : 0);
}

static float padding_of(const gpu_material *row)
{
    const material_sway *sway = &row->sway;
    float bent = MIN(sway->flexibility * (SMALL_LEAN + BRANCH_SWING + LEAF_SWING), 1) * sway->height;
    return glms_vec3_norm(row->wave.amplitude) + bent + sway->spread;
}

static uint32_t instance_flags_of(const asset_material *material, const gpu_material *row)
{
    float padding = padding_of(row);
    bool is_textured = (row->flags & ((1U << SLOT_COUNT) - 1)) != 0;
    uint32_t program = padding > 0 ? MATERIAL_DEFORMED : is_textured ? MATERIAL_TEXTURED : MATERIAL_PLAIN;
    if (row->flags & MATERIAL_IS_RICH)
        program = MATERIAL_RICH;

    // Light is followed through a solid from its near side, so its far side is not drawn.
    bool is_double_sided = material->double_sided && !(material->transmission > 0 && material->thickness > 0);
    return layer_flags(material) | material->land_flags | (padding > 0 && row->sway.height > 0 ? INSTANCE_SWAYS : 0) |
           (row->alpha_cutoff > 0 ? PROGRAM_MASKED : 0) | (padding > 0 ? PROGRAM_DEFORMED : 0) |
           program << INSTANCE_MATERIAL_SHIFT | (is_double_sided ? INSTANCE_DOUBLE_SIDED : 0) |
           (glms_vec3_max(material->emission) > 0 ? INSTANCE_GLOWS : 0) |
           (material->lobes.translucency > 0 ? INSTANCE_THIN : 0) | (material->unlit ? INSTANCE_UNLIT : 0);
}

static gpu_material textured_row(gpu *device, const asset_material *material)
{
    gpu_material row = material_row(material);
    for (texture_slot slot = 0; slot < SLOT_COUNT; slot++) {
        const texture_use *use = &material->textures[slot];
        if (use->present) {
            row.flags |= 1U << slot;
            row.maps[slot] = (gpu_texture_use){use->u_from_uv1, use->texture, use->v_from_uv1,
                                               sampler_for(device, &use->sampler) << 1U | use->uv_set};
        }
    }
    return row;
}

static void release_textures(library *assets, const asset_material *material)
{
    for (texture_slot slot = 0; slot < SLOT_COUNT; slot++)
        if (material->textures[slot].present)
            library_release_texture(assets, material->textures[slot].texture);
}

// Neither kind of struct has padding.
static bool are_same(const void *first, const void *second, size_t size)
{
    return memcmp(first, second, size) == 0;
}

bool material_reshapes(const library *assets, uint32_t index, const asset_material *material)
{
    const gpu_material *old = table_row(&assets->material_table, index);
    gpu_material row = textured_row(assets->device, material);
    uint32_t flags = instance_flags_of(material, &row);
    bool has_same_holes = row.alpha_cutoff == old->alpha_cutoff && row.base_color.w == old->base_color.w &&
                          are_same(&row.maps[SLOT_BASE_COLOR], &old->maps[SLOT_BASE_COLOR], sizeof *row.maps);
    return flags != ((const library_material *)pool_at(&assets->materials, index))->instance_flags ||
           !are_same(&row.wave, &old->wave, sizeof row.wave) || !are_same(&row.sway, &old->sway, sizeof row.sway) ||
           (flags & PROGRAM_MASKED && !has_same_holes);
}

void library_set_material(library *assets, uint32_t index, const asset_material *material)
{
    library_material *kept = pool_at(&assets->materials, index);
    for (texture_slot slot = 0; slot < SLOT_COUNT; slot++)
        if (material->textures[slot].present)
            pool_retain(&assets->textures, material->textures[slot].texture);
    release_textures(assets, &kept->source);

    gpu_material *row = table_edit(&assets->material_table, index);
    uint32_t number = row->number;
    *row = textured_row(assets->device, material);
    row->number = number;
    kept->instance_flags = instance_flags_of(material, row);
    kept->padding = padding_of(row);
    const texture_use *color = &material->textures[SLOT_BASE_COLOR];
    if (kept->instance_flags & PROGRAM_MASKED && color->present)
        ((library_texture *)pool_at(&assets->textures, color->texture))->has_cut = true;
    assets->skin_material_count += material_is_skin(material) - material_is_skin(&kept->source);
    kept->source = *material;
}

uint32_t library_add_material(library *assets, const asset_material *material, const uint32_t *textures,
                              uint32_t number, ql_error *error)
{
    uint32_t index = pool_add_with_row(&assets->materials, &assets->material_table, error);
    if (index == NO_INDEX)
        return NO_INDEX;

    asset_material mapped = *material;
    for (texture_slot slot = 0; textures && slot < SLOT_COUNT; slot++)
        if (mapped.textures[slot].present)
            mapped.textures[slot].texture = textures[mapped.textures[slot].texture];
    library_set_material(assets, index, &mapped);
    ((gpu_material *)table_edit(&assets->material_table, index))->number = number ? number : index + 1;
    return index;
}

void library_release_material(library *assets, uint32_t index)
{
    if (!pool_release(&assets->materials, index))
        return;

    library_set_shading(assets, index, NULL);
    const asset_material *source = &((const library_material *)pool_at(&assets->materials, index))->source;
    assets->skin_material_count -= material_is_skin(source);
    release_textures(assets, source);
}

mesh_material material_for_meshes(const library *assets, uint32_t index)
{
    const asset_material *source = &((const library_material *)pool_at(&assets->materials, index))->source;
    const texture_use *use = &source->textures[SLOT_BASE_COLOR];
    const library_texture *color = use->present ? pool_at(&assets->textures, use->texture) : NULL;
    return mesh_material_from(source, color ? color->swatch : NULL);
}

bool materials_cast_alike(const library_material *first, const library_material *second)
{
    return ((first->instance_flags | second->instance_flags) & (PROGRAM_MASKED | PROGRAM_DEFORMED)) == 0 &&
           ((first->instance_flags ^ second->instance_flags) & (INSTANCE_GLOWS | INSTANCE_GLASS)) == 0;
}

uint32_t library_plain_material(library *assets, ql_error *error)
{
    if (assets->plain_material == NO_INDEX) {
        asset_material plain = material_plain();
        assets->plain_material = library_add_material(assets, &plain, NULL, 0, error);
    }
    return assets->plain_material;
}
