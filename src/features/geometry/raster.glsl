// The parameters of the raster passes.
#include "features/geometry/geometry_shared.h"
#include "scene/vertex.glsl"

PARAMETERS(raster_params);
#include "features/geometry/lists.glsl"

const bool is_masked = (variant & PROGRAM_MASKED) != 0;
const bool is_deformed = (variant & PROGRAM_DEFORMED) != 0;
const bool is_depth_only = (variant & VARIANT_DEPTH_ONLY) != 0;
const bool is_layered = (variant & VARIANT_LAYERS) != 0;
const bool is_traced = (variant & VARIANT_TRACED) != 0;
const bool user_cuts = (variant & VARIANT_USER_CUTS) != 0;

// Those whose vertices it places.
const uint material_programs = is_deformed ? MATERIAL_DEFORMED | ((variant & VARIANT_PLANTS) != 0 ? MATERIAL_PLANTS : 0)
                               : is_masked || is_layered ? MATERIAL_PLAIN
                                                         : MATERIAL_GROUND;

gpu_list_pointer large_list()
{
    return user_cuts ? SKIP(gpu_list, params.user_lists, USER_LARGE) : list_at(LIST_LARGE + uint(is_masked));
}

gpu_list_pointer tile_list()
{
    return user_cuts ? SKIP(gpu_list, params.user_lists, USER_TILES) : list_at(LIST_TILES + uint(is_masked));
}
