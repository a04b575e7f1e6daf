// Reads clusters back as a shader would, from cluster_shared.h alone.
#pragma once

#include "asset/mesh.h"

// An absent stream is zeros.
typedef struct decoded_corner {
    float3 position, normal;
    float4 tangent, color;
    float2 uvs[2];
    uint32_t binding;
} decoded_corner;

typedef struct decoded_mesh {
    decoded_corner *corners; // Three a triangle; they last until the program ends.
    uint32_t corner_count;
    uint32_t vertex_count; // Summed over clusters.
    uint32_t flags_in_any, flags_in_all;
} decoded_mesh;

// The full detail. Also asserts what holds for every level of every mesh: the limits, the layout, the bounds, the cones
// and the order of errors.
decoded_mesh decode_mesh(const asset_mesh *mesh);

// The clusters that a view draws, if it allows `error` plus `error_per_unit` times the distance from `eye`.
typedef struct lod_cut {
    float error, error_per_unit;
    float3 eye;
} lod_cut;

decoded_mesh decode_cut(const asset_mesh *mesh, lod_cut cut);

// Of unit length, by the winding of the triangle that starts at `corners`.
float3 face_normal(const decoded_corner *corners);
