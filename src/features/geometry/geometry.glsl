// The parameters and lists of the geometry passes.
#include "features/geometry/geometry_shared.h"
#include "scene/vertex.glsl"

PARAMETERS(geometry_params);

const bool is_masked = (variant & PROGRAM_MASKED) != 0;
const bool is_deformed = (variant & PROGRAM_DEFORMED) != 0;
const bool is_depth_only = (variant & VARIANT_DEPTH_ONLY) != 0;

gpu_list_pointer list_at(uint index)
{
    return SKIP(gpu_list, params.counters, index);
}
