#version 460
// One group a view: moves its focus toward what is in the middle of its picture.
#include "gpu/prelude.glsl"

#include "features/lens/confusion.glsl"

void main()
{
    const float least_per_m = 1e-9;
    gpu_view view = params.picture.views.at[gl_WorkGroupID.z];
    if (gl_LocalInvocationIndex != 0 || view.perspective == 0)
        return;

    float focus_per_m = max(nearness_at(view, ivec2(params.picture.size / 2)), least_per_m);
    float last_m = view.exposure.at[0].focus_m;
    if (last_m > 0 && view.is_cut == 0 && params.autofocus_s > 0)
        focus_per_m = mix(focus_per_m, 1 / last_m, exp(-view.elapsed_s / params.autofocus_s));
    view.exposure.at[0].focus_m = 1 / focus_per_m;
}
