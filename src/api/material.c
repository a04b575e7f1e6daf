// qianli/material.h: materials.
#include "api/checks.h"
#include "frame/edits.h"

// Where each slot's texture lies in a descriptor. Slots that only a model's material has are left out.
// clang-format off
#define FIELD(member) {offsetof(ql_material_desc, member), #member}
// clang-format on
static const struct {
    size_t offset;
    const char *name;
} texture_fields[SLOT_COUNT] = {[SLOT_BASE_COLOR] = FIELD(base_color_texture),
                                [SLOT_METALLIC_ROUGHNESS] = FIELD(metallic_roughness_texture),
                                [SLOT_NORMAL] = FIELD(normal_texture),
                                [SLOT_OCCLUSION] = FIELD(occlusion_texture),
                                [SLOT_EMISSION] = FIELD(emission_texture),
                                [SLOT_TRANSMISSION] = FIELD(glass.transmission_texture),
                                [SLOT_THICKNESS] = FIELD(glass.thickness_texture),
                                [SLOT_COAT] = FIELD(clearcoat.strength_texture),
                                [SLOT_COAT_ROUGHNESS] = FIELD(clearcoat.roughness_texture),
                                [SLOT_COAT_NORMAL] = FIELD(clearcoat.normal_texture),
                                [SLOT_SHEEN_COLOR] = FIELD(sheen.color_texture),
                                [SLOT_SHEEN_ROUGHNESS] = FIELD(sheen.roughness_texture),
                                [SLOT_ANISOTROPY] = FIELD(anisotropy.direction_texture),
                                [SLOT_IRIDESCENCE] = FIELD(iridescence.strength_texture),
                                [SLOT_FILM_THICKNESS] = FIELD(iridescence.thickness_texture),
                                [SLOT_TRANSLUCENCY] = FIELD(translucency.share_texture),
                                [SLOT_TRANSLUCENT_COLOR] = FIELD(translucency.color_texture),
                                [SLOT_HEIGHT] = FIELD(parallax.height_texture),
                                [SLOT_SCATTER] = FIELD(subsurface.strength_texture)};

static ql_texture *texture_member(ql_material_desc *desc, texture_slot slot)
{
    return (ql_texture *)((char *)desc + texture_fields[slot].offset);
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

    const float3 skin_reach_mm = {{1.4f, 0.65f, 0.4f}};
    const float least_reach_m = 1e-6f, most_reach_m = 1, most_tilt_degrees = 20;
    float3 reach_mm = {{desc->subsurface.reach_mm.r, desc->subsurface.reach_mm.g, desc->subsurface.reach_mm.b}};
    if (desc->subsurface.strength > 0)
        lobes->scatter_m = glms_vec3_clamp(
            glms_vec3_scale(glms_vec3_max(reach_mm) > 0 ? reach_mm : skin_reach_mm, desc->subsurface.strength / 1000),
            least_reach_m, most_reach_m);
    lobes->hair = unit(desc->hair.strength);
    if (lobes->hair > 0)
        lobes->hair_tilt = sinf(glm_rad(MIN(or_default(desc->hair.tilt_degrees, 3), most_tilt_degrees)));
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
                              .sway = desc->sway,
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
    material.sway = sway_from(desc->sway.height, or_default(desc->sway.flexibility, 1), desc->sway.flutter);
    material.softness_m = CLAMP(desc->softness_m, 0, 0.5f);
    material.unlit = desc->unlit;
    add_lobes(desc, &material);
    return material;
}

static bool find_textures(const library *assets, ql_material_desc desc, asset_material *material, ql_error *error)
{
    for (texture_slot slot = 0; slot < SLOT_COUNT; slot++) {
        if (!texture_fields[slot].name || !texture_member(&desc, slot)->id)
            continue;

        uint32_t index = pool_find(&assets->textures, texture_member(&desc, slot)->id);
        if (index == NO_INDEX)
            return fail(error, QL_ERROR_ARGUMENT, "%s is a stale id", texture_fields[slot].name);
        const library_texture *texture = pool_at(&assets->textures, index);
        material->textures[slot] = (texture_use){true, index, texture->sampler, 0, {{1, 0, 0}}, {{0, 1, 0}}, 0};
    }
    return true;
}

static bool read_desc(const library *assets, const ql_material_desc *desc, asset_material *material, ql_error *error)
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
                             desc->parallax.depth_m,
                             desc->subsurface.strength,
                             desc->softness_m};
    if (!IS_FINITE(numbers) || !IS_FINITE(desc->base_color) || !IS_FINITE(desc->emission) || !IS_FINITE(desc->wave) ||
        !IS_FINITE(desc->sway) || !IS_FINITE(desc->glass.tint) || !IS_FINITE(desc->sheen.color) ||
        !IS_FINITE(desc->translucency.color) || !IS_FINITE(desc->subsurface.reach_mm) || !IS_FINITE(desc->hair))
        return fail(error, QL_ERROR_ARGUMENT, "a number is NaN or infinite");

    const ql_material_desc used = desc->unlit ? without_lighting(desc) : *desc;
    *material = material_from(&used);
    return find_textures(assets, used, material, error);
}

static library_material *material_at(ql_renderer *renderer, uint32_t index)
{
    return pool_at(&renderer->assets.materials, index);
}

ql_material ql_material_create(ql_renderer *renderer, const ql_material_desc *desc, ql_error *error)
{
    asset_material material = {0};
    if (!NEED(renderer, error))
        return (ql_material){0};
    if (!read_desc(&renderer->assets, desc, &material, error))
        return (ql_material){fail_within(error, "%s", __func__)};

    uint32_t index = library_add_material(&renderer->assets, &material, NULL, 0, error);
    if (index != NO_INDEX)
        material_at(renderer, index)->is_hosts = true;
    return (ql_material){pool_id(&renderer->assets.materials, index)};
}

// A new texture lies on the mesh as the one that it replaces did.
static void keep_undescribed(const asset_material *old, asset_material *material)
{
    for (texture_slot slot = 0; slot < SLOT_COUNT; slot++) {
        texture_use *use = &material->textures[slot];
        texture_use kept = old->textures[slot];
        if (use->present && use->texture != kept.texture) {
            kept.texture = use->texture;
            kept.sampler = use->sampler;
        }
        if (kept.present && (use->present || (!texture_fields[slot].name && !material->unlit)))
            *use = kept;
    }

    const texture_use *color = &material->textures[SLOT_BASE_COLOR];
    if (color->present && color->texture == old->textures[SLOT_BASE_COLOR].texture)
        material->most_alpha = old->most_alpha;
    if (old->normal_scale < 0 && material->normal_scale == 0)
        material->normal_scale = old->normal_scale;
    material->specular_color = old->specular_color;
    material->specular_glossiness = old->specular_glossiness;
    material->occlusion_strength = old->occlusion_strength;
}

bool ql_material_update(ql_renderer *renderer, ql_material material, const ql_material_desc *desc, ql_error *error)
{
    uint32_t index =
        NEED(renderer, error) ? FIND_OR_FAIL(&renderer->assets.materials, material, "material", error) : NO_INDEX;
    asset_material changed = {0};
    if (index == NO_INDEX)
        return false;
    if (!read_desc(&renderer->assets, desc, &changed, error))
        return fail_within(error, "%s", __func__);

    keep_undescribed(&material_at(renderer, index)->source, &changed);
    edit_material(renderer, index, &changed);
    material_at(renderer, index)->is_edited = true;
    return true;
}

// For a field whose zero picks a default.
static float exactly(float value)
{
    return value > 0 ? value : QL_NONE;
}

static ql_glass describe_glass(const asset_material *material)
{
    // Over this distance, no channel is darker than 1 / e.
    float densest = glms_vec3_max(material->extinction_per_m);
    float distance_m = densest > 0 ? 1 / densest : 0;
    float3 depth = glms_vec3_scale(material->extinction_per_m, -distance_m);
    return (ql_glass){material->transmission,
                      material->thickness,
                      {expf(depth.r), expf(depth.g), expf(depth.b)},
                      .tint_distance_m = distance_m};
}

static void describe_lobes(const asset_material *material, ql_material_desc *desc)
{
    const material_lobes *lobes = &material->lobes;
    desc->clearcoat =
        (ql_clearcoat){lobes->coat, exactly(lobes->coat_roughness), .normal_scale = exactly(lobes->coat_normal_scale)};
    desc->sheen = (ql_sheen){rgb_from(lobes->sheen_color), .roughness = exactly(lobes->sheen_roughness)};
    desc->anisotropy =
        (ql_anisotropy){lobes->anisotropy, .rotation_degrees = glm_deg(atan2f(lobes->grain.y, lobes->grain.x))};
    desc->iridescence = (ql_iridescence){lobes->iridescence, lobes->film_ior, exactly(lobes->film_nm.y),
                                         .least_thickness_nm = exactly(lobes->film_nm.x)};
    desc->translucency.share = lobes->translucency;
    if (!material->transmits_base_color)
        desc->translucency.color = rgb_from(lobes->translucent_color);
    desc->parallax.depth_m = lobes->relief_m;
    desc->subsurface =
        (ql_subsurface){material_is_skin(material), .reach_mm = rgb_from(glms_vec3_scale(lobes->scatter_m, 1000))};
    if (lobes->hair > 0)
        desc->hair = (ql_hair){lobes->hair, exactly(glm_deg(asinf(lobes->hair_tilt)))};
}

ql_material_desc ql_material_describe(ql_renderer *renderer, ql_material material)
{
    uint32_t index = renderer ? FIND(renderer, &renderer->assets.materials, material, "material") : NO_INDEX;
    if (index == NO_INDEX)
        return (ql_material_desc){0};

    const asset_material *source = &material_at(renderer, index)->source;
    float4 color = source->base_color;
    ql_material_desc desc = {.base_color = {color.r, color.g, color.b, exactly(color.a)},
                             .metallic = source->metallic,
                             .roughness = exactly(source->roughness),
                             .specular = exactly(source->specular),
                             .emission = rgb_from(source->emission),
                             .alpha_cutoff = source->alpha_cutoff,
                             .normal_scale = exactly(source->normal_scale),
                             .double_sided = source->double_sided,
                             .blended = source->blended,
                             .ior = source->ior > 0 ? source->ior : ENDLESS_IOR,
                             .wave = source->wave,
                             .sway = {source->sway.height,
                                      source->sway.height > 0 ? exactly(source->sway.flexibility) : 0,
                                      source->sway.flutter},
                             .softness_m = source->softness_m,
                             .glass = describe_glass(source),
                             .unlit = source->unlit};
    describe_lobes(source, &desc);
    for (texture_slot slot = 0; slot < SLOT_COUNT; slot++)
        if (texture_fields[slot].name && source->textures[slot].present)
            texture_member(&desc, slot)->id = pool_id(&renderer->assets.textures, source->textures[slot].texture);
    return desc;
}

void ql_material_destroy(ql_renderer *renderer, ql_material material)
{
    uint32_t index =
        renderer && material.id ? FIND(renderer, &renderer->assets.materials, material, "material") : NO_INDEX;
    library_material *found = index == NO_INDEX ? NULL : material_at(renderer, index);
    if (found &&
        REQUIRE(renderer, found->is_hosts, "the material belongs to a model or to objects, and ends with them")) {
        found->is_hosts = false;
        pool_end_id(&renderer->assets.materials, index);
        library_release_material(&renderer->assets, index);
    }
}
