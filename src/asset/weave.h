// Turns a mesh into cloth's particles and links.
#pragma once

#include "asset/mesh_bvh.h"
#include "asset/weave_shared.h"

#include <qianli/cloth.h>

typedef enum weave_part {
    WEAVE_PARTICLES,
    WEAVE_LINKS,
    WEAVE_KEYS,
    WEAVE_FANS,
    WEAVE_COLOR_ENDS, // Of each colour's links.
    WEAVE_PARTS,
} weave_part;

typedef struct weave {
    uint8_t *data;                   // For the caller to free.
    size_t offsets[WEAVE_PARTS + 1]; // The last is its size.
    uint32_t particle_count, link_count, color_count, key_mask;
    float longest_tether_m, mean_edge_m;
} weave;

// `world_from_mesh` gives its size, and which way is up. A piece that has no pin is pinned all over. False when memory
// runs out.
bool weave_build(const mesh_bvh *mesh, mat3s world_from_mesh, const ql_cloth_desc *desc, weave *made);
