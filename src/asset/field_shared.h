// A mesh's distance field: a grid of points over its box, from which far shadows are traced.
//
// Each point has the distance to the nearest sheet, which is any surface that is wide and has no holes. What is too
// thin or too full of holes for the grid, such as leaves and railings, is instead a haze with an optical depth.
#ifndef ASSET_FIELD_SHARED_H
#define ASSET_FIELD_SHARED_H

#include "base/shared.h"

// A point is 16 bits, with x running fastest: the distance in the low byte, and the haze in the high. Each is stored as
// the square root of its share of these, in steps of the grid.
#define FIELD_MOST_DISTANCE 32.0f
#define FIELD_MOST_HAZE 4.0f

GPU_STRUCT(mesh_field)
{
    float3 origin;    // Of the first point. The grid has the same centre as the box.
    float step;       // Between points; 0 if the mesh has no field.
    float3 half_size; // Of the box, in steps.
    uint has_haze;
    uint3 size; // Each is at least 2.
    uint unused;
    GPU_POINTER(uint) points; // Set by the upload.
    uint2 padding;
};
GPU_READ_ONLY_POINTER_TYPE(mesh_field, 16);

#endif
