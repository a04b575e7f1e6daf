// A world file's models.
#include "api/worlds/sections/objects.h"

typedef struct model_entry {
    const char *path;
    ql_load_desc desc;
} model_entry;

#define FIELDS_OF ql_bounds
static const field bounds_fields[] = {FIELD(min, "The lowest corner.", REQUIRED), FIELD(max, "The highest.", REQUIRED)};
const record_form bounds_form = RECORD_FORM("bounds", "A box along the axes.", bounds_fields);
#undef FIELDS_OF

static const model_entry blank_model = {.desc.stream = true};

#define FIELDS_OF model_entry
static const field model_fields[] = {
    FIELD_PATH("file", path, "A .gltf, .glb or .qlpack file.", REQUIRED),
    FIELD_AS("light_scale", desc.light_scale, "Multiplies its lights.", FROM_ZERO, .fallback = 1),
    FIELD_AS("emission_scale", desc.emission_scale, "Multiplies its emission.", FROM_ZERO, .fallback = 1),
    FIELD_AS("stream", desc.stream, "It is loaded only as the cameras need it. Default: true."),
    FIELD_OF_TYPE("bounds", desc.bounds, &record_field, "Round it, so that it need not be read while it is far away.",
                  .form = &bounds_form),
};
static const record_form model_form = RECORD_FORM("model", "A glTF file, loaded once however often it is placed.",
                                                  model_fields, .defaults = &blank_model, .shorthand = "file");

static pool *models_of(ql_world *world)
{
    return &world->renderer->assets.models;
}

static bool file_exists(const ql_files *hooks, const char *path)
{
    return hooks->size ? hooks->size(hooks->user, path) >= 0 : path_describe(path).kind != PATH_ABSENT;
}

// Two names for one file are two models, so that each keeps its name.
static uint64_t create_model(world_loader *loader, const void *entry, ql_error *error)
{
    const model_entry *model = entry;
    ql_load_desc desc = model->desc;
    desc.background = true;
    desc.watch = loader->options.watch;
    desc.light_scale = desc.light_scale != 0 ? desc.light_scale : loader->options.light_scale;
    desc.emission_scale = desc.emission_scale != 0 ? desc.emission_scale : loader->options.emission_scale;

    char identity[PATH_BYTES + 512];
    snprintf(identity, sizeof identity, "%s|%.300s|%a %a %d %d %llx", model->path,
             loader->label->name ? loader->label->name : "", desc.light_scale, desc.emission_scale, desc.watch,
             desc.stream, (unsigned long long)XXH3_64bits(&desc.bounds, sizeof desc.bounds));
    uint64_t key = name_key(identity);
    uint64_t id = loader_find_shared(loader, &models_section, key);
    if (!id && !file_exists(loader->reader.files, model->path))
        loader_warn(loader, "there is no file %s", model->path);
    return loader_share(loader, key, id ? id : ql_model_load_with(loader->renderer, model->path, &desc, error).id);
}

static void destroy_model(ql_world *world, uint64_t id)
{
    ql_model_destroy(world->renderer, (ql_model){id});
}

static bool describe_model(world_saver *saver, uint32_t index, void *entry)
{
    const library_model *model = library_model_at(&saver->renderer->assets, index);
    *(model_entry *)entry = (model_entry){model->origin->path, model->origin->desc};
    if (model->origin->is_from_memory)
        saver_omit(saver, "a model was made from memory");
    for (uint32_t i = 0; i < model->materials.count; i++) {
        const library_material *material = pool_at(&saver->renderer->assets.materials, model->materials.items[i]);
        if (material->is_edited ||
            material_shading(&saver->renderer->assets, model->materials.items[i])->instance_flags)
            saver_omit(saver, "the host has changed the material \"%.200s\" of %s", model->asset.info.materials[i].name,
                       model->origin->path);
    }
    return true;
}

const world_section models_section = {"models",
                                      "The models that other entries name.",
                                      &model_form,
                                      .is_asset = true,
                                      .items = models_of,
                                      .create = create_model,
                                      .destroy = destroy_model,
                                      .describe = describe_model};
