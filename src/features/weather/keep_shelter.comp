#version 460
// Keeps the distances of a picture of the world from above.
#include "gpu/prelude.glsl"

#include "features/weather/weather_pass_shared.h"
#include "shading/view.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(keep_shelter_params);

void main()
{
    const float bottomless_m = 1e9;
    gpu_view view = params.view.at[0];
    uint place = gl_GlobalInvocationID.y * view.size.x + gl_GlobalInvocationID.x;
    uint depth = params.pixels.at[place].y;
    params.drops_m.at[place] =
        floatBitsToUint(depth == 0 ? bottomless_m : distance_from_depth(view, uintBitsToFloat(depth)));
}
