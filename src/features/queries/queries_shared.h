// Parameters of answer.comp.
#ifndef FEATURES_QUERIES_SHARED_H
#define FEATURES_QUERIES_SHARED_H

#include "scene/scene_shared.h"
#include "shading/view_shared.h"
#include "shading/visibility_shared.h"

#define QUERY_GROUP_THREADS 128u

GPU_STRUCT(gpu_query)
{
    float3 axes[3]; // Of unit length, and square to each other.
    float3 half_size;
    float3 centre; // In the view's eye space.
    uint view;
    uint object_number; // 0 for a box.
    uint first_group;   // A large box has several, which take its pixels in turn.
    uint group_count;
    uint unused;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_query, 16);

GPU_STRUCT(query_tally)
{
    uint64_t id; // 0 ends the tallies.
    uint covered, unhidden, shown;
    uint is_object;
};
GPU_POINTER_TYPE(query_tally, 8);

GPU_STRUCT(answer_params)
{
    gpu_scene scene;
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(uint2) pixels;
    GPU_POINTER(visible_cluster) clusters;
    GPU_POINTER(gpu_query) queries;
    GPU_POINTER(query_tally) tallies;
    uint query_count;
    uint group_count;
};

#endif
