// What a pixel's layers leave for things that are laid among them later. Each layer's plane holds the sum of it and of
// those before it. No plane is written after one that passes nothing.
#ifndef SHADING_FRONTS_GLSL
#define SHADING_FRONTS_GLSL

#include "shading/gbuffer.glsl"

struct front {
    vec3 radiance; // In cd/m².
    vec3 passed;
};

uvec2 front_pack(front sum)
{
    uvec3 steps = uvec3(clamp(sum.passed, 0, 1) * 1023 + 0.5);
    return uvec2(pack_light(sum.radiance), steps.r | steps.g << 10 | steps.b << 20);
}

front front_unpack(uvec2 words)
{
    return front(unpack_emission(words.x), vec3(uvec3(words.y, words.y >> 10, words.y >> 20) & 1023) / 1023);
}

#endif
