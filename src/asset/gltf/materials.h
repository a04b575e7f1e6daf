// Materials.
#pragma once

#include "asset/gltf/images.h"

// What the reader knows of a material besides the model's own asset_material.
typedef struct gltf_material {
    bool used;
    bool is_lit; // Something uses it other than points or lines with no normals, which glTF shows unlit.

    uint32_t file_uv_sets[2];      // The TEXCOORD_n behind each of our two sets; GLTF_NONE for one that is not used.
    const gltf_image *color_image; // NULL if it has none.
    alpha_range vertex_alpha;      // Over its primitives, once they are built.
} gltf_material;

// Reads a material with its textures, if it is not yet read. One past the file's last is the plain one.
const gltf_material *gltf_use_material(gltf_reader *reader, uint32_t index);

// Once images and primitives are built: reads the unused materials without their textures, and settles what is opaque.
void gltf_finish_materials(gltf_reader *reader);
