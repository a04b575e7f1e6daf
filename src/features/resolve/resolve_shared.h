// Parameters of the resolve's passes.
#ifndef FEATURES_RESOLVE_SHARED_H
#define FEATURES_RESOLVE_SHARED_H

#include "scene/scene_shared.h"
#include "shading/list_shared.h"
#include "shading/records_shared.h"
#include "shading/view_shared.h"
#include "shading/visibility_shared.h"

// The variant is a material program, and this if it handles every pixel and writes one AOV.
#define RESOLVE_AOV 16u
#define SHOW_DEPTH 0u
#define SHOW_NORMAL 1u
#define SHOW_ALBEDO 2u
#define SHOW_VELOCITY 3u
#define SHOW_OBJECT 4u // These three are in the order of the setting.
#define SHOW_NODE 5u
#define SHOW_MATERIAL 6u

GPU_STRUCT(resolve_outputs)
{
    gpu_image depth;
    gpu_image normals;
    gpu_image material;
    gpu_image velocity;
    gpu_image aov;
    uint shown;
};

GPU_STRUCT(resolve_params)
{
    gpu_scene scene;
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(uint64_t) pixels;
    GPU_POINTER(visible_cluster) clusters;
    GPU_POINTER(gpu_list) tiles; // One list for each material program.
    resolve_outputs outputs;
    uint listed_programs; // A bit for each program that has a pass of its own. The first pass stands in for the others.
    float footprint_px;
};

// What all users' materials share in one batch of views.
GPU_STRUCT(user_material_job)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(uint2) pixels;
    GPU_POINTER(visible_cluster) clusters;
    GPU_POINTER(uint2) layers;
    GPU_POINTER(visible_cluster) layer_clusters;
    GPU_POINTER(uint) places;
    GPU_POINTER(gpu_list) records;
    uint3 size;
    uint samples;
    uint plane_count;       // The samples, and the layers if any has a shader.
    uint recorded_programs; // A bit for each material program whose solid surfaces are lit forward.
    float footprint_px;
    uint unused;
};
GPU_READ_ONLY_POINTER_TYPE(user_material_job, 8);

GPU_STRUCT(user_material_params)
{
    gpu_scene scene;
    GPU_POINTER(user_material_job) job;
    GPU_POINTER(gpu_list) tiles; // One list for each shader.
    resolve_outputs outputs;
    uint is_aov;
    uint shader;
};

#endif
