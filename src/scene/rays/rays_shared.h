// The scene as rays see it: a tree of triangles for each mesh, under two trees of instances, and a tree of lamps.
#ifndef SCENE_RAYS_SHARED_H
#define SCENE_RAYS_SHARED_H

#include "asset/bvh_shared.h"
#include "scene/scene_shared.h"

// A mesh's leaves are BVH_LEAF and a triangle's index. The top levels' are BVH_LEAF and an instance's.
GPU_STRUCT(ray_triangle)
{
    float3 corner;
    uint vertices; // Its three numbers in the drawn cluster, in the low bytes; and BVH_LAST_IN_LEAF.
    float3 first_edge;
    uint place; // That cluster's.
    float3 second_edge;
    uint unused;
};
GPU_READ_ONLY_POINTER_TYPE(ray_triangle, 16);

GPU_STRUCT(ray_mesh)
{
    GPU_POINTER(bvh_node) nodes; // 0 until it is built. The triangles follow them.
    uint node_count;
    float error; // In the mesh's units.
};
GPU_READ_ONLY_POINTER_TYPE(ray_mesh, 16);

// Lamps lie in their sorted order under a complete binary tree, whose root is node 1.
#define LAMPS_IN_A_LEAF 8u

GPU_STRUCT(lamp_node)
{
    float3 low;
    float candela; // The sum of its lamps' luminances.
    float3 high;
    float range_m; // The longest.
};
GPU_READ_ONLY_POINTER_TYPE(lamp_node, 16);

GPU_STRUCT(gpu_rays)
{
    gpu_scene scene;
    GPU_POINTER(bvh_node) still; // Either may be 0.
    GPU_POINTER(bvh_node) moving;
    GPU_POINTER(ray_mesh) meshes;
    GPU_POINTER(ray_mesh) skins; // A skinned instance has a tree of its own.
    GPU_POINTER(gpu_lamp) lamps;
    GPU_POINTER(uint2) lamp_order;
    GPU_POINTER(lamp_node) lamp_nodes;
    int3 cell; // That the top levels' boxes are measured from,
    uint lamp_count;
    int3 lamp_cell; // and the lamps'.
    uint first_lamp_leaf;
    float default_radius_m;
    uint unused;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_rays, 16);

// Bits of the variant of a program that follows paths, above the material program.
#define PATHS_GLASS 4u
#define PATHS_GROUND 8u
#define PATHS_AIR 32u
#define PATHS_SKINS 64u

// A mesh's tree, and the copy of it that a skin poses. A word for each node follows the copy's triangles.
GPU_STRUCT(shape_posing)
{
    gpu_address rest, posed;
    uint node_count, triangle_count;
    uint mesh, skin;
};
GPU_READ_ONLY_POINTER_TYPE(shape_posing, 16);

#define POSING_THREADS 512u

// Room for fitting a node. These follow a posed tree's triangles.
GPU_STRUCT(posed_box)
{
    float3 low;
    uint round; // In which it took its children in.
    float3 high;
    uint unused;
};

GPU_STRUCT(posing_params)
{
    gpu_scene scene;
    GPU_POINTER(shape_posing) shapes;
};

#endif
