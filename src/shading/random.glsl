// Random numbers and directions.
#ifndef SHADING_RANDOM_GLSL
#define SHADING_RANDOM_GLSL

#include "shading/common.glsl"

float unit_from_bits(uint bits)
{
    return (bits >> 8) / 16777216.0;
}

float next_random(inout uint seed)
{
    seed = hash(seed + 0x9e3779b9u);
    return unit_from_bits(seed);
}

// Roberts's R2 sequence, kept in integers so that it does not run out of digits.
vec2 r2_point(uint index)
{
    return vec2(unit_from_bits(index * 0xc13fa9a9u), unit_from_bits(index * 0x91e10da6u));
}

// Burley, "Practical Hash-based Owen Scrambling" (2020), with the constants of its Laine-Karras permutation.
uint owen_scramble(uint value, uint seed)
{
    value = bitfieldReverse(value) + seed;
    value ^= value * 0x6c50b47cu;
    value ^= value * 0xb82f1e52u;
    value ^= value * 0xc7afe638u;
    value ^= value * 0x8d22f6e6u;
    return bitfieldReverse(value);
}

// A point of Sobol's first two dimensions, shuffled and scrambled by the seed.
vec2 sobol_point(uint index, uint seed)
{
    index = owen_scramble(index, seed);

    // The second dimension's matrix is Pascal's triangle, which five steps apply.
    uint second = index ^ (index >> 1 & 0x55555555u);
    second ^= second >> 2 & 0x33333333u;
    second ^= second >> 4 & 0x0f0f0f0fu;
    second ^= second >> 8 & 0x00ff00ffu;
    second ^= second >> 16;
    return vec2(unit_from_bits(owen_scramble(bitfieldReverse(index), hash(seed + 1))),
                unit_from_bits(owen_scramble(bitfieldReverse(second), hash(seed + 2))));
}

// Any aligned square of pixels gets evenly spread points, in no pattern: Ahmed and Wonka, "Screen-Space Blue-Noise
// Diffusion of Monte Carlo Sampling Error via Hierarchical Ordering of Pixels" (2020). Add r2_point of the frame, and
// each pixel's are even too.
vec2 pixel_dither(uvec2 pixel, uint seed)
{
    uvec2 spread = (pixel | pixel << 8) & 0x00ff00ffu;
    spread = (spread | spread << 4) & 0x0f0f0f0fu;
    spread = (spread | spread << 2) & 0x33333333u;
    spread = (spread | spread << 1) & 0x55555555u;
    return sobol_point(spread.x | spread.y << 1, hash(seed + 1));
}

// With a density of the cosine over pi.
vec3 cosine_direction(vec3 normal, vec2 random)
{
    float angle = 2 * PI * random.y;
    return frame_around(normal) * vec3(sqrt(random.x) * vec2(cos(angle), sin(angle)), sqrt(1 - random.x));
}

#endif
