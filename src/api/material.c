// qianli/material.h
#include "api/checks.h"
#include "asset/texture_import.h"

ql_texture ql_texture_create(ql_renderer *renderer, const ql_texture_desc *desc, ql_error *error)
{
    if (!NEED(renderer, error) || !NEED(desc, error) || !NEED(desc->pixels, error))
        return (ql_texture){0};
    if ((uint32_t)desc->kind > QL_TEXTURE_BLENDED) {
        fail(error, QL_ERROR_ARGUMENT, "ql_texture_create: %d is not a ql_texture_kind", desc->kind);
        return (ql_texture){0};
    }

    importer tools = renderer->imports;
    tools.store = desc->no_cache ? NULL : tools.store;
    bool is_blended = desc->kind == QL_TEXTURE_BLENDED;
    texture_source source = {
        desc->width,           desc->height,
        desc->pixels,          is_blended ? QL_TEXTURE_CUTOUT : desc->kind,
        is_blended ? 0 : 0.5f, .compresses = tools.compresses_textures && !desc->exact && !desc->nearest};
    asset_texture built;
    if (!texture_import(&source, &tools, &built, error))
        return (ql_texture){fail_within(error, "ql_texture_create")};

    library *assets = &renderer->assets;
    uint32_t index = library_add_texture(assets, &built, error);
    texture_free(&built);

    if (index == NO_INDEX)
        return (ql_texture){0};

    library_texture *texture = pool_at(&assets->textures, index);
    texture_wrap wrap = desc->clamp ? WRAP_CLAMP : WRAP_REPEAT;
    texture->sampler = (texture_sampler){wrap, wrap, .magnify_nearest = desc->nearest};
    if (desc->kind == QL_TEXTURE_CUTOUT) {
        texture->swatch = swatch_create(desc->pixels, desc->width, desc->height);
        if (!texture->swatch) {
            library_release_texture(assets, index);
            return (ql_texture){fail_memory(error)};
        }
    }
    return (ql_texture){pool_id(&assets->textures, index)};
}

void ql_texture_destroy(ql_renderer *renderer, ql_texture texture)
{
    uint32_t index = renderer && texture.id ? FIND(renderer, &renderer->assets.textures, texture, "texture") : NO_INDEX;
    if (index != NO_INDEX &&
        REQUIRE(renderer, !((library_texture *)pool_at(&renderer->assets.textures, index))->is_drawn,
                "the texture belongs to a view, and ends with it")) {
        pool_end_id(&renderer->assets.textures, index);
        library_release_texture(&renderer->assets, index);
    }
}

static float unit(float value)
{
    return CLAMP(value, 0, 1);
}

static float3 unit_color(ql_rgb color)
{
    return (float3){{unit(color.r), unit(color.g), unit(color.b)}};
}

static void add_lobes(const ql_material_desc *desc, asset_material *material)
{
    material_lobes *lobes = &material->lobes;
    lobes->coat = unit(desc->clearcoat.strength);
    lobes->coat_roughness = unit(or_default(desc->clearcoat.roughness, desc->clearcoat.roughness_texture.id ? 1 : 0));
    lobes->coat_normal_scale = or_default(desc->clearcoat.normal_scale, 1);
    lobes->sheen_color = unit_color(desc->sheen.color);
    lobes->sheen_roughness = unit(or_default(desc->sheen.roughness, desc->sheen.roughness_texture.id ? 1 : 0.5f));

    float radians = glm_rad(desc->anisotropy.rotation_degrees);
    lobes->anisotropy = unit(desc->anisotropy.strength);
    lobes->grain = (float2){{cosf(radians), sinf(radians)}};

    lobes->iridescence = unit(desc->iridescence.strength);
    lobes->film_ior = or_default(desc->iridescence.ior, lobes->film_ior);
    lobes->film_nm.x = or_default(desc->iridescence.least_thickness_nm, lobes->film_nm.x);
    lobes->film_nm.y = or_default(desc->iridescence.thickness_nm, lobes->film_nm.y);

    float3 color = unit_color(desc->translucency.color);
    lobes->translucency = unit(desc->translucency.share);
    if (glms_vec3_max(color) > 0)
        lobes->translucent_color = color;
    else
        material->transmits_base_color = !desc->translucency.color_texture.id;
    lobes->relief_m = MAX(desc->parallax.depth_m, 0);
}

// An unlit material has only a colour, a coverage and a wave.
static ql_material_desc without_lighting(const ql_material_desc *desc)
{
    return (ql_material_desc){.base_color = desc->base_color,
                              .alpha_cutoff = desc->alpha_cutoff,
                              .double_sided = desc->double_sided,
                              .blended = desc->blended,
                              .base_color_texture = desc->base_color_texture,
                              .wave = desc->wave,
                              .unlit = true};
}

static asset_material material_from(const ql_material_desc *desc)
{
    asset_material material = material_defaults();
    material.base_color = color_or_white(desc->base_color);
    material.metallic = unit(desc->metallic);
    material.roughness = unit(or_default(desc->roughness, desc->metallic_roughness_texture.id ? 1 : 0.5f));
    material.specular = unit(or_default(desc->specular, 1));
    material.emission = (float3){{MAX(desc->emission.r, 0), MAX(desc->emission.g, 0), MAX(desc->emission.b, 0)}};
    material.alpha_cutoff = desc->blended ? 0 : MAX(desc->alpha_cutoff, 0);
    material.blended = desc->blended;
    material.ior = MAX(or_default(desc->ior, material.ior), 1);
    material.transmission = unit(desc->glass.transmission);
    material.thickness = MAX(desc->glass.thickness, 0);
    material.extinction_per_m = extinction_for((float3){{desc->glass.tint.r, desc->glass.tint.g, desc->glass.tint.b}},
                                               desc->glass.tint_distance_m);
    material.normal_scale = or_default(desc->normal_scale, 1);
    material.double_sided = desc->double_sided;
    material.wave = desc->wave;
    material.unlit = desc->unlit;
    add_lobes(desc, &material);
    return material;
}

static bool find_textures(const library *assets, const ql_material_desc *desc, asset_material *material,
                          uint32_t indices[SLOT_COUNT], ql_error *error)
{
    const struct {
        ql_texture texture;
        const char *name;
    } given[] = {[SLOT_BASE_COLOR] = {desc->base_color_texture, "base_color"},
                 [SLOT_METALLIC_ROUGHNESS] = {desc->metallic_roughness_texture, "metallic_roughness"},
                 [SLOT_NORMAL] = {desc->normal_texture, "normal"},
                 [SLOT_OCCLUSION] = {desc->occlusion_texture, "occlusion"},
                 [SLOT_EMISSION] = {desc->emission_texture, "emission"},
                 [SLOT_TRANSMISSION] = {desc->glass.transmission_texture, "glass.transmission"},
                 [SLOT_THICKNESS] = {desc->glass.thickness_texture, "glass.thickness"},
                 [SLOT_COAT] = {desc->clearcoat.strength_texture, "clearcoat.strength"},
                 [SLOT_COAT_ROUGHNESS] = {desc->clearcoat.roughness_texture, "clearcoat.roughness"},
                 [SLOT_COAT_NORMAL] = {desc->clearcoat.normal_texture, "clearcoat.normal"},
                 [SLOT_SHEEN_COLOR] = {desc->sheen.color_texture, "sheen.color"},
                 [SLOT_SHEEN_ROUGHNESS] = {desc->sheen.roughness_texture, "sheen.roughness"},
                 [SLOT_ANISOTROPY] = {desc->anisotropy.direction_texture, "anisotropy.direction"},
                 [SLOT_IRIDESCENCE] = {desc->iridescence.strength_texture, "iridescence.strength"},
                 [SLOT_FILM_THICKNESS] = {desc->iridescence.thickness_texture, "iridescence.thickness"},
                 [SLOT_TRANSLUCENCY] = {desc->translucency.share_texture, "translucency.share"},
                 [SLOT_TRANSLUCENT_COLOR] = {desc->translucency.color_texture, "translucency.color"},
                 [SLOT_HEIGHT] = {desc->parallax.height_texture, "parallax.height"}};

    for (uint32_t slot = 0; slot < COUNT_OF(given); slot++) {
        if (!given[slot].texture.id)
            continue;

        indices[slot] = pool_find(&assets->textures, given[slot].texture.id);
        if (indices[slot] == NO_INDEX)
            return fail(error, QL_ERROR_ARGUMENT, "ql_material_create: %s_texture is a stale id", given[slot].name);
        const library_texture *texture = pool_at(&assets->textures, indices[slot]);
        material->textures[slot] = (texture_use){true, slot, texture->sampler, 0, {{1, 0, 0}}, {{0, 1, 0}}};
    }
    return true;
}

ql_material ql_material_create(ql_renderer *renderer, const ql_material_desc *desc, ql_error *error)
{
    const ql_material_desc defaults = {0};
    desc = desc ? desc : &defaults;
    const float numbers[] = {desc->metallic,
                             desc->roughness,
                             desc->specular,
                             desc->alpha_cutoff,
                             desc->normal_scale,
                             desc->ior,
                             desc->glass.transmission,
                             desc->glass.thickness,
                             desc->glass.tint_distance_m,
                             desc->clearcoat.strength,
                             desc->clearcoat.roughness,
                             desc->clearcoat.normal_scale,
                             desc->sheen.roughness,
                             desc->anisotropy.strength,
                             desc->anisotropy.rotation_degrees,
                             desc->iridescence.strength,
                             desc->iridescence.ior,
                             desc->iridescence.thickness_nm,
                             desc->iridescence.least_thickness_nm,
                             desc->translucency.share,
                             desc->parallax.depth_m};
    if (!IS_FINITE(numbers) || !IS_FINITE(desc->base_color) || !IS_FINITE(desc->emission) || !IS_FINITE(desc->wave) ||
        !IS_FINITE(desc->glass.tint) || !IS_FINITE(desc->sheen.color) || !IS_FINITE(desc->translucency.color))
        return (ql_material){fail(error, QL_ERROR_ARGUMENT, "ql_material_create: a number is NaN or infinite")};

    const ql_material_desc unlit = without_lighting(desc);
    desc = desc->unlit ? &unlit : desc;
    asset_material material = material_from(desc);
    uint32_t textures[SLOT_COUNT];
    if (!NEED(renderer, error) || !find_textures(&renderer->assets, desc, &material, textures, error))
        return (ql_material){0};

    library *assets = &renderer->assets;
    uint32_t index = library_add_material(assets, &material, textures, 0, error);
    if (index != NO_INDEX)
        ((library_material *)pool_at(&assets->materials, index))->is_hosts = true;
    return (ql_material){pool_id(&assets->materials, index)};
}

void ql_material_destroy(ql_renderer *renderer, ql_material material)
{
    uint32_t index =
        renderer && material.id ? FIND(renderer, &renderer->assets.materials, material, "material") : NO_INDEX;
    library_material *found = index == NO_INDEX ? NULL : pool_at(&renderer->assets.materials, index);
    if (found &&
        REQUIRE(renderer, found->is_hosts, "the material belongs to a model or to objects, and ends with them")) {
        found->is_hosts = false;
        pool_end_id(&renderer->assets.materials, index);
        library_release_material(&renderer->assets, index);
    }
}
