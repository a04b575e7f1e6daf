#version 460
// Traces toward each pixel's chief lamp. Where that finds more shadow than the lamp's map did, the lamp's light is
// worked out again, and the difference is taken away.
#include "gpu/prelude.glsl"

#include "features/contact/trace.glsl"
#include "shading/lighting.glsl"

contact_ray ray_to_lamp(seen_point point, gpu_seen_lamp_pointer lamp, gpu_lamp_shadow_pointer maps)
{
    const float widest_shade_m = 2;
    vec3 toward = lamp.at[0].position - point.position;
    float distance_m = max(length(toward), 1e-10);
    float radius_m = lamp.at[0].radius_m;
    return contact_ray(toward / distance_m, max(distance_m - radius_m, 0),
                       distance_m / maps.at[0].focal_px * maps.at[0].blur, radius_m / distance_m,
                       distance_m < widest_shade_m + LONGEST_PX * point.pixel_m);
}

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    uint chief = texelFetch(uint_textures[params.chiefs], pixel, 0).x;
    seen_point point = see_point(view, pixel);
    if (chief_lead(chief) == 0)
        return;

    gpu_lighting light = params.lighting.at[0];
    gpu_seen_lamp_pointer lamp = SKIP(gpu_seen_lamp, grid_lamps(light.grid, gl_WorkGroupID.z), chief_index(chief));
    gpu_lamp_shadow_pointer maps =
        SKIP(gpu_lamp_shadow, light.shadows.views.at[gl_WorkGroupID.z].lamps, lamp.at[0].shadow);
    float lost = chief_share(chief) - trace_contact(view, point, ray_to_lamp(point, lamp, maps));
    if (lost <= 0)
        return;

    vec3 toward_eye = -normalize(view_ray(view, vec2(pixel.xy) + 0.5).direction);
    vec3 lux;
    vec3 radiance =
        light_from_lamp(lamp, stack_prepare(surface_of(point), toward_eye, light.reflectance_table, LOBES_STANDARD),
                        point.position, lux);
    float exposure = params.is_exposed != 0 ? view.exposure.at[0].next : 1;

    vec4 color = texelFetch(textures[params.darkened], pixel, 0);
    color.rgb = max(color.rgb - radiance * (exposure * lost * chief_lead(chief) * maps.at[0].strength), 0);
    imageStore(images[params.darkened], pixel, color);
}
