#version 460
// Makes up what each marched ray lacks: from the traced rays round it, and then from the probes.
#include "gpu/prelude.glsl"

#include "features/reflections/lobe_rays.glsl"

#include "features/reflections/filter.glsl"

void add_to(inout reflection seen, reflection more, float share)
{
    seen = reflection(seen.radiance + more.radiance * share, seen.known + more.known * share,
                      mix(seen.spread, more.spread, share));
}

// Along the pixel's own ray, since the rest of its lobe may have been found in the picture. The blur that follows makes
// up the lobe's width.
reflection from_probes(gpu_view view, glossy_point point)
{
    const float narrowing = 0.4;
    gpu_lighting light = params.lighting.at[0];
    vec3 face_normal = face_normal_at(point.pixel);
    probe_lobe lobe = probe_lobe(point.lobe.normal, ray_direction(view, point, face_normal),
                                 narrowing * square(point.lobe.roughness));
    ambience around = ambience_at(light, point.pixel);
    probe_light found = light_from_probes(probed_place(light.probes, point.pixel.z, point.position, face_normal), lobe,
                                          reflected_sky(point, lobe.direction, 1).radiance,
                                          sky_ambient(light.sky, lobe.normal), around, around.sky_share);
    reflection seen = reflected_surface(view, point, lobe.direction, found.distance_m, vec3(0), found.coverage);
    seen.radiance = found.radiance;
    return seen;
}

void main()
{
    ivec3 texel, pixel;
    reflection seen;
    if (!own_texel(texel) || !is_inside(texel) || !open_found(texel, pixel, seen) || seen.known == 1)
        return;

    gpu_view view = params.views.at[texel.z];
    glossy_point point = point_at(view, pixel);
    float share = (1 - seen.known) * traced_share(point);
    if (share > 0)
        add_to(seen, mean_of(take_nearest(view, point, params.traced, traced_level(texel.z))), share);

    const float nearly_all = 0.995;
    if (has_probes && seen.known < nearly_all)
        add_to(seen, from_probes(view, point), 1 - seen.known);
    store_reflection(params.found, texel, seen, pixel.xy);
}
