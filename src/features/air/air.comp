#version 460
// Lays the air over each pixel of a lit picture, in place.
#include "gpu/prelude.glsl"

#include "features/air/air_pass_shared.h"

#define ONLY_HAZE ((variant & AIR_ONLY_HAZE) != 0)
#include "shading/far_air.glsl"
#include "shading/lighting.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(air_params);

const bool is_multisampled = (variant & AIR_MULTISAMPLED) != 0;

float visible_depth(gpu_view view, ivec3 pixel, uint number)
{
    uint plane = number * params.view_count + pixel.z;
    return uintBitsToFloat(params.pixels.at[(plane * view.size.y + pixel.y) * view.size.x + pixel.x].y);
}

float depth_of_sample(gpu_view view, ivec3 pixel, uint number)
{
    // Water takes the first sample's place in the G-buffer, and then covers them all.
    float first = texelFetch(textures[params.depth], pixel, 0).x;
    if (number == 0 || first > 1.01 * visible_depth(view, pixel, 0))
        return first;
    return visible_depth(view, pixel, number);
}

// The space in which the forward pass averages a pixel's samples.
vec3 squeeze(vec3 color, float exposure)
{
    return exposure > 0 && is_multisampled ? color / (1 + luminance(color)) : color;
}

vec3 unsqueeze(vec3 color, float exposure)
{
    return exposure > 0 && is_multisampled ? color / max(1 - luminance(color), 1 / LARGEST_HALF) : color;
}

// Takes the sky's samples back out of a pixel's mean.
vec3 surface_color(gpu_lighting light, gpu_view view, ivec3 pixel, vec3 mean, float exposure)
{
    float open = 0;
    for (uint i = 0; is_multisampled && i < params.samples; i++)
        open += float(depth_of_sample(view, pixel, i) == 0) / params.samples;
    if (open == 0 || open == 1)
        return mean;

    vec3 sky = squeeze(exposed(sky_at(light, view, vec2(pixel.xy) + 0.5), exposure), exposure);
    return unsqueeze(max(squeeze(mean, exposure) - open * sky, 0) / (1 - open), exposure);
}

void main()
{
    const float alike = 0.02; // Samples whose depths differ by less than this share have the same air.
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    // Most pixels are too near to have any haze.
    float first_depth = depth_of_sample(view, pixel, 0);
    if (ONLY_HAZE && !is_multisampled && first_depth > 0 &&
        air_ray_of_pixel(view, vec2(pixel.xy) + 0.5, distance_from_depth(view, first_depth)).length_m <= CLEAR_AIR_M)
        return;

    gpu_lighting light = params.lighting.at[0];
    float exposure = params.is_exposed != 0 ? view.exposure.at[0].next : 0;
    vec4 lit = texelFetch(textures[params.color], pixel, 0);
    vec3 surface = surface_color(light, view, pixel, lit.rgb, exposure);

    uint count = is_multisampled ? params.samples : 1;
    vec3 sum = vec3(0);
    vec3 color;
    float last_depth = -1;
    float clear = 0;
    float painted = 0;
    float passed, paint;
    for (uint i = 0; i < count; i++) {
        float depth = i == 0 ? first_depth : depth_of_sample(view, pixel, i);
        if (abs(depth - last_depth) > alike * depth) {
            air_path path =
                air_to_solid(light, view, gl_WorkGroupID.z, vec2(pixel.xy) + 0.5,
                             depth > 0 ? min(distance_from_depth(view, depth), FAR_AWAY_M / 2) : FAR_AWAY_M, paint);
            color = exposed(path.scattered, exposure) + path.passed * surface;
            passed = path.passed.g;
            last_depth = depth;
        }
        sum += squeeze(color, exposure) / count;
        clear += passed / count;
        painted += paint / count;
    }

    // Fog and clouds are metered as white things are. They take their share from what is unlit.
    bool is_white = has_clouds(light) || light.air.at[0].fog.density > 0;
    color = unsqueeze(sum, exposure);
    float own_share = saturate(clear * luminance(surface) / max(luminance(color), 1e-30));
    float metering = lit.a > 0 ? mix(is_white ? 0.5 : 1, lit.a, own_share) : lit.a * clear;
    metering = painted > 0.01 ? min(metering, 0) - painted : metering;
    imageStore(images[params.color], pixel, vec4(exposure > 0 ? min(color, LARGEST_HALF) : color, metering));
}
