// Works out what a bake of a world holds: its parts and lamps, the size of its texels, and its regions.
#pragma once

#include "asset/bake/unwrap.h"
#include "features/bake/making_shared.h"
#include "features/bake/parts.h"
#include "features/bake/settings.h"

typedef struct surveyed_part {
    baked_part stored; // First, so that parts_compare orders these too.
    uint32_t instance;
} surveyed_part;

// A zeroed one is empty.
typedef struct world_survey {
    bake_index index; // But for its regions' sizes.
    ARRAY(surveyed_part) parts;
    gpu_buffer triangles;   // Mapped. A mesh_triangle for each triangle of the parts' meshes,
    index_list mesh_starts; // and where each mesh's start, plus one.
    uint32_t triangle_count;
    ARRAY(uint2) region_parts; // A region and a part that is near it, in order.
    index_list region_starts;  // Among those; and then their end.
} world_survey;

// Lists the still parts, and the triangles for triangles_read to fill.
bool survey_begin(world_survey *survey, const scene *world, const bake_settings *settings, ql_error *error);

// Once they are filled.
bool survey_finish(world_survey *survey, const scene *world, const bake_settings *settings,
                   const baked_daylight *outdoors, ql_error *error);

// The caller frees the samples, also after a failure.
bool survey_unwrap(const world_survey *survey, const scene *world, uint32_t region, region_samples *samples,
                   ql_error *error);
void survey_free(world_survey *survey, gpu *device);
