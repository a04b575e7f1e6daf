#version 460
// Blurs the sky into some faces of its cubes: by a GGX lobe for reflections, or by the cosine for matt surfaces. Each
// sample reads a mip as wide as its share of the lobe: Křivánek and Colbert 2008, "Real-time Shading with Filtered
// Importance Sampling".
#include "gpu/prelude.glsl"

#include "features/sky/sky_shared.h"
#include "shading/brdf.glsl"
#include "shading/sky.glsl"
#include "shading/sky_layers.glsl"

layout(local_size_x = 32, local_size_y = 2) in;
PARAMETERS(sky_filter_params);

shared vec4 sums[gl_WorkGroupSize.x * gl_WorkGroupSize.y];

// Vulkan's faces: +x, -x, +y, -y, +z, -z.
vec3 cube_direction(uint face, vec2 place)
{
    float side = face % 2 == 0 ? 1 : -1;
    return normalize(face < 2   ? vec3(side, -place.y, -side * place.x)
                     : face < 4 ? vec3(place.x, side, side * place.y)
                                : vec3(side * place.x, -place.y, side));
}

// A direction about +z, and its density.
vec4 lobe_sample(vec2 random, float roughness)
{
    if (roughness < 0) {
        float height = sqrt(1 - random.x);
        return vec4(sqrt(random.x) * vec2(cos(2 * PI * random.y), sin(2 * PI * random.y)), height, height / PI);
    }

    float alpha = ggx_alpha(roughness);
    vec3 halfway = ggx_sample(random, alpha);
    return vec4(reflect(vec3(0, 0, -1), halfway), ggx_distribution(vec3(0, 0, 1), halfway, alpha) / 4);
}

vec3 veiled_sky(vec3 direction, float blur_radians)
{
    vec3 radiance = sky_backdrop_texel(params.sky, direction, blur_radians);
    radiance = with_sky_layers(params.layers, radiance, params.layers.white, direction, blur_radians);
    if (params.dome == NO_IMAGE)
        return radiance;

    const float shaded_ground = 0.3;
    vec2 place = sky_dome_place(vec3(direction.x, max(direction.y, 0), direction.z));
    float texel = 1.0 / textureSize(textures[params.dome], 0).x;
    uint taps = blur_radians < 0.01 ? 4 : 1; // A mirror would show the dome's texels.
    vec4 clouds = vec4(0);
    for (uint i = 0; i < taps; i++)
        clouds +=
            sample_clamped(params.dome, place + (taps > 1 ? vec2(i % 2, i / 2) - 0.5 : vec2(0)) * texel, 0) / taps;
    return mix(radiance * (1 - clouds.a) + clouds.rgb, radiance * mix(1, shaded_ground, params.cover),
               saturate(-10 * direction.y));
}

// One of `sharers` parts of a texel's weighted sum. `roughness` is negative for a matt surface.
vec4 sum_samples(uvec3 texel, uint size, float roughness, uint part, uint sharers)
{
    mat3 frame = frame_around(cube_direction(texel.z, (vec2(texel.xy) + 0.5) / size * 2 - 1));
    uint count = roughness == 0 ? 1 : params.dome != NO_IMAGE && size > 64 ? 8 : clamp(4096 / size, 32, 256);
    vec4 sum = vec4(0);
    for (uint i = part; i < count; i += sharers) {
        vec4 way = roughness == 0 ? vec4(0, 0, 1, 1e9) : lobe_sample(hammersley(i, count), roughness);
        float blur_radians = max(inversesqrt(count * way.w), PI / 2 / size);
        float weight = roughness < 0 ? 1 : saturate(way.z);
        sum += vec4(veiled_sky(frame * way.xyz, blur_radians), 1) * weight;
    }
    return sum;
}

// The mips lie one under another, with the matt cube last. A small one has many samples in a texel, and shares them
// among the threads that its rows leave spare.
void main()
{
    uvec3 texel = gl_GlobalInvocationID + uvec3(0, 0, params.first_face);
    uint mip = 0;
    for (; mip < SKY_REFLECTION_MIPS && texel.y >= params.size >> mip; mip++)
        texel.y -= params.size >> mip;

    bool is_matt = mip == SKY_REFLECTION_MIPS;
    uint size = is_matt ? SKY_AMBIENT_SIZE : params.size >> mip;
    uint sharers = min(params.size / size, gl_WorkGroupSize.x);
    uint part = texel.x % sharers;
    texel.x /= sharers;
    bool is_inside = all(lessThan(texel.xy, uvec2(size)));
    float roughness = is_matt ? -1 : float(mip) / (SKY_REFLECTION_MIPS - 1);
    sums[gl_LocalInvocationIndex] = is_inside ? sum_samples(texel, size, roughness, part, sharers) : vec4(0);
    barrier();
    if (!is_inside || part > 0)
        return;

    vec4 sum = vec4(0);
    for (uint i = 0; i < sharers; i++)
        sum += sums[gl_LocalInvocationIndex + i];
    imageStore(images[nonuniformEXT(is_matt ? params.ambient : params.reflections + mip)], ivec3(texel), sum / sum.a);
}
