#version 460
// Makes some rows of the clouds' shadow map, or of the dome that reflections and ambient light take them from.
#include "gpu/prelude.glsl"

#include "features/clouds/cloud_march.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(cloud_map_params);

vec4 shadow_texel(gpu_clouds clouds, vec2 uv)
{
    const float forward_share = 0.7; // Of the light that is scattered, what goes on almost as it came.
    vec3 toward = vec3(clouds.layer.slant.x, 1, clouds.layer.slant.y);
    uint steps = uint(clamp(2 * length(toward), 3, 8));
    float step_m = clouds.layer.thickness_m / (4 * steps);
    vec4 depths = vec4(0);
    for (uint i = 0; i < 4 * steps; i++) {
        vec3 place = vec3(uv.x, 0, uv.y) / clouds.layer.tiles_per_m + toward * ((i + 0.5) * step_m);
        depths +=
            cloud_extinction(clouds, place, cloud_depth(clouds, place, 1)) * step(vec4(0, 1, 2, 3), vec4(i / steps));
    }
    return exp(-depths * step_m * length(toward) * (1 - forward_share));
}

// Haze is left to the sky that shows through.
vec4 dome_texel(gpu_clouds clouds, uvec2 texel)
{
    vec3 direction = sky_dome_direction((texel + 0.5) / CLOUD_DOME_SIZE);
    cloud_texel found = march_clouds(clouds, cloud_ray(cloud_place(clouds.layer, params.eye), direction, FAR_AWAY_M,
                                                       FAR_AWAY_M, 0.6, vec2(gradient_noise(texel), 0.5)));
    float length_m = 1000 * found.spans.x / max(found.light.a, 1e-6);
    float clear = haze_passed(clouds.aerosols, params.eye.y, direction.y, length_m).g;
    return found.light * mix(clear, 1, square(clouds.layer.cover));
}

void main()
{
    uvec2 texel = gl_GlobalInvocationID.xy + uvec2(0, params.first_row);
    gpu_clouds clouds = params.clouds.at[0];
    vec4 value =
        variant == CLOUD_MAP_SHADOWS ? shadow_texel(clouds, (texel + 0.5) / CLOUD_MAP_SIZE) : dome_texel(clouds, texel);
    imageStore(images[params.result], ivec3(texel, 0), value);
}
