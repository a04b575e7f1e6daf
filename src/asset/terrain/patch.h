// The mesh of one square of a terrain's quadtree: Ulrich 2002, "Rendering Massive Terrains using Chunked Level of
// Detail Control". A skirt hangs from each edge and fills any gap to its neighbour, whatever that one's level.
//
// Its vertices can be blended to the shape of the next level. That shape and the next are also its own coarser levels
// of detail, for shadows and rays.
#pragma once

#include "asset/mesh_bvh.h"
#include "asset/terrain/landform.h"
#include "asset/terrain/patch_shared.h"

#define PATCH_BLEND_SPAN 0.6f // A patch has its own shape in pixels this much narrower than `coarse_m`.

typedef struct terrain_patch {
    asset_mesh mesh; // It has no clusters if it is all hole.
    mesh_bvh triangles;
    patch_surface *surface; // With its normals.
    size_t surface_bytes;
    ql_point centre;        // The mesh's origin, from the terrain's.
    float low_m, high_m;    // Its heights; NaN if it has none.
    float error_m;          // How far it is from the level of its normals.
    float fine_m, coarse_m; // The widest pixels in which it, and the next level, would look coarse.
} terrain_patch;

// `place` counts patches of its level. False when memory runs out. Either way, the caller frees it.
bool patch_build(landform *form, uint32_t level, uint2 place, terrain_patch *patch);
void patch_free(terrain_patch *patch);
