// A mesh's triangles, laid end to end by their areas, so that a number picks a place on it.
#ifndef SCENE_MESH_AREAS_SHARED_H
#define SCENE_MESH_AREAS_SHARED_H

#include "base/shared.h"

GPU_STRUCT(area_triangle)
{
    uint start;      // The share of the mesh's area that comes before it, in 32 bits.
    uint place;      // Of its cluster.
    uint vertices;   // Its three numbers there, in the low bytes.
    uint normals[3]; // Octahedral, and smooth across every edge.
};
GPU_READ_ONLY_POINTER_TYPE(area_triangle, 8);

#endif
