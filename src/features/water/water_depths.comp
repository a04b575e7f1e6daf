#version 460
// Lays water between an eye that is in it and what that sees.
#include "gpu/prelude.glsl"

#include "features/water/water_layer.glsl"

#include "features/water/optics.glsl"

// The mean of the waves' focusing along the first metres of a ray, which draws shafts.
float shafts_along(gpu_lighting light, gpu_water_pointer water, ray way, float length_m, float depth_m, ivec2 pixel)
{
    const uint steps = 12;
    const float blur_m = 0.18, boldness = 3;
    if (light.sun_count == 0 || water.at[0].waves.caustics == 0)
        return 1;

    float stride_m = min(length_m, 1.2 / water.at[0].extinction_per_m.g) / steps;
    float offset = fract(gradient_noise(vec2(pixel)) + params.noise_turns);
    float sum = 0;
    for (uint i = 0; i < steps; i++) {
        vec3 gone = way.direction * (i + offset) * stride_m;
        sum += caustics_below(water, way.origin + gone, max(depth_m - gone.y, 0), light.suns.at[0].toward, blur_m);
    }
    return max(1 + boldness * (sum / steps - 1), 0);
}

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    water_pixel top = water_of_pixel(view, pixel);
    if (!is_lens_wet(view, pixel, top))
        return;

    gpu_lighting light = params.lighting.at[0];
    gpu_water_pointer water = water_at(pixel.z, 0);
    ray way = view_ray(view, vec2(pixel.xy) + 0.5);
    float depth = top.is_there ? top.depth : solid_depth(view, pixel);
    float length_m =
        depth > 0 ? min(distance_from_depth(view, depth) * length(way.direction), BOTTOMLESS_M) : BOTTOMLESS_M;
    way.direction = normalize(way.direction);

    // Light fades with depth and again on its way to the eye, so the sum along a ray has a closed form.
    vec3 extinction = water.at[0].extinction_per_m;
    float depth_m = max(chart_at(water, local_place(water, way.origin)).x - water.at[0].eye_m.y - way.origin.y, 0);
    float thinning = 1 - DOWNWARD_SHARE * way.direction.y;
    vec3 gathered =
        exp(-DOWNWARD_SHARE * extinction * depth_m) * (1 - exp(-thinning * extinction * length_m)) / thinning;
    vec3 glow = glow_of_water(light, water, ambience_near(view, pixel), way.direction,
                              shafts_along(light, water, way, length_m, depth_m, pixel.xy));

    vec3 color = texelFetch(textures[params.color], pixel, 0).rgb * exp(-extinction * length_m) +
                 glow * gathered * picture_exposure(view);
    imageStore(images[params.color], pixel, vec4(min(color, params.is_exposed != 0 ? LARGEST_HALF : 1e30), 1));
}
