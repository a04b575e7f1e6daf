// What a patch of terrain has beside its mesh.
#ifndef ASSET_TERRAIN_PATCH_SHARED_H
#define ASSET_TERRAIN_PATCH_SHARED_H

#include "base/shared.h"

#define PATCH_CELLS 32u
#define PATCH_SIDE 33u
#define NORMAL_LEVELS 2u // Its normals are from this many levels finer than its vertices, where there are such.

// Two grids of normals follow it: its own, and then the next level's, which has half as many cells a side. A normal is
// the signed square roots of its x and z, a byte each.
GPU_STRUCT(patch_surface)
{
    float2 corner_m; // In the mesh's space.
    float2 cells_per_m;
    uint normal_cells;                      // A side.
    float rises_m[PATCH_SIDE * PATCH_SIDE]; // From each vertex to the next level's shape.
};
GPU_READ_ONLY_POINTER_TYPE(patch_surface, 8);

#endif
