// Turns a model or a mesh into parts to scatter, with copies of its materials that sway.
#include "scene/land/scatter.h"

#include <xxhash.h>

static uint32_t hold(pool *items, uint64_t id)
{
    uint32_t index = pool_find(items, id);
    if (index != NO_INDEX)
        pool_retain(items, index);
    return index;
}

bool species_create(library *assets, const ql_scatter_kind *desc, species *made, ql_error *error)
{
    *made = (species){*desc,
                      hold(&assets->models, desc->model.id),
                      hold(&assets->meshes, desc->mesh.id),
                      hold(&assets->materials, desc->material.id),
                      hold(&assets->meshes, desc->foliage.id),
                      .foliage_material = hold(&assets->materials, desc->foliage_material.id)};
    if (made->model != NO_INDEX)
        library_pin_model(assets, made->model, 1);
    if (!desc->model.id == !desc->mesh.id || !isfinite(desc->weight + desc->scale))
        return fail(error, QL_ERROR_ARGUMENT, "it needs either a model or a mesh, and finite numbers");
    if (desc->model.id && desc->foliage.id)
        return fail(error, QL_ERROR_ARGUMENT, "`foliage` goes with a mesh, and not with a model");
    if ((made->model == NO_INDEX && made->mesh == NO_INDEX) || (desc->material.id && made->material == NO_INDEX) ||
        (desc->foliage.id && made->foliage == NO_INDEX) ||
        (desc->foliage_material.id && made->foliage_material == NO_INDEX))
        return fail(error, QL_ERROR_ARGUMENT, "its model, mesh or material is a stale id");
    return library_plain_material(assets, error) != NO_INDEX;
}

static void undress(library *assets, species *kind)
{
    for (const species_part *part = kind->parts.items; part < kind->parts.items + kind->parts.count; part++) {
        library_release_mesh(assets, part->mesh);
        library_release_material(assets, part->material);
        library_release_material(assets, part->swaying_material);
    }
    ARRAY_FREE(kind->parts);
}

void species_free(library *assets, species *made)
{
    undress(assets, made);
    if (made->model != NO_INDEX) {
        library_pin_model(assets, made->model, -1);
        library_release_model(assets, made->model);
    }
    if (made->mesh != NO_INDEX)
        library_release_mesh(assets, made->mesh);
    if (made->material != NO_INDEX)
        library_release_material(assets, made->material);
    if (made->foliage != NO_INDEX)
        library_release_mesh(assets, made->foliage);
    if (made->foliage_material != NO_INDEX)
        library_release_material(assets, made->foliage_material);
}

static uint32_t source_count(const library *assets, const species *kind)
{
    if (kind->model == NO_INDEX)
        return kind->foliage == NO_INDEX ? 1 : 2;
    return library_model_at(assets, kind->model)->asset.info.instance_count;
}

// With the material that it was given.
static species_part source_at(const library *assets, const species *kind, uint32_t index)
{
    bool is_foliage = kind->model == NO_INDEX && index == 1;
    species_part part = {affine_identity(), is_foliage ? kind->foliage : kind->mesh, assets->plain_material, NO_INDEX};
    if (kind->model != NO_INDEX) {
        const library_model *model = library_model_at(assets, kind->model);
        const model_part *own = &model->asset.parts[index];
        part = (species_part){own->model_from_mesh, model->meshes.items[own->mesh],
                              model->materials.items[own->material], NO_INDEX};
    }
    uint32_t given = is_foliage ? kind->foliage_material : kind->material;
    part.material = given != NO_INDEX ? given : part.material;
    return part;
}

uint64_t species_signature(const library *assets, const species *kind, uint64_t seed)
{
    for (uint32_t i = 0; i < source_count(assets, kind); i++) {
        species_part part = source_at(assets, kind, i);
        seed = XXH3_64bits_withSeed(table_row(&assets->mesh_table, part.mesh), sizeof(gpu_mesh), seed);
        seed = XXH3_64bits_withSeed(table_row(&assets->material_table, part.material), sizeof(gpu_material), seed);
        seed = XXH3_64bits_withSeed(material_shading(assets, part.material), sizeof(gpu_shader_inputs), seed);
    }
    return seed;
}

static ql_bounds model_bounds(const library *assets, const species *kind)
{
    ql_bounds whole = {{0, 0, 0}, {0, 0, 0}};
    for (uint32_t i = 0; i < source_count(assets, kind); i++) {
        species_part part = source_at(assets, kind, i);
        const library_mesh *mesh = pool_at(&assets->meshes, part.mesh);
        ql_bounds box = bounds_of_box(&part.model_from_mesh, mesh->min, mesh->max);
        bounds_add(&whole, &box);
    }
    return whole;
}

void species_measure(const library *assets, species *kind)
{
    ql_bounds box = model_bounds(assets, kind);
    float scale = or_default(kind->desc.scale, 1);
    kind->height_m = scale * (float)box.max.y;
    kind->width_m = scale * (float)MAX(box.max.x - box.min.x, box.max.z - box.min.z);
}

static const asset_material *source_of(const library *assets, uint32_t material)
{
    return &((const library_material *)pool_at(&assets->materials, material))->source;
}

static bool is_leafy(const asset_material *material)
{
    return material->alpha_cutoff > 0 || material->blended;
}

uint32_t species_leaves(const library *assets, const species *kind)
{
    uint32_t best = NO_LEAVES;
    float best_score = -1;
    for (const species_part *part = kind->parts.items; part < kind->parts.items + kind->parts.count; part++) {
        const gpu_mesh *mesh = table_row(&assets->mesh_table, part->mesh);
        float score = mesh->half_size.x * affine_largest_scale(&part->model_from_mesh) *
                      (is_leafy(source_of(assets, part->material)) ? 4 : 1);
        best = score > best_score ? part->material : best;
        best_score = MAX(score, best_score);
    }
    return best;
}

// A reference to the material itself, or to a copy of it that differs in these two ways. NO_INDEX on failure.
static uint32_t copy_material(library *assets, uint32_t original, material_sway sway, float translucency,
                              ql_error *error)
{
    asset_material copy = *source_of(assets, original);
    bool lets_light_through = is_leafy(&copy) && copy.lobes.translucency == 0 && !copy.unlit && translucency > 0;
    if (!lets_light_through && sway.height == 0 && copy.sway.height == 0) {
        pool_retain(&assets->materials, original);
        return original;
    }

    copy.sway = sway;
    copy.transmits_base_color |= lets_light_through;
    copy.lobes.translucency = lets_light_through ? MIN(translucency, 1) : copy.lobes.translucency;
    gpu_shader_inputs inputs = *material_shading(assets, original);
    uint32_t number = ((const gpu_material *)table_row(&assets->material_table, original))->number;
    uint32_t made = library_add_material(assets, &copy, NULL, number, error);
    if (made != NO_INDEX && inputs.instance_flags != 0 && table_extend(&assets->shading_table, made + 1))
        library_set_shading(assets, made, &inputs);
    return made;
}

// The whole model's, in the part's own space.
static material_sway sway_of(const species_part *part, const ql_bounds *model_box, float flexibility, bool flutters,
                             bool blends)
{
    affine mesh_from_model = affine_identity();
    affine_invert(&part->model_from_mesh, &mesh_from_model);
    float units = affine_largest_scale(&mesh_from_model);
    material_sway sway = sway_from(units * (float)MAX(model_box->max.y, 1e-6), flexibility, flutters ? 1 : 0);
    sway.foot = point_offset(mesh_from_model.translation, (ql_point){0});
    sway.spread = blends ? units * 2 * bounds_radius(model_box) : 0;
    return flexibility > 0 || blends ? sway : (material_sway){0};
}

static float flexibility_of(const library *assets, const species *kind, const ql_scatter_desc *desc)
{
    float own = 0;
    for (uint32_t i = 0; i < source_count(assets, kind); i++) {
        const asset_material *material = source_of(assets, source_at(assets, kind, i).material);
        own = MAX(own, material->sway.height > 0 ? material->sway.flexibility : is_leafy(material) ? 1 : 0);
    }
    return or_default(desc->flexibility, own);
}

bool species_dress(library *assets, species *kind, const ql_scatter_desc *desc, bool blends, ql_error *error)
{
    undress(assets, kind);
    uint32_t count = source_count(assets, kind);
    if (!ARRAY_RESERVE(kind->parts, count))
        return fail_memory(error);

    ql_bounds box = model_bounds(assets, kind);
    float flexibility = flexibility_of(assets, kind, desc);
    for (uint32_t i = 0; i < count; i++) {
        species_part part = source_at(assets, kind, i);
        material_sway sway = sway_of(&part, &box, flexibility, is_leafy(source_of(assets, part.material)), blends);
        part.swaying_material = copy_material(assets, part.material, sway, desc->translucency, error);
        if (part.swaying_material == NO_INDEX)
            return false;
        part.material = copy_material(assets, part.material, (material_sway){0}, desc->translucency, error);
        if (part.material == NO_INDEX) {
            library_release_material(assets, part.swaying_material);
            return false;
        }
        pool_retain(&assets->meshes, part.mesh);
        kind->parts.items[kind->parts.count++] = part;
    }
    return true;
}
