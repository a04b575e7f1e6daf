// Opens a .gltf or .glb file, and checks that it is one which can be read.
#pragma once

#include "asset/gltf/reader.h"

// Refuses a file on the disk by its first bytes and its size, so that gigabytes are not read for nothing. One that
// cannot be opened, or has over `most_bytes`, is left for the read to refuse. Errors name the path.
bool gltf_check_head(const char *path, size_t most_bytes, ql_error *error);

// Fills the reader's root, lists and binary chunk, and the model's list of extensions. `file` outlives the reader.
void gltf_open(gltf_reader *reader, byte_span file);

bool gltf_requires(const gltf_reader *reader, const char *extension);
