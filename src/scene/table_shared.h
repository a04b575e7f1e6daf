// Parameters of scatter.comp.
#ifndef SCENE_TABLE_SHARED_H
#define SCENE_TABLE_SHARED_H

#include "base/shared.h"

GPU_STRUCT(scatter_params)
{
    GPU_POINTER(uint) rows;
    GPU_POINTER(uint2) values;
    GPU_POINTER(uint2) table;
    uint pairs_per_row; // Of 32-bit words.
    uint pair_count;
};

#endif
