// The one lobe of a pixel that reflections of the scene are traced for. Shading lights it with a stand-in, and leaves
// it in two images, so that exactly that light can be taken away again.
//
//     lobes.x     normal 12 + 12, roughness 8
//     lobes.y     weight, as an emission; 0 if the pixel has no such lobe
//     stand_ins   as indirect.glsl has a diffuse light
#ifndef SHADING_GLOSS_GLSL
#define SHADING_GLOSS_GLSL

#include "shading/gbuffer.glsl"
#include "shading/indirect.glsl"
#include "shading/lighting_shared.h"

struct gloss {
    vec3 normal;
    float roughness;
    vec3 weight;   // The share of what it sees that reaches the eye.
    vec3 stand_in; // What it has given the pixel, in cd/m².
};

void gloss_clear(gpu_gloss target, ivec3 pixel)
{
    if (target.roughest > 0)
        imageStore(uint_images[target.lobes], pixel, uvec4(0));
}

// Toward the roughest, more and more of the stand-in is kept.
float gloss_share(float roughness, float roughest)
{
    return roughness < roughest ? saturate(4 - 4 * roughness / roughest) : 0;
}

void gloss_store(gpu_gloss target, ivec3 pixel, gloss lobe)
{
    const float least_weight = 0.002;
    float share = gloss_share(lobe.roughness, target.roughest);
    if (largest(lobe.weight) * share < least_weight)
        return;

    uvec2 words = uvec2(pack_normal_and_roughness(lobe.normal, lobe.roughness), pack_emission(lobe.weight * share));
    imageStore(uint_images[target.lobes], pixel, words.xyxy);
    imageStore(uint_images[target.stand_ins], pixel, ambience_pack(lobe.stand_in * share, 0).xyxy);
}

// Without its stand-in.
gloss gloss_unpack(uvec2 words)
{
    return gloss(unpack_normal(words.x), unpack_roughness(words.x), unpack_emission(words.y), vec3(0));
}

#endif
