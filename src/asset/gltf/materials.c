// Materials and their extensions. Factors out of range are clamped, since exporters write such things as 1.0002.
#include "asset/gltf/materials.h"

#include "asset/gltf/extras.h"

#include <string.h>

#define MOST_FACTOR 1e12f // For factors that glTF does not bound. The sun is 2e9 cd/m².

// Each slot's textureInfo object.
typedef struct texture_infos {
    const json_t *at[SLOT_COUNT];
} texture_infos;

static float read_factor(gltf_reader *reader, const json_t *object, const char *key, float most)
{
    float value = gltf_number(reader, object, key, 1);
    return CLAMP(value, 0, most);
}

static void read_color(gltf_reader *reader, gltf_place place, float *channels, size_t count, float most)
{
    gltf_floats(reader, place.object, place.key, channels, count);
    for (size_t i = 0; i < count; i++)
        channels[i] = CLAMP(channels[i], 0, most);
}

static void read_specular_glossiness(gltf_reader *reader, const json_t *glossy, asset_material *material,
                                     texture_infos *infos)
{
    material->specular_glossiness = true;
    material->metallic = 0;
    material->roughness = 1 - read_factor(reader, glossy, "glossinessFactor", 1);
    read_color(reader, AT(glossy, "diffuseFactor"), material->base_color.raw, 4, 1);
    read_color(reader, AT(glossy, "specularFactor"), material->specular_color.raw, 3, 1);
    infos->at[SLOT_BASE_COLOR] = gltf_object(reader, glossy, "diffuseTexture");
    infos->at[SLOT_METALLIC_ROUGHNESS] = gltf_object(reader, glossy, "specularGlossinessTexture");
}

static void read_metallic_roughness(gltf_reader *reader, const json_t *object, asset_material *material,
                                    texture_infos *infos)
{
    const json_t *pbr = gltf_object(reader, object, "pbrMetallicRoughness");
    material->metallic = read_factor(reader, pbr, "metallicFactor", 1);
    material->roughness = read_factor(reader, pbr, "roughnessFactor", 1);
    read_color(reader, AT(pbr, "baseColorFactor"), material->base_color.raw, 4, 1);
    infos->at[SLOT_BASE_COLOR] = gltf_object(reader, pbr, "baseColorTexture");
    infos->at[SLOT_METALLIC_ROUGHNESS] = gltf_object(reader, pbr, "metallicRoughnessTexture");

    const json_t *specular = gltf_extension(reader, object, "KHR_materials_specular");
    material->specular = read_factor(reader, specular, "specularFactor", 1);
    read_color(reader, AT(specular, "specularColorFactor"), material->specular_color.raw, 3, MOST_FACTOR);
    infos->at[SLOT_SPECULAR] = gltf_object(reader, specular, "specularTexture");
    infos->at[SLOT_SPECULAR_COLOR] = gltf_object(reader, specular, "specularColorTexture");

    // The extension's 0 stands for infinity. The Fresnel formula gives the same reflectance for both.
    float ior = gltf_number(reader, gltf_extension(reader, object, "KHR_materials_ior"), "ior", material->ior);
    material->ior = ior == 0 ? 0 : CLAMP(ior, 1, MOST_FACTOR);
}

static void read_glass(gltf_reader *reader, const json_t *object, asset_material *material, texture_infos *infos)
{
    const json_t *transmission = gltf_extension(reader, object, "KHR_materials_transmission");
    material->transmission = glm_clamp_zo(gltf_number(reader, transmission, "transmissionFactor", 0));
    if (material->transmission == 0)
        return;

    const json_t *volume = gltf_extension(reader, object, "KHR_materials_volume");
    float3 color = {{1, 1, 1}};
    read_color(reader, AT(volume, "attenuationColor"), color.raw, 3, 1);
    material->extinction_per_m = extinction_for(color, gltf_number(reader, volume, "attenuationDistance", 0));
    material->thickness = glm_clamp(gltf_number(reader, volume, "thicknessFactor", 0), 0, MOST_FACTOR);
    infos->at[SLOT_TRANSMISSION] = gltf_object(reader, transmission, "transmissionTexture");
    infos->at[SLOT_THICKNESS] = gltf_object(reader, volume, "thicknessTexture");
}

// A factor from 0 to 1 whose default is 0.
static float read_share(gltf_reader *reader, const json_t *object, const char *key)
{
    return glm_clamp_zo(gltf_number(reader, object, key, 0));
}

static void read_coatings(gltf_reader *reader, const json_t *object, material_lobes *lobes, texture_infos *infos)
{
    const json_t *coat = gltf_extension(reader, object, "KHR_materials_clearcoat");
    lobes->coat = read_share(reader, coat, "clearcoatFactor");
    if (lobes->coat > 0) {
        lobes->coat_roughness = read_share(reader, coat, "clearcoatRoughnessFactor");
        infos->at[SLOT_COAT] = gltf_object(reader, coat, "clearcoatTexture");
        infos->at[SLOT_COAT_ROUGHNESS] = gltf_object(reader, coat, "clearcoatRoughnessTexture");
        infos->at[SLOT_COAT_NORMAL] = gltf_object(reader, coat, "clearcoatNormalTexture");
        lobes->coat_normal_scale = gltf_number(reader, infos->at[SLOT_COAT_NORMAL], "scale", 1);
    }

    const json_t *sheen = gltf_extension(reader, object, "KHR_materials_sheen");
    read_color(reader, AT(sheen, "sheenColorFactor"), lobes->sheen_color.raw, 3, 1);
    if (glms_vec3_max(lobes->sheen_color) > 0) {
        lobes->sheen_roughness = read_share(reader, sheen, "sheenRoughnessFactor");
        infos->at[SLOT_SHEEN_COLOR] = gltf_object(reader, sheen, "sheenColorTexture");
        infos->at[SLOT_SHEEN_ROUGHNESS] = gltf_object(reader, sheen, "sheenRoughnessTexture");
    }

    const json_t *film = gltf_extension(reader, object, "KHR_materials_iridescence");
    lobes->iridescence = read_share(reader, film, "iridescenceFactor");
    if (lobes->iridescence > 0) {
        lobes->film_ior = gltf_number(reader, film, "iridescenceIor", lobes->film_ior);
        lobes->film_nm.x = gltf_number(reader, film, "iridescenceThicknessMinimum", lobes->film_nm.x);
        lobes->film_nm.y = gltf_number(reader, film, "iridescenceThicknessMaximum", lobes->film_nm.y);
        infos->at[SLOT_IRIDESCENCE] = gltf_object(reader, film, "iridescenceTexture");
        infos->at[SLOT_FILM_THICKNESS] = gltf_object(reader, film, "iridescenceThicknessTexture");
    }
}

static void read_anisotropy(gltf_reader *reader, const json_t *object, material_lobes *lobes, texture_infos *infos)
{
    const json_t *anisotropy = gltf_extension(reader, object, "KHR_materials_anisotropy");
    lobes->anisotropy = read_share(reader, anisotropy, "anisotropyStrength");
    if (lobes->anisotropy == 0)
        return;

    float radians = gltf_number(reader, anisotropy, "anisotropyRotation", 0);
    lobes->grain = (float2){{cosf(radians), sinf(radians)}};
    infos->at[SLOT_ANISOTROPY] = gltf_object(reader, anisotropy, "anisotropyTexture");
}

static void read_translucency(gltf_reader *reader, const json_t *object, material_lobes *lobes, texture_infos *infos)
{
    const json_t *thin = gltf_extension(reader, object, "KHR_materials_diffuse_transmission");
    lobes->translucency = read_share(reader, thin, "diffuseTransmissionFactor");
    if (lobes->translucency == 0)
        return;

    read_color(reader, AT(thin, "diffuseTransmissionColorFactor"), lobes->translucent_color.raw, 3, 1);
    infos->at[SLOT_TRANSLUCENCY] = gltf_object(reader, thin, "diffuseTransmissionTexture");
    infos->at[SLOT_TRANSLUCENT_COLOR] = gltf_object(reader, thin, "diffuseTransmissionColorTexture");
}

static void read_alpha_mode(gltf_reader *reader, const json_t *object, asset_material *material)
{
    const char *mode = gltf_text(reader, object, "alphaMode", "OPAQUE");
    if (strcmp(mode, "BLEND") == 0)
        material->blended = true;
    else if (strcmp(mode, "MASK") == 0)
        material->alpha_cutoff = fmaxf(gltf_number(reader, object, "alphaCutoff", 0.5f), 0);
    else if (strcmp(mode, "OPAQUE") != 0)
        GLTF_MALFORMED(reader, AT(object, "alphaMode"), "must be OPAQUE, MASK or BLEND");
}

static texture_infos read_factors(gltf_reader *reader, uint32_t index)
{
    const json_t *object = gltf_item(&reader->materials, index);
    asset_material *material = &reader->model->materials[index];
    texture_infos infos = {0};
    *material = object ? material_defaults() : material_plain();
    if (!object)
        return infos;

    const json_t *glossy = gltf_extension(reader, object, "KHR_materials_pbrSpecularGlossiness");
    if (glossy)
        read_specular_glossiness(reader, glossy, material, &infos);
    else
        read_metallic_roughness(reader, object, material, &infos);

    material->double_sided = gltf_flag(reader, object, "doubleSided");
    read_alpha_mode(reader, object, material);
    material->unlit = gltf_extension(reader, object, "KHR_materials_unlit") != NULL;
    if (material->unlit)
        return (texture_infos){.at[SLOT_BASE_COLOR] = infos.at[SLOT_BASE_COLOR]};

    infos.at[SLOT_NORMAL] = gltf_object(reader, object, "normalTexture");
    infos.at[SLOT_OCCLUSION] = gltf_object(reader, object, "occlusionTexture");
    infos.at[SLOT_EMISSION] = gltf_object(reader, object, "emissiveTexture");
    material->normal_scale = gltf_number(reader, infos.at[SLOT_NORMAL], "scale", 1);
    material->occlusion_strength = read_factor(reader, infos.at[SLOT_OCCLUSION], "strength", 1);

    const json_t *strength = gltf_extension(reader, object, "KHR_materials_emissive_strength");
    read_color(reader, AT(object, "emissiveFactor"), material->emission.raw, 3, MOST_FACTOR);
    material->emission =
        glms_vec3_scale(material->emission, read_factor(reader, strength, "emissiveStrength", MOST_FACTOR));

    read_glass(reader, object, material, &infos);
    read_coatings(reader, object, &material->lobes, &infos);
    read_anisotropy(reader, object, &material->lobes, &infos);
    read_translucency(reader, object, &material->lobes, &infos);
    return infos;
}

static ql_texture_kind slot_kind(const asset_material *material, texture_slot slot)
{
    switch (slot) {
    case SLOT_BASE_COLOR:
        return material->alpha_cutoff > 0 || material->blended ? QL_TEXTURE_CUTOUT : QL_TEXTURE_COLOR;
    case SLOT_METALLIC_ROUGHNESS:
        return material->specular_glossiness ? QL_TEXTURE_COLOR : QL_TEXTURE_DATA;
    case SLOT_NORMAL:
    case SLOT_COAT_NORMAL:
        return QL_TEXTURE_NORMAL;
    case SLOT_EMISSION:
    case SLOT_SPECULAR_COLOR:
    case SLOT_SHEEN_COLOR:
    case SLOT_TRANSLUCENT_COLOR:
        return QL_TEXTURE_COLOR;
    default:
        return QL_TEXTURE_DATA;
    }
}

// Leaves the file's own number in `uv_set`. KHR_texture_transform scales, then rotates, then offsets.
static void read_uv_transform(gltf_reader *reader, const json_t *info, texture_use *use)
{
    const json_t *transform = gltf_extension(reader, info, "KHR_texture_transform");
    use->uv_set = gltf_whole(reader, transform, "texCoord", gltf_whole(reader, info, "texCoord", 0));

    float2 offset = {{0, 0}};
    float2 scale = {{1, 1}};
    gltf_floats(reader, transform, "offset", offset.raw, 2);
    gltf_floats(reader, transform, "scale", scale.raw, 2);
    float radians = gltf_number(reader, transform, "rotation", 0);
    use->u_from_uv1 = (float3){{cosf(radians) * scale.x, sinf(radians) * scale.y, offset.x}};
    use->v_from_uv1 = (float3){{-sinf(radians) * scale.x, cosf(radians) * scale.y, offset.y}};
}

// The height map lies as the normal map does, or else as the base colour's.
static void read_parallax(gltf_reader *reader, const json_t *object, asset_material *material, texture_infos *infos)
{
    const float most_depth_m = 1000;
    gltf_extras extras = gltf_open_extras(reader, object, NULL);
    gltf_check_extras(&extras, object);
    float number = gltf_extra_size(&extras, "qianli_height_texture", (float)reader->textures.count - 1);
    float depth_m = gltf_extra_size(&extras, "qianli_height_m", most_depth_m);
    if ((number == 0) != (depth_m == 0))
        gltf_refuse_extras(&extras, "needs both qianli_height_texture and qianli_height_m, or neither");
    else if (number > 0 && number != floorf(number))
        gltf_refuse_extras(&extras, "has a qianli_height_texture that is not a whole number");
    if (!gltf_ok(reader) || depth_m <= 0 || material->unlit)
        return;

    material->lobes.relief_m = depth_m;
    infos->at[SLOT_HEIGHT] = infos->at[infos->at[SLOT_NORMAL] ? SLOT_NORMAL : SLOT_BASE_COLOR];
    texture_use *use = &material->textures[SLOT_HEIGHT];
    if (gltf_want_texture(reader, (uint32_t)fmaxf(number, 0), QL_TEXTURE_DATA, 0, use))
        read_uv_transform(reader, infos->at[SLOT_HEIGHT], use);
}

// Sets 0 and 1 keep their places, and higher ones take what is left.
static void assign_uv_sets(gltf_reader *reader, const texture_infos *infos, asset_material *material, uint32_t sets[2])
{
    sets[0] = sets[1] = GLTF_NONE;
    if (material_tangent_set(material) == 0)
        sets[0] = 0;
    for (texture_slot slot = 0; slot < SLOT_COUNT; slot++)
        if (material->textures[slot].present && material->textures[slot].uv_set < 2)
            sets[material->textures[slot].uv_set] = material->textures[slot].uv_set;

    for (texture_slot slot = 0; slot < SLOT_COUNT; slot++) {
        texture_use *use = &material->textures[slot];
        uint32_t wanted = use->uv_set;
        if (!use->present || wanted < 2)
            continue;

        use->uv_set = sets[0] == wanted || sets[0] == GLTF_NONE ? 0 : 1;
        if (sets[use->uv_set] == GLTF_NONE)
            sets[use->uv_set] = wanted;
        if (sets[use->uv_set] != wanted) {
            use->uv_set = 0;
            gltf_warn(reader, AT(infos->at[slot], NULL),
                      "a material has at most two UV sets; TEXCOORD_%u stands in for %u", sets[0], wanted);
        }
    }
}

const gltf_material *gltf_use_material(gltf_reader *reader, uint32_t index)
{
    gltf_material *state = &reader->material_states[index];
    if (state->used)
        return state;

    *state = (gltf_material){.used = true, .vertex_alpha = {INFINITY, 0}};
    asset_material *material = &reader->model->materials[index];
    texture_infos infos = read_factors(reader, index);
    float texture_cutoff = material->alpha_cutoff / fmaxf(material->base_color.w, 1e-9f);
    for (texture_slot slot = 0; slot < SLOT_COUNT; slot++) {
        if (!infos.at[slot])
            continue;

        uint32_t texture = gltf_required_index(reader, infos.at[slot], "index", &reader->textures);
        texture_use *use = &material->textures[slot];
        const gltf_image *image = gltf_want_texture(reader, texture, slot_kind(material, slot), texture_cutoff, use);
        if (image)
            read_uv_transform(reader, infos.at[slot], use);
        if (slot == SLOT_BASE_COLOR)
            state->color_image = image;
    }
    read_parallax(reader, gltf_item(&reader->materials, index), material, &infos);
    assign_uv_sets(reader, &infos, material, state->file_uv_sets);
    return state;
}

// A cutout that would have no holes is drawn as opaque, which is faster; and so is a blend that nothing shows through.
static void settle_alpha(gltf_reader *reader, uint32_t index)
{
    const gltf_material *state = &reader->material_states[index];
    asset_material *material = &reader->model->materials[index];
    alpha_range texture = state->color_image ? state->color_image->alpha : (alpha_range){1, 1};
    float least = material->base_color.w * texture.least * state->vertex_alpha.least;
    material->most_alpha = texture.most * state->vertex_alpha.most;
    material->blended &= least < SOLID_ALPHA;
    if (least >= material->alpha_cutoff)
        material->alpha_cutoff = 0;
}

void gltf_finish_materials(gltf_reader *reader)
{
    for (uint32_t i = 0; i <= reader->materials.count; i++) {
        asset_material *material = &reader->model->materials[i];
        const gltf_material *state = &reader->material_states[i];
        material->unlit |= state->used && !state->is_lit && glms_vec3_max(material->emission) == 0;
    }
    for (uint32_t i = 0; i < reader->materials.count; i++) {
        if (reader->material_states[i].used)
            settle_alpha(reader, i);
        else
            read_factors(reader, i);
    }
    reader->model->info.material_count =
        reader->materials.count + reader->material_states[reader->materials.count].used;
}
