#version 460
// Traces the listed misses through the world. Each result goes to the first texel of the square that it stands for.
#include "gpu/prelude.glsl"

#include "features/reflections/lobe_rays.glsl"
#include "scene/rays/ray_glance.glsl"

// The hit is taken to be as enclosed as the surface that reflects it, and to have the same light bounced onto it.
vec3 light_around(gpu_lighting light, glossy_point point, glance seen, vec3 direction)
{
    const float polished_roughness = 0.2;
    vec3 normal = seen.place.normal;
    vec3 sky = mix(sky_ambient(light.sky, normal),
                   sky_reflection(light.sky, reflect(direction, normal), polished_roughness), seen.polish);
    ambience around = ambience_unpack(light.indirect != NO_INDIRECT ? words_at(light.indirect, point.pixel) : uvec2(0));
    if (!around.is_known)
        return sky;
    return sky * around.sky_share +
           max(around.diffuse - sky_ambient(light.sky, point.lobe.normal) * around.sky_share, 0);
}

ray_query leave_surface(glossy_point point, uint seed)
{
    // The way to the eye is known to be clear, which the normal's is not in a corner.
    const float rounding = 2e-5;
    vec3 normal = face_normal_at(point.pixel);
    float eye_m = length(point.position);
    float lift_m = min(point.pixel_m / 2, 0.005 * eye_m) + rounding * eye_m;
    return ray_query(point.position + (normal + point.toward_eye) * lift_m, ray_direction(point, normal), ENDLESS_M,
                     RAY_PASSES_GLASS, seed, normal);
}

// The ray itself, and then one to a sun and one to a lamp. They share a loop, so that the walk is compiled once.
reflection follow(gpu_view view, glossy_point point)
{
    const float texel_count = 256 * 256;
    tracer world = tracer_open(params.rays, view);
    gpu_lighting light = params.lighting.at[0];
    uint seed = hash(hash(point.pixel.x | point.pixel.y << 16) + params.sample_number);

    light_test test = light_test(leave_surface(point, seed), vec3(1));
    glance seen;
    vec3 radiance;
    float distance_m;
    for (uint leg = 0; leg < 3; leg++) {
        if (leg > 0)
            test = test_some_light(world, light, seen, leg - 1, seed);
        ray_hit found = no_hit(0);
        if (test.radiance != vec3(0) && test.ray.reach_m > 0)
            found = trace(world, test.ray, texel_count);

        if (leg > 0) {
            radiance += found.instance == NO_HIT ? test.radiance : vec3(0);
        } else if (found.instance == NO_HIT) {
            return reflected_sky(point, 1);
        } else {
            seen = glance_at(world, test.ray, found, texel_count);
            radiance = seen.emission + seen.albedo * light_around(light, point, seen, test.ray.direction);
            seen.albedo *= 1 - seen.polish;
            distance_m = found.distance_m;
        }
    }
    return reflected_surface(view, point, radiance, distance_m, 1);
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
