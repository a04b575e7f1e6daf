#version 460
// Makes up what each marched ray lacks from the traced rays round it.
#include "gpu/prelude.glsl"

#include "features/reflections/lobe_rays.glsl"

#include "features/reflections/filter.glsl"

void main()
{
    ivec3 texel, pixel;
    reflection seen;
    if (!own_texel(texel) || !is_inside(texel) || !open_found(texel, pixel, seen) || seen.known == 1)
        return;

    gpu_view view = params.views.at[texel.z];
    glossy_point point = point_at(view, pixel);
    float share = (1 - seen.known) * traced_share(point);
    if (share == 0)
        return;

    reflection traced = mean_of(take_nearest(view, point, params.traced, traced_level(texel.z)));
    seen = reflection(seen.radiance + traced.radiance * share, seen.known + traced.known * share,
                      mix(seen.spread, traced.spread, share));
    store_reflection(params.found, texel, seen, pixel.xy);
}
