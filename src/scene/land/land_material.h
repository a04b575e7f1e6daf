// The material of a terrain or a lawn, with the record that its shaders read.
#pragma once

#include "scene/library.h"

// A zeroed one is empty.
typedef struct land_material {
    gpu_buffer record;
    uint32_t index; // In the library, once there is a record.
} land_material;

// Makes it, or gives it a new record. The material's flags stay the same.
bool land_material_set(library *assets, land_material *own, asset_material material, const void *record, size_t size,
                       ql_error *error);
void land_material_free(library *assets, land_material *own);
