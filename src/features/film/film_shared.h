// Parameters of develop.comp.
#ifndef FEATURES_FILM_SHARED_H
#define FEATURES_FILM_SHARED_H

#include "shading/view_shared.h"

GPU_STRUCT(develop_params)
{
    GPU_POINTER(gpu_view) views;
    gpu_texture color;
    uint is_exposed;
};

#endif
