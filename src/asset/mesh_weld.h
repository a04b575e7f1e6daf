// A mesh's full-detail triangles, with one point for all the vertices that share a place.
#pragma once

#include "asset/mesh_bvh.h"

typedef struct welded_point {
    float3 position;
    uint32_t place, vertex; // Of one vertex that is there: its cluster, and its number in that.
    uint32_t color;         // That one's RGBA; or 0, if the mesh has none.
} welded_point;

typedef struct welded_triangle {
    uint32_t points[3];
    uint32_t place, vertices; // As it is drawn.
} welded_triangle;

typedef struct welded_mesh {
    ARRAY(welded_point) points;
    ARRAY(welded_triangle) triangles;
} welded_mesh;

// `welded` starts zeroed, and is to be freed even if this is false, when memory runs out.
bool mesh_weld(const mesh_bvh *mesh, welded_mesh *welded);
void welded_free(welded_mesh *welded);

// Twice its area long.
float3 welded_normal(const welded_mesh *welded, const welded_triangle *triangle);

// Adds each triangle's normal to its points'. `normals` start zeroed.
void welded_sum_normals(const welded_mesh *welded, float3 *normals);
