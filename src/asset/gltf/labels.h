// What a file says for the host's sake: names, and extras as JSON text.
#pragma once

#include "asset/gltf/reader.h"

// Both are the model's, and "" where there is none. A name of the wrong type is none.
const char *gltf_keep_name(gltf_reader *reader, const json_t *object);
const char *gltf_keep_extras(gltf_reader *reader, const json_t *object);

// Lists the materials and the variants.
void gltf_describe_materials(gltf_reader *reader);
