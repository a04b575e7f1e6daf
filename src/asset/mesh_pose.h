// Morphs and skins the CPU's copy of a mesh, as scene/motion/skin.glsl does what is drawn.
#pragma once

#include "asset/mesh_bvh.h"

typedef struct mesh_pose {
    const float4 *palette; // Three rows for each joint, and then the morph targets' weights.
    uint32_t joint_count;
    bool is_dual;
} mesh_pose;

// `posed` starts empty, and gets the full clusters alone. False when memory runs out.
bool bvh_pose(const mesh_bvh *rest, const mesh_pose *pose, mesh_bvh *posed);
