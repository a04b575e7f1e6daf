// The reshaping of one part, so that it fills the place of all that it stands for.
#pragma once

#include "asset/lod/parts.h"

typedef struct growth {
    const part *item;
    veil *triangles; // The live ones.
    uint32_t count;
    moments own;
    mat3s axes;
    float3 extents; // Half its size along each axis, before growth.
    float3 stretch;
    float swell;
    float shortfall; // The coverage wanted over that found, at the last measurement.
    float3 centre;
    mat3s linear; // About `own.centre`.
} growth;

// Needs the item, its triangles and their moments.
void growth_choose_stretch(growth *plan);

// Finds the transform from the stretch and swell.
void growth_settle(growth *plan, float error);

static inline float3 growth_apply(const growth *plan, float3 position)
{
    return glms_vec3_add(plan->centre, glms_mat3_mulv(plan->linear, glms_vec3_sub(position, plan->own.centre)));
}
