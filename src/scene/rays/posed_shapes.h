// Trees for skinned instances: the GPU poses a copy of their mesh's, and fits its boxes again, in each frame.
#pragma once

#include "scene/scene.h"

// After shapes_update. Returns the address of a ray_mesh for each of the world's skins. In real time only the nearest
// have trees.
gpu_address posed_shapes_update(scene *world, const scene_frame *drawn, ray_detail detail, ray_eyes eyes, graph *frame);
