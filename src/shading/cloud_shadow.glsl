// The clouds' shadow, which falls only from the first sun.
#ifndef SHADING_CLOUD_SHADOW_GLSL
#define SHADING_CLOUD_SHADOW_GLSL

#include "shading/common.glsl"
#include "shading/lighting_shared.h"

// A program may define this as a constant, which leaves all the rest of the air out of it.
#ifndef ONLY_HAZE
#define ONLY_HAZE false
#endif

bool has_air(gpu_lighting light)
{
    return gpu_address(light.air) != 0;
}

bool has_clouds(gpu_lighting light)
{
    return !ONLY_HAZE && has_air(light) && light.air.at[0].clouds.thickness_m > 0;
}

gpu_air_view_pointer air_of_view(gpu_lighting light, uint view_index)
{
    return SKIP(gpu_air_view, light.air.at[0].views, view_index);
}

float cloud_layer_light(gpu_cloud_layer layer, vec3 world_position)
{
    float above_m = world_position.y - layer.base_m;
    vec2 place = (world_position.xz - layer.drift_m - layer.slant * above_m) * layer.tiles_per_m;
    vec4 left =
        textureLod(sampler2DArray(textures[layer.shadows], samplers[layer.wrapping_sampler]), vec3(place, 0), 0);
    vec4 climbed = clamp(4 * above_m / layer.thickness_m - vec4(0, 1, 2, 3), 0, 1);
    return left.x + dot(climbed, vec4(left.yzw, 1) - left);
}

// The share of that sun's light that reaches a place in a view's eye space.
float cloud_light(gpu_lighting light, uint view_index, vec3 position)
{
    if (!has_clouds(light))
        return 1;
    return cloud_layer_light(light.air.at[0].clouds, air_of_view(light, view_index).at[0].eye + position);
}

#endif
