// What shading leaves for diffusion to spread.
#ifndef SHADING_SKIN_PIXEL_SHARED_H
#define SHADING_SKIN_PIXEL_SHARED_H

#include "base/shared.h"

// All zero where there is no skin. Colours are packed as the G-buffer's emission is.
GPU_STRUCT(skin_pixel)
{
    uint light; // That enters, as the picture's colour of a white surface.
    float distance_m;
    uint color;
    uint scatter_m;
};
GPU_POINTER_TYPE(skin_pixel, 16);

#endif
