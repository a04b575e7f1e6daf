#version 460
// Blurs the sky into one mip of a cube: by a GGX lobe for reflections, or by the cosine for matt surfaces. Each sample
// reads a mip as wide as its share of the lobe: Křivánek and Colbert 2008, "Real-time Shading with Filtered Importance
// Sampling".
#include "gpu/prelude.glsl"

#include "features/sky/sky_shared.h"
#include "shading/brdf.glsl"
#include "shading/sky.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(sky_filter_params);

// Vulkan's faces: +x, -x, +y, -y, +z, -z.
vec3 cube_direction(uint face, vec2 place)
{
    float side = face % 2 == 0 ? 1 : -1;
    return normalize(face < 2   ? vec3(side, -place.y, -side * place.x)
                     : face < 4 ? vec3(place.x, side, side * place.y)
                                : vec3(side * place.x, -place.y, side));
}

// A direction about +z, and its density.
vec4 lobe_sample(vec2 random)
{
    if (params.roughness < 0) {
        float height = sqrt(1 - random.x);
        return vec4(sqrt(random.x) * vec2(cos(2 * PI * random.y), sin(2 * PI * random.y)), height, height / PI);
    }

    float alpha = ggx_alpha(params.roughness);
    vec3 halfway = ggx_sample(random, alpha);
    return vec4(reflect(vec3(0, 0, -1), halfway), ggx_distribution(vec3(0, 0, 1), halfway, alpha) / 4);
}

void main()
{
    uvec3 texel = gl_GlobalInvocationID;
    if (any(greaterThanEqual(texel.xy, uvec2(params.size))))
        return;

    mat3 frame = frame_around(cube_direction(texel.z, (vec2(texel.xy) + 0.5) / params.size * 2 - 1));
    uint count = params.roughness == 0 ? 1 : clamp(4096 / params.size, 32, 512);
    vec4 sum = vec4(0);
    for (uint i = 0; i < count; i++) {
        vec4 way = params.roughness == 0 ? vec4(0, 0, 1, 1e9) : lobe_sample(hammersley(i, count));
        float blur_radians = max(inversesqrt(count * way.w), PI / 2 / params.size);
        float weight = params.roughness < 0 ? 1 : saturate(way.z);
        sum += vec4(sky_backdrop_texel(params.sky, frame * way.xyz, blur_radians), 1) * weight;
    }
    imageStore(images[params.result], ivec3(texel), sum / sum.a);
}
