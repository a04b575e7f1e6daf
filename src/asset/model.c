// Imports a glTF file: checks all that its scene needs on one thread, builds it on all of them, and gathers the model.
#include "asset/model.h"

#include "asset/gltf/document.h"
#include "asset/gltf/draco.h"
#include "asset/gltf/labels.h"
#include "asset/gltf/motion.h"
#include "asset/gltf/primitive.h"
#include "asset/gltf/brightness.h"
#include "asset/gltf/scene.h"
#include "base/watch.h"

#include <string.h>

static void allocate_states(gltf_reader *reader)
{
    size_t material_count = (size_t)reader->materials.count + 1;
    reader->buffer_bytes = GLTF_SCRATCH(reader, byte_span, reader->buffers.count);
    reader->view_bytes = GLTF_SCRATCH(reader, byte_span, reader->views.count);
    reader->accessor_forms = GLTF_SCRATCH(reader, gltf_accessor, reader->accessors.count);
    reader->material_states = GLTF_SCRATCH(reader, gltf_material, material_count);
    reader->image_states = GLTF_SCRATCH(reader, gltf_image, reader->images.count);
    reader->mesh_states = GLTF_SCRATCH(reader, gltf_mesh, reader->meshes.count);
    reader->model->materials = gltf_allocate(reader, &reader->model->memory, material_count, sizeof(asset_material));
}

static void make_items(gltf_reader *reader, const import_item *items, uint32_t count)
{
    bool is_read;
    if (pack_read_results(&reader->pack, reader->tools, items, count, reader->options.packer != NULL, &is_read,
                          &reader->error) &&
        !is_read && !import_run(reader->tools, reader->path, items, count))
        gltf_fail_memory(reader);

    if (reader->pack.directory && !pack_is_current(&reader->pack))
        gltf_warn(reader, AT(NULL, NULL),
                  "another version of Qianli packed it, so it had to be imported; pack it again");
}

static void build_in_parallel(gltf_reader *reader)
{
    asset_model *model = reader->model;
    model->textures = gltf_allocate(reader, &model->memory, model->info.texture_count, sizeof(asset_texture));
    import_item *items = GLTF_SCRATCH(reader, import_item, (size_t)reader->images.count + reader->primitives.count);
    if (!model->textures || !items)
        return;

    uint32_t count = 0;
    for (uint32_t i = 0; i < reader->images.count; i++)
        if (reader->image_states[i].is_wanted)
            items[count++] = gltf_image_item(reader, i);

    for (uint32_t i = 0; i < reader->primitives.count; i++)
        items[count++] = gltf_primitive_item(reader->primitives.items[i]);
    make_items(reader, items, count);

    gltf_report_images(reader);
    gltf_report_primitives(reader);
    for (uint32_t i = 0; reader->options.packer && gltf_ok(reader) && i < count; i++)
        pack_add_result(reader->options.packer, &items[i]);
}

// Moves a primitive's mesh into the model, and returns its index there.
static uint32_t take_mesh(asset_model *model, asset_mesh *mesh)
{
    model->info.cluster_count += mesh->cluster_count;
    model->info.triangle_count += mesh->triangle_count;
    model->info.geometry_bytes += mesh_bytes(mesh);
    model->meshes[model->info.mesh_count] = *mesh;
    *mesh = (asset_mesh){0};
    return model->info.mesh_count++;
}

static void widen_alpha(gltf_reader *reader, uint32_t material, alpha_range vertices)
{
    alpha_range *alpha = &reader->material_states[material].vertex_alpha;
    *alpha = (alpha_range){fminf(alpha->least, vertices.least), fmaxf(alpha->most, vertices.most)};
}

// Tells each material what alpha its vertices have.
static void share_alpha(gltf_reader *reader)
{
    for (const gltf_mesh *mesh = reader->mesh_states; mesh < reader->mesh_states + reader->meshes.count; mesh++) {
        for (uint32_t i = 0; i < mesh->piece_count; i++) {
            const gltf_piece *piece = &mesh->pieces[i];
            alpha_range alpha = reader->primitives.items[piece->primitive]->vertex_alpha;
            widen_alpha(reader, piece->material, alpha);
            for (uint32_t variant = 0; piece->variants && variant < reader->variants.count; variant++)
                widen_alpha(reader, reader->variant_materials.items[piece->variants - 1 + variant], alpha);
        }
    }
}

// Parts whose triangles were all degenerate are left out, and so are meshes that no part shows.
static void gather_parts(gltf_reader *reader)
{
    asset_model *model = reader->model;
    model->meshes = gltf_allocate(reader, &model->memory, reader->primitives.count, sizeof(asset_mesh));
    model->parts = gltf_allocate(reader, &model->memory, reader->parts.count, sizeof(model_part));
    uint32_t *mesh_plus_one = GLTF_SCRATCH(reader, uint32_t, reader->primitives.count);
    if (!model->meshes || !model->parts || !mesh_plus_one)
        return;

    for (uint32_t i = 0; i < reader->parts.count; i++) {
        model_part part = reader->parts.items[i];
        gltf_primitive *primitive = reader->primitives.items[part.mesh];
        if (primitive->mesh.cluster_count > 0)
            mesh_plus_one[part.mesh] = take_mesh(model, &primitive->mesh) + 1;
        if (mesh_plus_one[part.mesh] == 0)
            continue;

        part.mesh = mesh_plus_one[part.mesh] - 1;
        model->parts[model->info.instance_count++] = part;

        const asset_mesh *mesh = &model->meshes[part.mesh];
        ql_bounds bounds = bounds_of_box(&part.model_from_mesh, mesh->min, mesh->max);
        bool is_skinned = part.deformer && mesh->set_count > 0 && model->deformers[part.deformer - 1].joint_count > 0;
        bounds_add(&model->info.bounds, is_skinned ? &model->deformers[part.deformer - 1].rest_bounds : &bounds);
        model->info.placed_triangle_count += mesh->triangle_count;
    }
    if (model->info.instance_count == 0)
        gltf_warn(reader, AT(NULL, NULL), "the scene has no triangles");
}

static void *keep_items(gltf_reader *reader, const void *items, uint32_t count, size_t item_size)
{
    void *kept = gltf_allocate(reader, &reader->model->memory, count, item_size);
    return kept && count > 0 ? memcpy(kept, items, count * item_size) : kept;
}

static void describe(gltf_reader *reader)
{
    asset_model *model = reader->model;
    ql_model_info *info = &model->info;

    for (uint32_t i = 0; i < info->texture_count; i++)
        info->texture_bytes += model->textures[i].size;

    info->light_count = reader->placed_lights.count;
    info->camera_count = reader->placed_cameras.count;
    info->warning_count = reader->warnings.count;
    model->variant_materials =
        keep_items(reader, reader->variant_materials.items, reader->variant_materials.count, sizeof(uint32_t));
    info->lights = keep_items(reader, reader->placed_lights.items, info->light_count, sizeof(ql_model_light));
    info->cameras = keep_items(reader, reader->placed_cameras.items, info->camera_count, sizeof(ql_model_camera));
    info->warnings = keep_items(reader, reader->warnings.items, info->warning_count, sizeof(const char *));
}

static void close_reader(gltf_reader *reader)
{
    for (uint32_t i = 0; i < reader->files.count; i++)
        memory_free(reader->files.items[i].data);
    for (uint32_t i = 0; i < reader->primitives.count; i++) {
        mesh_free(&reader->primitives.items[i]->mesh);
        gltf_free_draco(reader->primitives.items[i]);
    }
    for (uint32_t i = 0; reader->image_states && i < reader->images.count; i++)
        memory_free(reader->image_states[i].swatch);

    ARRAY_FREE(reader->files);
    ARRAY_FREE(reader->primitives);
    ARRAY_FREE(reader->parts);
    ARRAY_FREE(reader->variant_materials);
    ARRAY_FREE(reader->placed_lights);
    ARRAY_FREE(reader->placed_cameras);
    ARRAY_FREE(reader->placed_zones);
    ARRAY_FREE(reader->warnings);
    ARRAY_FREE(reader->containers);
    json_decref(reader->file_from_path);
    json_decref(reader->primitive_from_key);
    json_decref(reader->root);
    pack_close(&reader->pack);
    arena_free(&reader->scratch);
}

// Only the name makes a file a pack, since a pack's results are trusted.
static bool is_pack(const char *path)
{
    return path_has_ending(path, PACK_ENDING);
}

static size_t most_bytes_of(const char *path)
{
    if (is_pack(path))
        return PACK_MAX_BYTES;
    return path_has_ending(path, ".gltf") ? GLTF_MAX_JSON_BYTES : GLTF_MAX_FILE_BYTES;
}

static void open_scene(gltf_reader *reader, byte_span file)
{
    if (is_pack(reader->path) && !pack_open(&reader->pack, file, &file, &reader->error))
        return;
    if (reader->options.packer)
        pack_add_file(reader->options.packer, NULL, file);
    gltf_open(reader, file);
}

bool model_import(const char *path, const importer *tools, model_options options, asset_model *model, ql_error *error)
{
    *model = (asset_model){0};
    byte_buffer file;
    watch_add(options.watch, path);
    bool has_head_to_check = !tools->files.read && !is_pack(path);
    if ((has_head_to_check && !gltf_check_head(path, most_bytes_of(path), error)) ||
        !file_fetch(&tools->files, path, most_bytes_of(path), &file, error))
        return false;

    model->info.bounds = bounds_empty();
    gltf_reader reader = {.path = path, .tools = tools, .options = options, .model = model};
    open_scene(&reader, (byte_span){file.data, file.size});

    void (*const steps[])(gltf_reader *) = {allocate_states,
                                            gltf_read_scene,
                                            gltf_decode_deformed,
                                            gltf_read_deformers,
                                            gltf_read_clips,
                                            build_in_parallel,
                                            gather_parts,
                                            share_alpha,
                                            gltf_finish_materials,
                                            gltf_describe_materials,
                                            gltf_scale_brightness,
                                            gltf_describe_zones,
                                            describe};
    for (size_t i = 0; i < COUNT_OF(steps) && gltf_ok(&reader); i++)
        steps[i](&reader);

    close_reader(&reader);
    memory_free(file.data);
    if (error_forward(&reader.error, error))
        return true;

    model_free(model);
    return fail_within(error, "%s", path);
}

void model_free_bulk(asset_model *model)
{
    for (uint32_t i = 0; i < model->info.mesh_count; i++) {
        asset_mesh *mesh = &model->meshes[i];
        memory_free(mesh->clusters);
        memory_free(mesh->pages);
        memory_free(mesh->data);
        memory_free(mesh->field_points);
        mesh->field_points = NULL;
        mesh->clusters = NULL;
        mesh->pages = NULL;
        mesh->data = NULL;
    }
    for (uint32_t i = 0; model->textures && i < model->info.texture_count; i++) {
        memory_free(model->textures[i].data);
        model->textures[i].data = NULL;
    }
}

void model_free(asset_model *model)
{
    model_free_bulk(model);
    arena_free(&model->memory);
    *model = (asset_model){0};
}
