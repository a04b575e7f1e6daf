#version 460
// Lays water over an unfiltered AOV.
#include "gpu/prelude.glsl"

#include "features/water/water_layer.glsl"

#include "features/water/waves.glsl"

vec3 value_of(gpu_view view, ivec3 pixel, water_pixel top)
{
    wavy_point point = wavy_point_at(view, top, -normalize(view_ray(view, vec2(pixel.xy) + 0.5).direction));
    switch (variant) {
    case WATER_SHOWS_DEPTH:
        return vec3(top.distance_m);
    case WATER_SHOWS_NORMAL:
        return point.normal;
    case WATER_SHOWS_ALBEDO:
        return top.water.at[0].color;
    case WATER_SHOWS_VELOCITY:
        return vec3(water_velocity_px(view, top, point), 0);
    default:
        return vec3(variant == WATER_SHOWS_OBJECT ? top.water.at[0].number : 0);
    }
}

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    water_pixel top = water_of_pixel(view, pixel);
    if (top.is_there)
        imageStore(images[params.color], pixel, vec4(value_of(view, pixel, top), 0));
}
