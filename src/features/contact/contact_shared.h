// Parameters of the contact shadows' passes.
#ifndef FEATURES_CONTACT_SHARED_H
#define FEATURES_CONTACT_SHARED_H

#include "shading/lighting_shared.h"
#include "shading/view_shared.h"

GPU_STRUCT(contact_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_lighting) lighting;
    gpu_texture depth;
    gpu_texture normals;
    gpu_texture material;
    gpu_texture chiefs;
    gpu_image darkened; // The suns' mask, or the lit picture.
    uint is_exposed;
};

#endif
