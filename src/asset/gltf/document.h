// Opens a .gltf or .glb file, and checks that it is one which can be read.
#pragma once

#include "asset/gltf/reader.h"

// Fills the reader's root, lists and binary chunk, and the model's list of extensions. `file` outlives the reader.
void gltf_open(gltf_reader *reader, byte_span file);

bool gltf_requires(const gltf_reader *reader, const char *extension);
