#version 460
// Traces the listed misses through the world. Each result goes to the first texel of the square that it stands for.
#include "gpu/prelude.glsl"

#include "features/reflections/lobe_rays.glsl"
#include "scene/rays/ray_follow.glsl"

// The hit is taken to be as enclosed as the surface that reflects it, and to have the same light bounced onto it. A
// polished one mirrors the probes round it, or else the sky.
vec3 light_around(gpu_lighting light, glossy_point point, glance seen, vec3 direction)
{
    ambience around = ambience_at(light, point.pixel);
    vec3 bounced = max(around.diffuse - sky_ambient(light.sky, point.lobe.normal) * around.sky_share, 0);
    vec3 normal = seen.place.normal;
    vec3 open_sky = sky_ambient(light.sky, normal);
    around.diffuse = open_sky * around.sky_share + bounced;
    if (seen.polish == 0)
        return around.diffuse;

    // The hit has only its triangle's normal, whose facets a little roughness hides.
    const float least_roughness = 0.2;
    probe_lobe lobe = probe_lobe(normal, reflect(direction, normal), square(max(seen.roughness, least_roughness)));
    vec3 sky = sky_in_lobe(light.sky, normal, lobe.direction, lobe.alpha);
    probe_light found = probe_light(vec3(0), 0, 0);
    if (has_probes)
        found = light_from_probes(probed_place(light.probes, point.pixel.z, seen.place.position, normal), lobe, sky,
                                  open_sky, around, 1);
    return mix(around.diffuse, found.radiance + (sky * around.sky_share + bounced) * (1 - found.coverage), seen.polish);
}

ray_query leave_surface(gpu_view view, glossy_point point, uint seed)
{
    // The way to the eye is known to be clear, which the normal's is not in a corner.
    const float rounding = 2e-5;
    vec3 normal = face_normal_at(point.pixel);
    float eye_m = length(point.position);
    float lift_m = min(point.pixel_m / 2, 0.005 * eye_m) + rounding * eye_m;
    return ray_query(point.position + (normal + point.toward_eye) * lift_m, ray_direction(view, point, normal),
                     ENDLESS_M, RAY_PASSES_GLASS, seed, normal);
}

reflection follow(gpu_view view, glossy_point point)
{
    gpu_lighting light = params.lighting.at[0];
    ray_query query =
        leave_surface(view, point, hash(hash(point.pixel.x | point.pixel.y << 16) + params.sample_number));
    followed_ray met = follow_ray(tracer_open(params.rays, view), light, query);
    if (met.distance_m == ENDLESS_M)
        return reflected_sky(point, query.direction, 1);

    vec3 radiance = met.seen.emission + met.direct * (1 - met.seen.polish) +
                    met.seen.albedo * light_around(light, point, met.seen, query.direction);
    return reflected_surface(view, point, query.direction, met.distance_m, radiance, 1);
}

void main()
{
    uint view_index = gl_WorkGroupID.z;
    uint level = traced_level(view_index);
    gpu_list_pointer list = miss_list(view_index, level);
    uint place = list_group() * REFLECTION_TILE * REFLECTION_TILE + gl_LocalInvocationIndex;
    if (place >= list_length(list))
        return;

    uint item = uint_pointer(list.at[0].items).at[place];
    ivec3 pixel = ivec3(item & 0xffff, item >> 16, view_index);
    gpu_view view = params.views.at[view_index];
    ivec3 texel = ivec3(pixel.xy / params.stride_px >> level << level, view_index);
    store_reflection(params.traced, texel, follow(view, point_at(view, pixel)), pixel.xy);
}
