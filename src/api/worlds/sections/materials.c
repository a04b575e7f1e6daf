// A world file's materials.
#include "api/worlds/section.h"

#define SHARE RANGE(0, 1)
#define DATA .kind = QL_TEXTURE_DATA

#define FIELDS_OF ql_wave
static const field wave_fields[] = {
    FIELD(amplitude, "How far it moves a vertex."),
    FIELD(waves_per_unit, "The way that it travels."),
    FIELD(frequency_hz, "Waves a second."),
    FIELD(reach, "Above 0, the mesh is pinned at its origin, and moves fully this far from it.", FROM_ZERO),
};
static const record_form wave_form = RECORD_FORM("wave", "A travelling wave, for banners and leaves.", wave_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_sway
static const field sway_fields[] = {
    FIELD(height, "Of the whole plant, in the mesh's units.", FROM_ZERO),
    FIELD(flexibility, "How far it bends.", RANGE(0, 3), .fallback = 1),
    FIELD(flutter, "For leaves.", SHARE),
};
static const record_form sway_form =
    RECORD_FORM("sway", "A plant in the wind, with its foot at the mesh's origin.", sway_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_glass
static const field glass_fields[] = {
    FIELD(transmission, "The share of light that passes.", SHARE),
    FIELD(thickness, "In the mesh's units. Default: a thin wall.", FROM_ZERO),
    FIELD(tint, "What white light has turned to after tint_distance_m.", SHARE),
    FIELD(tint_distance_m, "Default: it is clear.", FROM_ZERO),
    FIELD(transmission_texture, "Red.", DATA),
    FIELD(thickness_texture, "Green.", DATA),
};
static const record_form glass_form = RECORD_FORM("glass", "Light that passes through a surface.", glass_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_clearcoat
static const field clearcoat_fields[] = {
    FIELD(strength, "Of the varnish.", SHARE),
    FIELD(roughness, "Default 0, or 1 with a texture.", SHARE, .fallback = VARIES),
    FIELD(normal_scale, "Of its normal map.", FROM_ZERO, .fallback = 1),
    FIELD(strength_texture, "Red.", DATA),
    FIELD(roughness_texture, "Green.", DATA),
    FIELD(normal_texture, "Default: the mesh's normal.", .kind = QL_TEXTURE_NORMAL),
};
static const record_form clearcoat_form = RECORD_FORM("clearcoat", "A clear varnish.", clearcoat_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_sheen
static const field sheen_fields[] = {
    FIELD(color, "Default: none.", SHARE),
    FIELD(roughness, "Default 0.5, or 1 with a texture.", SHARE, .fallback = VARIES),
    FIELD(color_texture, "sRGB."),
    FIELD(roughness_texture, "Alpha.", DATA),
};
static const record_form sheen_form = RECORD_FORM("sheen", "The soft rim of cloth.", sheen_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_anisotropy
static const field anisotropy_fields[] = {
    FIELD(strength, "How far highlights stretch.", SHARE),
    FIELD(rotation_degrees, "From the tangent toward the bitangent."),
    FIELD(direction_texture, "Red and green turn it, and blue scales it.", DATA),
};
static const record_form anisotropy_form = RECORD_FORM("anisotropy", "The grain of brushed metal.", anisotropy_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_iridescence
static const field iridescence_fields[] = {
    FIELD(strength, "Of the film.", SHARE),
    FIELD(ior, "The film's index of refraction.", FROM_ZERO, .fallback = 1.3f),
    FIELD(thickness_nm, "The film's.", FROM_ZERO, .fallback = 400),
    FIELD(least_thickness_nm, "Where the texture is 0.", FROM_ZERO, .fallback = 100),
    FIELD(strength_texture, "Red.", DATA),
    FIELD(thickness_texture, "Green.", DATA),
};
static const record_form iridescence_form =
    RECORD_FORM("iridescence", "The colours of a thin film.", iridescence_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_translucency
static const field translucency_fields[] = {
    FIELD(share, "Of the diffuse light.", SHARE),
    FIELD(color, "Default: the base colour.", SHARE),
    FIELD(share_texture, "Alpha.", DATA),
    FIELD(color_texture, "sRGB."),
};
static const record_form translucency_form =
    RECORD_FORM("translucency", "Light that leaves the far side of a leaf or of paper.", translucency_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_parallax
static const field parallax_fields[] = {
    FIELD(height_texture, "Red: 1 lies on the mesh, and 0 is depth_m under it.", DATA),
    FIELD(depth_m, "Of the relief.", FROM_ZERO),
};
static const record_form parallax_form = RECORD_FORM("parallax", "Relief under the surface.", parallax_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_subsurface
static const field subsurface_fields[] = {
    FIELD(strength, "It multiplies the reach: 1 for skin.", FROM_ZERO),
    FIELD(reach_mm, "Of each colour. Default: skin's [1.4, 0.65, 0.4].", FROM_ZERO),
    FIELD(strength_texture, "Red.", DATA),
};
static const record_form subsurface_form =
    RECORD_FORM("subsurface", "Light that travels under the surface of skin, wax or jade.", subsurface_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_hair
static const field hair_fields[] = {
    FIELD(strength, "Of the fibres' highlights.", SHARE),
    FIELD(tilt_degrees, "Of their scales.", RANGE(0, 20), .fallback = 3),
};
static const record_form hair_form =
    RECORD_FORM("hair", "Fibres that run from root to tip the way that v grows.", hair_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_material_desc
static const field material_fields[] = {
    FIELD(base_color, "Default: white.", SHARE),
    FIELD(metallic, "Default 0.", SHARE),
    FIELD(roughness, "Default 0.5, or 1 with a texture. 0 is a mirror.", SHARE, .fallback = VARIES),
    FIELD(specular, "The strength of a non-metal's reflection.", SHARE, .fallback = 1),
    FIELD(emission, "In cd/m².", FROM_ZERO),
    FIELD(alpha_cutoff, "It has holes where its alpha is less than this.", FROM_ZERO),
    FIELD(normal_scale, "Of its normal map.", FROM_ZERO, .fallback = 1),
    FIELD(double_sided, "Its back is drawn too."),
    FIELD(blended, "Alpha is how much it covers of what is behind it."),
    FIELD(ior, "The index of refraction.", RANGE(1, FLT_MAX), .fallback = 1.5f),
    FIELD(unlit, "It shows its base colour, whatever the light."),
    FIELD(base_color_texture, "sRGB, with alpha.", .kind = QL_TEXTURE_CUTOUT),
    FIELD(metallic_roughness_texture, "Green scales roughness, and blue metalness.", DATA),
    FIELD(normal_texture, "In tangent space, with +Y up.", .kind = QL_TEXTURE_NORMAL),
    FIELD(occlusion_texture, "Red.", DATA),
    FIELD(emission_texture, "sRGB. It scales emission."),
    FIELD_RECORD(wave, &wave_form, "Default: none."),
    FIELD_RECORD(sway, &sway_form, "Default: none."),
    FIELD(softness_m, "How far footprints sink into it: about 0.03 for sand, and 0.12 for snow.", RANGE(0, 0.5)),
    FIELD_RECORD(glass, &glass_form, "Default: none."),
    FIELD_RECORD(clearcoat, &clearcoat_form, "Default: none."),
    FIELD_RECORD(sheen, &sheen_form, "Default: none."),
    FIELD_RECORD(anisotropy, &anisotropy_form, "Default: none."),
    FIELD_RECORD(iridescence, &iridescence_form, "Default: none."),
    FIELD_RECORD(translucency, &translucency_form, "Default: none."),
    FIELD_RECORD(parallax, &parallax_form, "Default: none."),
    FIELD_RECORD(subsurface, &subsurface_form, "Default: none."),
    FIELD_RECORD(hair, &hair_form, "Default: none."),
};
static const record_form material_form = RECORD_FORM("material", "A surface, as in glTF.", material_fields);

static pool *materials_of(ql_world *world)
{
    return &world->renderer->assets.materials;
}

static uint64_t create_material(world_loader *loader, const void *entry, ql_error *error)
{
    return ql_material_create(loader->renderer, entry, error).id;
}

static void destroy_material(ql_world *world, uint64_t id)
{
    ql_material_destroy(world->renderer, (ql_material){id});
}

// The description spells out every default, so those that say nothing are taken out again.
static bool describe_material(world_saver *saver, uint32_t index, void *entry)
{
    ql_material_desc *desc = entry;
    *desc = ql_material_describe(saver->renderer, (ql_material){pool_id(materials_of(saver->world), index)});
    if (desc->roughness == (desc->metallic_roughness_texture.id ? 1 : 0.5f))
        desc->roughness = 0;
    if (desc->sheen.roughness == (desc->sheen.roughness_texture.id ? 1 : 0.5f))
        desc->sheen.roughness = 0;
    if (desc->clearcoat.roughness < 0 && !desc->clearcoat.roughness_texture.id)
        desc->clearcoat.roughness = 0;
    if (desc->glass.tint_distance_m == 0)
        desc->glass.tint = (ql_rgb){0};

    if (material_shading(&saver->renderer->assets, index)->instance_flags)
        saver_omit(saver, "it has a shader");
    return true;
}

const world_section materials_section = {"materials",
                                         "The materials that other entries name.",
                                         &material_form,
                                         .is_asset = true,
                                         .items = materials_of,
                                         .create = create_material,
                                         .destroy = destroy_material,
                                         .describe = describe_material};
