// The state of one glTF import, and checked access to its JSON.
//
// The reader keeps its first error. After it, every function here still returns something safe to use, so callers go
// on and the error is checked once. A place is given as the JSON object and key that it is; its name, such as
// `accessors[3].count`, is worked out only for a message. An object may be NULL, and then has no members.
#pragma once

#include "asset/image.h"
#include "asset/model.h"
#include "asset/pack.h"
#include "base/array.h"

#include <jansson.h>

#define GLTF_NONE UINT32_MAX
#define GLTF_MAX_FILE_BYTES ((size_t)UINT32_MAX) // GLB's own limit.
#define GLTF_MAX_JSON_BYTES ((size_t)1 << 30)

// One of the file's top-level arrays.
typedef struct gltf_list {
    const json_t *items;
    const char *name;
    uint32_t count;
} gltf_list;

typedef struct gltf_reader {
    const char *path;
    const importer *tools;
    model_options options;
    pack_reader pack;
    asset_model *model;
    ql_error error;
    arena scratch;
    json_t *root;
    ARRAY(const char *) warnings;
    uint64_t bytes_read, bytes_spent;

    gltf_list accessors, buffers, views, cameras, images, lights, materials, meshes, nodes, samplers, scenes, textures,
        variants, skins, animations;

    // For naming places in messages.
    ARRAY(struct gltf_container) containers;
    uint32_t containers_opened;

    // The files that have been read, and the JSON's own binary chunk.
    ARRAY(byte_buffer) files;
    json_t *file_from_path;
    byte_span binary_chunk;

    // One for each item of a list, filled when the scene first needs it.
    byte_span *buffer_bytes, *view_bytes;
    struct gltf_accessor *accessor_forms;
    struct gltf_material *material_states;
    struct gltf_image *image_states;
    struct gltf_mesh *mesh_states;

    // What the scene holds.
    ARRAY(struct gltf_primitive *) primitives;
    json_t *primitive_from_key;
    ARRAY(model_part) parts; // Their `mesh` is among the primitives.
    index_list variant_materials;
    ARRAY(ql_model_light) placed_lights;
    ARRAY(ql_model_camera) placed_cameras;
    ARRAY(zone_source) placed_zones;
} gltf_reader;

static inline bool gltf_ok(const gltf_reader *reader)
{
    return reader->error.status == QL_OK;
}

// A member of an object. With no key, the object itself; with neither, the whole file.
typedef struct gltf_place {
    const json_t *object;
    const char *key;
} gltf_place;

#define AT(object, key) ((gltf_place){object, key})

// These return false.
PRINTF_LIKE(4) bool gltf_fail(gltf_reader *reader, ql_status status, gltf_place place, const char *format, ...);
#define GLTF_MALFORMED(reader, ...) gltf_fail(reader, QL_ERROR_FORMAT, __VA_ARGS__)
bool gltf_fail_memory(gltf_reader *reader);

PRINTF_LIKE(3) void gltf_warn(gltf_reader *reader, gltf_place place, const char *format, ...);

// A copy that the model owns, with control characters replaced. "" when memory runs out.
const char *gltf_keep_text(gltf_reader *reader, const char *text);

// Counts memory that the file asks for against what its size justifies. False past that, or after any error.
bool gltf_spend(gltf_reader *reader, gltf_place place, uint64_t bytes);

// Zeroed. NULL, with an error, when memory runs out.
void *gltf_allocate(gltf_reader *reader, arena *memory, size_t count, size_t item_size);
#define GLTF_SCRATCH(reader, type, count) ((type *)gltf_allocate(reader, &(reader)->scratch, count, sizeof(type)))

// Each of these gives NULL, or its fallback, for a member that is absent or null; and an error for a wrong one.
bool gltf_has(const json_t *object, const char *key);
bool gltf_require(gltf_reader *reader, const json_t *object, const char *key);
const json_t *gltf_object(gltf_reader *reader, const json_t *object, const char *key);
const json_t *gltf_array(gltf_reader *reader, const json_t *object, const char *key);
const json_t *gltf_extension(gltf_reader *reader, const json_t *object, const char *name);
const char *gltf_text(gltf_reader *reader, const json_t *object, const char *key, const char *fallback);
bool gltf_flag(gltf_reader *reader, const json_t *object, const char *key);
uint32_t gltf_whole(gltf_reader *reader, const json_t *object, const char *key, uint32_t fallback);
uint32_t gltf_required_whole(gltf_reader *reader, const json_t *object, const char *key);
float gltf_number(gltf_reader *reader, const json_t *object, const char *key, float fallback);

// These leave `values` alone if the member is absent.
void gltf_doubles(gltf_reader *reader, const json_t *object, const char *key, double *values, size_t count);
void gltf_floats(gltf_reader *reader, const json_t *object, const char *key, float *values, size_t count);

// An array whose items are all objects.
gltf_list gltf_read_list(gltf_reader *reader, const json_t *object, const char *key);

// NULL for GLTF_NONE.
const json_t *gltf_item(const gltf_list *list, uint32_t index);

// A checked index into `list`, from an object's member or an array's item; else GLTF_NONE.
uint32_t gltf_index(gltf_reader *reader, const json_t *object, const char *key, const gltf_list *list);
uint32_t gltf_required_index(gltf_reader *reader, const json_t *object, const char *key, const gltf_list *list);
uint32_t gltf_index_at(gltf_reader *reader, const json_t *array, size_t position, const gltf_list *list);

// Numbers by text. A map starts as NULL, and is released with json_decref.
uint32_t gltf_map_find(const json_t *map, const char *key);
void gltf_map_add(gltf_reader *reader, json_t **map, const char *key, uint32_t number);
