// The library's life, and its textures and meshes.
#include "scene/library.h"

#include "scene/runs.h"

void library_init(library *assets, gpu *device)
{
    *assets = (library){.device = device,
                        .textures.item_size = sizeof(library_texture),
                        .materials.item_size = sizeof(library_material),
                        .meshes.item_size = sizeof(library_mesh),
                        .models.item_size = sizeof(library_model *),
                        .texture_table.row_size = sizeof(gpu_texture_entry),
                        .material_table.row_size = sizeof(gpu_material),
                        .shading_table.row_size = sizeof(gpu_shader_inputs),
                        .mesh_table.row_size = sizeof(gpu_mesh),
                        .plain_material = NO_INDEX};
}

static void release_all(library *assets, pool *items, void (*release)(library *, uint32_t))
{
    for (uint32_t index = 0; index < items->slots.count; index++)
        while (pool_is_live(items, index))
            release(assets, index);
    pool_free(items);
}

void library_free(library *assets)
{
    release_all(assets, &assets->models, library_release_model);
    release_all(assets, &assets->meshes, library_release_mesh);
    release_all(assets, &assets->materials, library_release_material);
    release_all(assets, &assets->textures, library_release_texture);
    shaders_free(&assets->shelf);
    table_free(&assets->texture_table, assets->device);
    table_free(&assets->material_table, assets->device);
    table_free(&assets->shading_table, assets->device);
    table_free(&assets->mesh_table, assets->device);
    for (ray_detail detail = 0; detail < RAY_DETAILS; detail++)
        shapes_free(&assets->shapes[detail], assets->device);
}

uint32_t pool_add_with_row(pool *items, table *rows, ql_error *error)
{
    uint32_t index = pool_add(items);
    if (index != NO_INDEX && table_extend(rows, index + 1))
        return index;

    if (index != NO_INDEX)
        pool_release(items, index);
    fail_memory(error);
    return NO_INDEX;
}

gpu_bitmap_desc texture_bitmap_desc(const asset_texture *texture)
{
    static const gpu_format formats[] = {[TEXTURE_RGBA8_SRGB] = GPU_RGBA8_SRGB,
                                         [TEXTURE_RGBA8_LINEAR] = GPU_RGBA8,
                                         [TEXTURE_RGBA16_FLOAT] = GPU_RGBA16F,
                                         [TEXTURE_BC1_SRGB] = GPU_BC1_SRGB,
                                         [TEXTURE_BC3_SRGB] = GPU_BC3_SRGB,
                                         [TEXTURE_BC3_LINEAR] = GPU_BC3,
                                         [TEXTURE_BC4] = GPU_BC4,
                                         [TEXTURE_BC5] = GPU_BC5};
    return (gpu_bitmap_desc){
        formats[texture->format], {texture->width, texture->height, 1}, texture->mip_count, GPU_BITMAP_TEXTURE};
}

gpu_bitmap *bitmap_from_texture(gpu *device, const asset_texture *texture, ql_error *error)
{
    gpu_bitmap_desc desc = texture_bitmap_desc(texture);
    gpu_bitmap *bitmap = gpu_texture_create(device, &desc, texture->swizzle);
    if (bitmap && gpu_bitmap_upload(device, bitmap, texture->data))
        return bitmap;

    gpu_check(device, error);
    gpu_bitmap_destroy(device, bitmap);
    return NULL;
}

void library_set_bitmap(library *assets, uint32_t index, gpu_bitmap *bitmap)
{
    library_texture *texture = pool_at(&assets->textures, index);
    gpu_bitmap_destroy(assets->device, texture->bitmap);
    texture->bitmap = bitmap;

    uint3 size = gpu_bitmap_describe(bitmap).size;
    *(gpu_texture_entry *)table_edit(&assets->texture_table, index) =
        (gpu_texture_entry){gpu_bitmap_slot(bitmap), (float)size.x * (float)size.y};
}

uint32_t library_add_texture(library *assets, const asset_texture *texture, ql_error *error)
{
    gpu_bitmap *bitmap = bitmap_from_texture(assets->device, texture, error);
    uint32_t index = bitmap ? pool_add_with_row(&assets->textures, &assets->texture_table, error) : NO_INDEX;
    if (index == NO_INDEX)
        gpu_bitmap_destroy(assets->device, bitmap);
    else
        library_set_bitmap(assets, index, bitmap);
    return index;
}

void library_release_texture(library *assets, uint32_t index)
{
    library_texture *texture = pool_at(&assets->textures, index);
    if (pool_release(&assets->textures, index)) {
        gpu_bitmap_destroy(assets->device, texture->bitmap);
        memory_free(texture->swatch);
        memory_free(texture->origin);
    }
}

// One buffer holds the pages, then the field's points, the field, the clusters' bounds, their runs, and the pages'
// addresses.
static uint64_t bounds_offset(const asset_mesh *mesh)
{
    return align_up(mesh->data_size, 16) + align_up(field_bytes(&mesh->field), 16) + sizeof(mesh_field);
}

uint64_t mesh_buffer_bytes(const asset_mesh *mesh)
{
    run_table runs;
    runs_tabulate(mesh, &runs);
    return bounds_offset(mesh) + mesh->cluster_count * sizeof(cluster_bounds) + runs.count * sizeof(cluster_run) +
           mesh->page_count * sizeof(gpu_address);
}

static void upload_field(gpu *device, const asset_mesh *mesh, gpu_buffer *buffer)
{
    uint64_t points_at = align_up(mesh->data_size, 16);
    mesh_field field = mesh->field;
    field.points = buffer->address + points_at;
    gpu_upload_bulk(device, buffer, points_at, mesh->field_points, field_bytes(&field));
    gpu_upload(device, buffer, bounds_offset(mesh) - sizeof field, &field, sizeof field);
}

static bool upload_mesh(gpu *device, const asset_mesh *mesh, library_mesh *added, gpu_mesh *row, ql_error *error)
{
    run_table runs;
    runs_tabulate(mesh, &runs);
    added->slot_count = runs.slot_count;

    gpu_buffer *buffer = &added->buffer;
    uint64_t bounds_at = bounds_offset(mesh);
    uint64_t runs_at = bounds_at + mesh->cluster_count * sizeof(cluster_bounds);
    uint64_t pages_at = runs_at + runs.count * sizeof(cluster_run);
    uint64_t end = pages_at + mesh->page_count * sizeof(gpu_address);
    gpu_address *pages = memory_zeroed(mesh->page_count + 1, sizeof *pages);
    if (!pages)
        return fail_memory(error);

    if (gpu_buffer_create(device, GPU_MEMORY_DEVICE, end, buffer)) {
        for (uint32_t i = 0; i < mesh->page_count; i++)
            pages[i] = buffer->address + mesh->pages[i].offset;
        gpu_upload_bulk(device, buffer, 0, mesh->data, mesh->data_size);
        upload_field(device, mesh, buffer);
        gpu_upload_bulk(device, buffer, bounds_at, mesh->clusters, runs_at - bounds_at);
        gpu_upload(device, buffer, runs_at, runs.runs, pages_at - runs_at);
        gpu_upload(device, buffer, pages_at, pages, end - pages_at);
    }
    memory_free(pages);

    *row = (gpu_mesh){.centre = mesh->centre,
                      .radius = mesh->radius,
                      .half_size = glms_vec3_maxv(glms_vec3_sub(mesh->lod_max, mesh->centre),
                                                  glms_vec3_sub(mesh->centre, mesh->lod_min)),
                      .error_reach = runs.error_reach,
                      .clusters = buffer->address + bounds_at,
                      .pages = buffer->address + pages_at,
                      .runs = buffer->address + runs_at,
                      .steps = runs.first_step | (runs.first_step + runs.count - 1) << 16U,
                      .least_error_per_edge = runs.least_error_per_edge};
    return gpu_check(device, error);
}

static void empty_mesh(gpu *device, library_mesh *mesh)
{
    gpu_buffer_destroy(device, &mesh->buffer);
    gpu_buffer_destroy(device, &mesh->areas);
    bvh_free(&mesh->triangles);
    for (mesh_shape *shape = mesh->shapes; shape < mesh->shapes + RAY_DETAILS; shape++) {
        gpu_buffer_destroy(device, &shape->buffer);
        shape->is_being_built = false;
    }
}

bool library_make_mesh(library *assets, const asset_mesh *mesh, mesh_bvh *triangles, made_mesh *made, ql_error *error)
{
    made->kept = (library_mesh){.bindings_at = mesh->bindings_at,
                                .min = mesh->min,
                                .max = mesh->max,
                                .triangle_count = mesh->triangle_count,
                                .has_colors = mesh->has_colors};
    if (triangles) {
        made->kept.triangles = *triangles;
        *triangles = (mesh_bvh){0};
    }
    if ((triangles || bvh_create(mesh, &made->kept.triangles) || fail_memory(error)) &&
        upload_mesh(assets->device, mesh, &made->kept, &made->row, error))
        return true;

    empty_mesh(assets->device, &made->kept);
    return false;
}

void library_set_mesh(library *assets, uint32_t index, const made_mesh *made)
{
    library_mesh *mesh = pool_at(&assets->meshes, index);
    mesh_topology topology = mesh->topology;
    uint32_t revision = mesh->revision;
    empty_mesh(assets->device, mesh);
    *mesh = made->kept;
    mesh->topology = topology;
    mesh->revision = revision + 1;
    *(gpu_mesh *)table_edit(&assets->mesh_table, index) = made->row;
}

uint32_t library_adopt_mesh(library *assets, const asset_mesh *mesh, mesh_bvh *triangles, ql_error *error)
{
    uint32_t index = pool_add_with_row(&assets->meshes, &assets->mesh_table, error);
    if (index == NO_INDEX)
        return NO_INDEX;

    made_mesh made;
    if (!library_make_mesh(assets, mesh, triangles, &made, error)) {
        library_release_mesh(assets, index);
        return NO_INDEX;
    }
    library_set_mesh(assets, index, &made);
    return index;
}

uint32_t library_add_mesh(library *assets, const asset_mesh *mesh, ql_error *error)
{
    return library_adopt_mesh(assets, mesh, NULL, error);
}

void library_release_mesh(library *assets, uint32_t index)
{
    library_mesh *mesh = pool_at(&assets->meshes, index);
    if (pool_release(&assets->meshes, index)) {
        empty_mesh(assets->device, mesh);
        topology_free(&mesh->topology);
    }
}
