// Parameters of show_image.comp.
#ifndef FEATURES_DEBUG_SHARED_H
#define FEATURES_DEBUG_SHARED_H

#include "shading/view_shared.h"

#define SHOW_FLOATS 0u
#define SHOW_INTEGERS 1u
#define SHOW_CUBE 2u

GPU_STRUCT(show_image_params)
{
    GPU_POINTER(gpu_view) views;
    uint3 size;
    gpu_texture image;
    uint columns; // Layers are laid out in a square this wide; 0 shows each view its own.
};

#endif
