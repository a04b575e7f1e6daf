// What the passes that make a bake are given. Eye space has the middle of the region for its origin.
#ifndef FEATURES_BAKE_MAKING_SHARED_H
#define FEATURES_BAKE_MAKING_SHARED_H

#include "asset/bake/sample_shared.h"
#include "scene/rays/rays_shared.h"
#include "shading/lighting_shared.h"
#include "shading/view_shared.h"

#define MAKING_THREADS 64u

// In its mesh's space. Where the mesh lacks normals or second UVs, they are zero.
GPU_STRUCT(mesh_triangle)
{
    uint mesh, place, vertices; // As ray_triangle has the last two. These three are given, and the rest is filled.
    uint unused;
    float3 corners[3], normals[3];
    float2 uvs[3];
};
GPU_POINTER_TYPE(mesh_triangle, 16);

GPU_STRUCT(read_triangles_params)
{
    GPU_POINTER(gpu_mesh) meshes;
    GPU_POINTER(mesh_triangle) triangles;
    uint count;
    uint unused;
};

GPU_STRUCT(sampling_params)
{
    GPU_POINTER(gpu_view) view;
    GPU_POINTER(gpu_rays) rays;
    GPU_POINTER(gpu_lighting) lighting;
    GPU_POINTER(bake_sample) samples;
    GPU_POINTER(sampled_light) means;
    GPU_POINTER(sampled_light) results; // Where the new means go.
    uint count;
    uint path, path_count;
    float texel_m;
};

#endif
