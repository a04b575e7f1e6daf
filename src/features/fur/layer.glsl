// One hair's part of a pixel, as a word that is larger for a nearer hair. From the top: whether it covers enough to be
// worth a layer, 23 bits of depth, 7 of cover, and 11 for each colour.
#include "shading/common.glsl"

const float LAYER_COLOR_STEPS = 2047;
const float LAYER_COVER_STEPS = 127;

// `color` is exposed.
uint64_t layer_pack(float depth, float cover, vec3 color)
{
    const float least_worthy = 0.12;
    uvec3 steps = uvec3(sqrt(color / (1 + largest(color))) * (LAYER_COLOR_STEPS - 1) + 0.5);
    uint high = uint(cover >= least_worthy) << 31 | floatBitsToUint(depth) & ~255u |
                uint(cover * LAYER_COVER_STEPS + 0.5) << 1 | steps.b >> 10;
    return packUint2x32(uvec2(steps.r | steps.g << 11 | steps.b << 22, high));
}

float layer_depth(uint64_t word)
{
    return uintBitsToFloat(uint(word >> 32) & 0x7fffff00u);
}

// Its colour and cover.
vec4 layer_unpack(uint64_t word)
{
    vec3 color = vec3(uvec3(word, word >> 11, word >> 22) & 2047) / LAYER_COLOR_STEPS;
    color *= color;
    return vec4(color / (1 - largest(color)), (uint(word >> 33) & 127) / LAYER_COVER_STEPS);
}
