// A copy of an object's triangles, for finding its topmost surface over any place.
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/maths.h"

typedef struct bed_triangle {
    float3 corners[3]; // From the least corner of the bounds.
    uint32_t colors[3];
} bed_triangle;

typedef struct mesh_bed {
    ql_bounds bounds;
    ARRAY(bed_triangle) triangles;
    uint32_t side;             // Of a grid over it.
    uint32_t *starts, *listed; // Where each square's triangles start in the list.
} mesh_bed;

// A place on the ground.
typedef struct bed_spot {
    float height_m; // NaN where there is none.
    float3 normal;
    float bare;
    float4 color;
} bed_spot;

struct scene;

// Of the object and its descendants, but for their plants. The caller frees it, whether or not this succeeds.
bool mesh_bed_create(struct scene *world, uint32_t object, mesh_bed *made, ql_error *error);
void mesh_bed_free(mesh_bed *made);

// For any thread.
bed_spot mesh_bed_spot(const mesh_bed *from, double x, double z);
