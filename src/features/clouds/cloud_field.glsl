// The shape of the clouds: a dome over each bright patch of the weather map, heaped with billows and eaten by finer
// ones. After Schneider 2015, "The Real-time Volumetric Cloudscapes of Horizon: Zero Dawn".
//
// Places are in the clouds' own frame, which the wind moves, with y from their base.
#include "features/clouds/clouds_shared.h"
#include "shading/common.glsl"

const float BILLOW_DEPTH = 0.8;
const float EROSION_DEPTH = 0.3;

vec3 cloud_place(gpu_cloud_layer layer, vec3 world_position)
{
    vec2 tile = fract((world_position.xz - layer.drift_m) * layer.tiles_per_m) / layer.tiles_per_m;
    return vec3(tile.x, world_position.y - layer.base_m, tile.y);
}

vec2 cloud_noise(gpu_clouds clouds, vec3 repeats)
{
    float layer = fract(repeats.y) * CLOUD_NOISE_SIZE;
    vec4 pair = textureLod(sampler2DArray(textures[clouds.noise], samplers[clouds.layer.wrapping_sampler]),
                           vec3(repeats.xz, floor(layer)), 0);
    return mix(pair.xy, pair.zw, fract(layer)) - 0.5;
}

// How deep in a cloud a place is, in about its thickness; negative outside. `scales` is how many of the three noises
// count.
float cloud_depth(gpu_clouds clouds, vec3 place, uint scales)
{
    vec2 weather = textureLod(sampler2DArray(textures[clouds.weather], samplers[clouds.layer.wrapping_sampler]),
                              vec3(place.xz * clouds.layer.tiles_per_m, 0), 0)
                       .rg;
    float type = saturate(2 * weather.g * clouds.type);
    float strength = (weather.r - clouds.threshold) / (1.15 - clouds.threshold);
    float height = place.y / clouds.layer.thickness_m;
    float billow = BILLOW_DEPTH * mix(0.3, 1, saturate(2 * type));

    // The base is flat, since vapour condenses at one height. Higher up there is room for ever less of the patch.
    float risen = height / mix(0.15, 0.85, type);
    float depth = 0.8 * (strength - risen * mix(0.35, 1, risen)) + 0.04;
    if (scales > 0 && depth > -0.4 * billow)
        depth += billow * mix(0.55, 1, saturate(4 * height)) * cloud_noise(clouds, place * clouds.noise_per_m.x).x;
    depth = min(depth, min(2.5 * height + 0.03 * depth, 1 - height));

    // Tops swell in lobes, and undersides fray along the creases between them.
    float swelling = clamp(12 * height - 1.5, -1, 1);
    vec3 fine = place * clouds.noise_per_m.y - vec3(0, clouds.boil, 0);
    if (scales > 1 && abs(depth) < 0.4 * EROSION_DEPTH) {
        vec2 noise = cloud_noise(clouds, fine);
        depth += EROSION_DEPTH * (noise.y * swelling + noise.x * 0.5 * (abs(swelling) - 1) - 0.08);
        if (scales > 2 && abs(depth) < 0.15 * EROSION_DEPTH)
            depth -= 0.4 * EROSION_DEPTH * cloud_noise(clouds, 3 * fine.zxy + 0.4 * noise.x).y;
    }
    return depth;
}

// Per metre. Tops are crisp, and undersides ragged and thin.
float cloud_extinction(gpu_clouds clouds, vec3 place, float depth)
{
    float crispness = saturate(5 * place.y / clouds.layer.thickness_m);
    return clouds.extinction_per_m * saturate(depth * mix(4, 20, crispness));
}
