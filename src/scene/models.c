// The library's models: an imported file's textures, materials and meshes, added together.
#include "scene/library.h"

static bool add_materials(library *assets, library_model *model, ql_error *error)
{
    const asset_model *asset = &model->asset;
    uint32_t *textures = calloc(asset->info.texture_count + 1, sizeof *textures);
    bool added = (textures && ARRAY_RESERVE(model->materials, asset->info.material_count)) || fail_memory(error);

    uint32_t texture_count = 0;
    while (added && texture_count < asset->info.texture_count) {
        textures[texture_count] = library_add_texture(assets, &asset->textures[texture_count], error);
        added = textures[texture_count] != NO_INDEX;
        texture_count += added;
    }
    for (uint32_t i = 0; added && i < asset->info.material_count; i++) {
        model->materials.items[i] = library_add_material(assets, &asset->materials[i], textures, i + 1, error);
        added = model->materials.items[i] != NO_INDEX;
        model->materials.count += added;
    }

    // The materials hold the textures from here on.
    for (uint32_t i = 0; i < texture_count; i++)
        library_release_texture(assets, textures[i]);
    free(textures);
    return added;
}

static bool add_meshes(library *assets, library_model *model, ql_error *error)
{
    bool added = ARRAY_RESERVE(model->meshes, model->asset.info.mesh_count) || fail_memory(error);
    for (uint32_t i = 0; added && i < model->asset.info.mesh_count; i++) {
        model->meshes.items[i] = library_add_mesh(assets, &model->asset.meshes[i], error);
        added = model->meshes.items[i] != NO_INDEX;
        model->meshes.count += added;
    }
    return added;
}

uint32_t library_load_model(library *assets, const char *path, const importer *tools, ql_error *error)
{
    library_model *model = calloc(1, sizeof *model);
    uint32_t index = model ? pool_add(&assets->models) : NO_INDEX;
    if (index == NO_INDEX) {
        free(model);
        fail_memory(error);
        return NO_INDEX;
    }

    *(library_model **)pool_at(&assets->models, index) = model;
    if (model_import(path, tools, &model->asset, error) &&
        ((add_materials(assets, model, error) && add_meshes(assets, model, error)) || fail_within(error, "%s", path))) {
        model_free_bulk(&model->asset);
        return index;
    }
    library_release_model(assets, index);
    return NO_INDEX;
}

void library_release_model(library *assets, uint32_t index)
{
    if (!pool_release(&assets->models, index))
        return;

    library_model *model = library_model_at(assets, index);
    for (uint32_t i = 0; i < model->meshes.count; i++)
        library_release_mesh(assets, model->meshes.items[i]);
    for (uint32_t i = 0; i < model->materials.count; i++)
        library_release_material(assets, model->materials.items[i]);
    ARRAY_FREE(model->meshes);
    ARRAY_FREE(model->materials);
    model_free(&model->asset);
    free(model);
}
