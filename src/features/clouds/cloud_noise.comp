#version 460
// Makes the billows that clouds are carved with, and the weather map.
#include "gpu/prelude.glsl"

#include "features/clouds/clouds_shared.h"
#include "shading/noise.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(cloud_noise_params);

// Round heaps with creases between them: 1 less the squared distance to the nearest of scattered points (Worley 1996).
float heaps(vec3 place, uint cells, uint seed, int depth)
{
    place *= cells;
    float nearest = 1;
    for (int i = 0; i < 9 * depth; i++) {
        ivec3 cell = ivec3(floor(place)) + ivec3(i % 3 - 1, i / 3 % 3 - 1, i / 9 - depth / 2);
        vec3 apart = cell + units_from_bits(lattice_hash(cell, cells, seed)) - place;
        nearest = min(nearest, dot(apart, apart));
    }
    return 1 - nearest;
}

vec2 billows(vec3 place)
{
    vec3 octaves;
    for (uint i = 0; i < 3; i++)
        octaves[i] = heaps(place, 4 << i, i, 3) - 0.7;
    return 0.5 + vec2(dot(octaves, vec3(0.66, 0.36, 0.19)), dot(octaves, vec3(0.5, 0.42, 0.3)));
}

// Red is spread about evenly from 0 to 1, so that a threshold leaves a known share.
vec2 weather(vec2 uv)
{
    uint seed = 16 * params.seed;
    vec3 place = vec3(uv, 0);
    vec2 warp = vec2(value_noise(place * 32, 32, seed + 1), value_noise(place * 32, 32, seed + 2)) - 0.5;
    place.xy += warp / 48;

    float fronts = value_noise(place * 4, 4, seed + 3) + value_noise(place * 8, 8, seed + 4) - 1;
    float cells = 1.1 * heaps(vec3(place.xy, 0.5 / 16), 16, seed + 5, 1) +
                  0.7 * heaps(vec3(place.xy, 0.5 / 32), 32, seed + 6, 1) +
                  0.25 * heaps(vec3(place.xy, 0.5 / 64), 64, seed + 7, 1) - 1.42;
    return vec2(0.5 + 0.5 * tanh(2.2 * (cells + 0.25 * fronts)), 0.25 + 0.5 * value_noise(place * 16, 16, seed + 8));
}

// The mean over a texel of the user's picture, which may be much finer and has no mips.
vec2 pictured_weather(vec2 uv)
{
    uvec2 taps = (textureSize(plain_textures[params.source], 0) + CLOUD_MAP_SIZE - 1) / CLOUD_MAP_SIZE;
    vec2 sum = vec2(0);
    for (uint i = 0; i < taps.x * taps.y; i++) {
        vec2 offset = ((vec2(i % taps.x, i / taps.x) + 0.5) / taps - 0.5) / CLOUD_MAP_SIZE;
        sum += textureLod(sampler2D(plain_textures[params.source], samplers[SAMPLER_CLAMP]), uv + offset, 0).rg;
    }
    return sum / (taps.x * taps.y);
}

void main()
{
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (variant != CLOUD_MAKE_NOISE) {
        vec2 uv = (texel + 0.5) / CLOUD_MAP_SIZE;
        vec2 value = variant == CLOUD_MAKE_WEATHER ? weather(uv) : pictured_weather(fract(uv + 0.5));
        imageStore(images[params.result], ivec3(texel, 0), value.xyxy);
        return;
    }

    vec2 last;
    for (uint layer = 0; layer <= CLOUD_NOISE_SIZE; layer++) {
        vec2 own = billows((vec3(texel, layer % CLOUD_NOISE_SIZE) + 0.5) / CLOUD_NOISE_SIZE);
        if (layer > 0)
            imageStore(images[params.result], ivec3(texel, layer - 1), vec4(last, own));
        last = own;
    }
}
