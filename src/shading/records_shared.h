// What users' shaders made of the surfaces that are lit forward. The lighting passes read these in place of running the
// shaders, so there is one of each such pass however many shaders there are, and a reload leaves them alone.
#ifndef SHADING_RECORDS_SHARED_H
#define SHADING_RECORDS_SHARED_H

#include "base/shared.h"

#define NO_RECORD (~0u)

GPU_STRUCT(surface_record)
{
    uint4 surface; // As in the G-buffer: the normals, then the material.
    float distance_m;
    float alpha;
    uint velocity_px; // Two half floats.
    uint weights;     // Of the triangle's second and third corners, in 16 bits each.
};
GPU_POINTER_TYPE(surface_record, 16);

#endif
