// A renderer's textures, materials, meshes and models, which its worlds share.
//
// Each is known by its index in a pool, which is also its row on the GPU. Adding one gives one reference to it, and
// returns NO_INDEX on failure.
#pragma once

#include "asset/mesh_bvh.h"
#include "asset/mesh_dynamic.h"
#include "asset/model.h"
#include "base/pool.h"
#include "scene/rays/shapes.h"
#include "scene/scene_shared.h"
#include "scene/shaders.h"
#include "scene/shaders_shared.h"
#include "scene/table.h"

#include <qianli/loading.h>
#include <qianli/shape.h>

// Where a texture or a model came from, for world files.
typedef struct texture_origin {
    ql_texture_desc desc;
    char path[];
} texture_origin;

typedef struct model_origin {
    ql_load_desc desc;
    bool is_from_memory;
    char path[];
} model_origin;

typedef struct library_texture {
    gpu_bitmap *bitmap;
    texture_sampler sampler; // For one made through the API,
    texture_swatch *swatch;  // and so is this, if it is a cutout.
    texture_origin *origin;  // NULL unless it is a file, unchanged.
    uint32_t image_key;      // A hash of its pixels, if it was made through the API and is not dynamic.
    bool is_drawn;           // A view owns it, and fills it in each frame.
    bool is_dynamic;
    bool has_cut;  // It has been a masked material's colour.
    bool is_hosts; // The host made it, and still holds its reference.
} library_texture;

typedef struct library_mesh {
    gpu_buffer buffer;
    mesh_bvh triangles;
    uint64_t bindings_at; // In the buffer.
    mesh_shape shapes[RAY_DETAILS];
    gpu_buffer areas;       // Made when fur first grows on it,
    float area;             // and so is this.
    mesh_topology topology; // Of a dynamic one.
    float3 min, max;
    uint64_t shape_key;      // 0 until a bake has needed it.
    uint32_t revision;       // Changes with its triangles.
    uint32_t slot_count;     // That the clusters of all its levels would take.
    uint32_t triangle_count; // At full detail.
    bool has_colors, is_shape;
    ql_shape_desc shape;
} library_mesh;

typedef struct library_material {
    uint32_t instance_flags;
    float padding;
    bool is_hosts;         // As a texture may be.
    bool is_edited;        // Through the API.
    asset_material source; // Its texture numbers are the library's.
} library_material;

// The arrays map the asset's own numbers to the library's.
typedef struct library_model {
    asset_model asset;
    index_list meshes, materials, textures;
    uint64_t bytes; // What it counts for in the budget.
    uint32_t pins;  // While it has any, a streamed model is wanted whole, wherever the cameras are.
    bool is_loaded, is_streamed;
    model_origin *origin;
} library_model;

typedef struct library {
    gpu *device;
    pool textures, materials, meshes;
    pool models; // Of pointers, so that a model's description stays where it is.
    table texture_table, material_table, mesh_table;
    uint32_t plain_material; // NO_INDEX until it is needed.
    int32_t skin_material_count;
    shader_shelf shelf;
    uint64_t model_bytes;
    bool has_new_pins;
    table shading_table; // By material, as far as the last that has had a shader.
    shape_shelf shapes[RAY_DETAILS];
} library;

void library_init(library *assets, gpu *device);
void library_free(library *assets);

// Adds a pin, or with -1 takes one away.
void library_pin_model(library *assets, uint32_t index, int change);

gpu_bitmap_desc texture_bitmap_desc(const asset_texture *texture);

// An uploaded bitmap, for the caller to own. NULL on failure.
gpu_bitmap *bitmap_from_texture(gpu *device, const asset_texture *texture, ql_error *error);

uint32_t library_add_texture(library *assets, const asset_texture *texture, ql_error *error);
void library_release_texture(library *assets, uint32_t index);

// Takes the bitmap over, in place of the one that the texture had.
void library_set_bitmap(library *assets, uint32_t index, gpu_bitmap *bitmap);

// The bindless index of such a sampler.
uint32_t sampler_for(gpu *device, const texture_sampler *sampler);

// `textures` maps the material's texture numbers to the library's, unless it is NULL. `number` is its id in pictures; 0
// takes its index.
uint32_t library_add_material(library *assets, const asset_material *material, const uint32_t *textures,
                              uint32_t number, ql_error *error);
void library_release_material(library *assets, uint32_t index);

// These two take a material whose texture numbers are the library's. The first says whether instances would be culled
// or cast differently with it; they must then be withdrawn during the second.
bool material_reshapes(const library *assets, uint32_t index, const asset_material *material);
void library_set_material(library *assets, uint32_t index, const asset_material *material);

// It holds until a texture changes.
mesh_material material_for_meshes(const library *assets, uint32_t index);

// Whether a mesh surely casts the same shadow with either.
bool materials_cast_alike(const library_material *first, const library_material *second);

// The library keeps the reference.
uint32_t library_plain_material(library *assets, ql_error *error);

// Of the buffer that library_add_mesh would make.
uint64_t mesh_buffer_bytes(const asset_mesh *mesh);

uint32_t library_add_mesh(library *assets, const asset_mesh *mesh, ql_error *error);

// The same with its bvh_create done beforehand, unless `triangles` is NULL. It takes over what it uses of that.
uint32_t library_adopt_mesh(library *assets, const asset_mesh *mesh, mesh_bvh *triangles, ql_error *error);
void library_release_mesh(library *assets, uint32_t index);

typedef struct made_mesh {
    library_mesh kept;
    gpu_mesh row;
} made_mesh;

// A mesh is replaced in two steps, of which only the first can fail. Its instances are withdrawn during the second.
bool library_make_mesh(library *assets, const asset_mesh *mesh, mesh_bvh *triangles, made_mesh *made, ql_error *error);
void library_set_mesh(library *assets, uint32_t index, const made_mesh *made);

// It is empty. scene/models.h fills it.
uint32_t library_add_model(library *assets, ql_error *error);
void library_release_model(library *assets, uint32_t index);

static inline library_model *library_model_at(const library *assets, uint32_t index)
{
    return *(library_model **)pool_at(&assets->models, index);
}

// These take and drop a reference to the inputs' shader, and to each of their textures.
void shader_inputs_retain(library *assets, const gpu_shader_inputs *inputs);
void shader_inputs_release(library *assets, const gpu_shader_inputs *inputs);

// A new item in a pool, with a row of the same index in a table.
uint32_t pool_add_with_row(pool *items, table *rows, ql_error *error);
