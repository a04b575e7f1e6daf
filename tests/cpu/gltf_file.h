// Writes small glTF files and imports them. JSON is given with single quotes for double ones.
#pragma once

#include "asset/model.h"
#include "decoded_mesh.h"
#include "support.h"

#include <jansson.h>

#define PRIMITIVE "meshes/0/primitives/0/"

// Starts a new file: one node with a unit square that faces +Z. Accessors and views 0 to 3 are its positions, normals,
// UVs and 16-bit indices; its material is 0, which is empty.
void file_begin(void);

// Sets what lies at a path such as "nodes/0/mesh", making objects and arrays on the way. "null" stands for absent.
PRINTF_LIKE(2) void file_set(const char *path, const char *format, ...);

// These return the new item's index. `fields` is the accessor's JSON but for its view.
uint32_t file_add_view(const void *data, size_t size);
uint32_t file_add_accessor(const void *data, size_t size, const char *fields);

// Adds an image and a texture of it, with the same index.
uint32_t file_add_texture(byte_buffer image);

byte_buffer file_glb(void);
byte_buffer file_binary(void);
const char *file_json(void);

// What imports run with. It starts with only the tests' pool.
importer *test_importer(void);

// The model lasts until the next import.
const asset_model *import_path(const char *path);
const asset_model *import_file(void);

// Asserts that the message begins with the path and holds `cause`.
void check_path_refused(const char *path, ql_status status, const char *cause);
void check_file_refused(ql_status status, const char *cause);

void check_warned(const asset_model *model, const char *part);

// The first corner that lies at this place in the model's first mesh.
decoded_corner corner_at(const asset_model *model, float x, float y);
