// Parameters of reflectance_table.comp.
#ifndef SHADING_REFLECTANCE_TABLE_SHARED_H
#define SHADING_REFLECTANCE_TABLE_SHARED_H

#include "base/shared.h"

GPU_STRUCT(reflectance_table_params)
{
    gpu_image table;
};

#endif
