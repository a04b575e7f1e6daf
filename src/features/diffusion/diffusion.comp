#version 460
// Swaps the light that entered each pixel of skin for the mean of what entered round it. Weights are shared out among
// the taps that are skin, so an outline loses nothing.
#include "gpu/prelude.glsl"

#include "features/diffusion/diffusion_shared.h"
#include "shading/gbuffer.glsl"
#include "shading/random.glsl"
#include "shading/view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(diffusion_params);

// The light that comes out on a ring of this radius, but for a constant.
vec3 profile(float radius_m, vec3 scatter_m)
{
    vec3 far = exp(-radius_m / (3 * scatter_m));
    return (far * far * far + far) / scatter_m;
}

// The radius, over the profile's width, beyond which this share of the light comes out. It is the root of a cubic.
float radius_leaving(float share)
{
    float root = pow(2 * share + sqrt(1 + 4 * square(share)), 1.0 / 3);
    return -3 * log(root - 1 / root);
}

void main()
{
    const float golden_turns = 0.381966;
    const float least_width_px = 0.1;
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    skin_pixel_pointer plane = SKIP(skin_pixel, params.skin, uint64_t(pixel.z) * view.size.x * view.size.y);
    skin_pixel own = plane.at[pixel.y * view.size.x + pixel.x];
    if (own.distance_m == 0)
        return;

    vec3 scatter_m = max(unpack_emission(own.scatter_m), 1e-7);
    float widest_m = largest(scatter_m);
    float px_per_m = view.focal_px / view_spread(view, own.distance_m);
    if (widest_m * px_per_m < least_width_px)
        return;

    // Taps are spread as the widest colour's light is.
    vec3 entered = unpack_emission(own.light);
    vec3 weights = vec3(1e-4);
    vec3 sum = entered * weights;
    vec2 dither = fract(pixel_dither(pixel.xy, 0) + r2_point(params.sample_number));
    for (uint tap = 0; tap < params.tap_count; tap++) {
        float radius_m = widest_m * radius_leaving((tap + 0.1 + 0.8 * dither.x) / params.tap_count);
        float angle = 2 * PI * fract(tap * golden_turns + dither.y);
        uvec2 place = uvec2(pixel.xy + ivec2(round(radius_m * px_per_m * vec2(cos(angle), sin(angle)))));
        if (any(greaterThanEqual(place, view.size)))
            continue;

        skin_pixel other = plane.at[place.y * view.size.x + place.x];
        float apart_m = length(vec2(radius_m, other.distance_m - own.distance_m));
        vec3 weight = profile(apart_m, scatter_m) * (radius_m / (apart_m * profile(radius_m, vec3(widest_m)).x));
        weight = other.distance_m > 0 ? weight : vec3(0);
        sum += unpack_emission(other.light) * weight;
        weights += weight;
    }

    vec4 color = texelFetch(textures[params.lit], pixel, 0);
    imageStore(images[params.color], pixel,
               vec4(max(color.rgb + unpack_emission(own.color) * (sum / weights - entered), 0), color.a));
}
