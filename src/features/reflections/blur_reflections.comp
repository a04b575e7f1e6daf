#version 460
// Averages rough surfaces' rays over the width of their lobe, so that a reflection stays sharp where it touches.
#include "gpu/prelude.glsl"

#include "features/reflections/texels.glsl"

#include "features/reflections/filter.glsl"

void main()
{
    ivec3 texel, pixel;
    reflection seen;
    if (!own_texel(texel) || !is_inside(texel))
        return;
    if (!open_found(texel, pixel, seen)) {
        store_own_texels(params.blurred, texel, uvec2(0));
        return;
    }

    // One ray's length says little of the lobe's, so a few near ones are taken first.
    gpu_view view = params.views.at[texel.z];
    glossy_point point = point_at(view, pixel);
    reflection_sum mean = reflection_sum(seen, 1);
    float least_px = 0.5 * own_side_px();
    float most_px = lobe_radius_px(view, point, 1);
    if (most_px > least_px) {
        reflection_sum near = mean;
        take_disc(near, view, point, params.found, min(most_px, 2.5 * own_side_px()), 4);
        float radius_px = lobe_radius_px(view, point, mean_of(near).spread);
        if (radius_px > 2 * own_side_px())
            mean = near;
        if (radius_px > least_px)
            take_disc(mean, view, point, params.found, radius_px, 10);
    }
    store_reflection(params.blurred, texel, mean_of(mean), pixel.xy);
}
