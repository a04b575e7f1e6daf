// Reads clusters back as a shader would, from cluster_shared.h alone.
#pragma once

#include "asset/mesh.h"

// An absent stream is zeros.
typedef struct decoded_corner {
    float3 position, normal;
    float4 tangent, color;
    float2 uvs[2];
} decoded_corner;

typedef struct decoded_mesh {
    decoded_corner *corners; // Three a triangle; they last until the program ends.
    uint32_t corner_count;
    uint32_t flags_in_any, flags_in_all;
} decoded_mesh;

// Also asserts what holds for every mesh: the limits, the layout, the bounds and the cones.
decoded_mesh decode_mesh(const asset_mesh *mesh);

// Of unit length, by the winding of the triangle that starts at `corners`.
float3 face_normal(const decoded_corner *corners);
