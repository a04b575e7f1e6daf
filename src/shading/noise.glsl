// Smooth noise on a lattice of whole numbers.
#ifndef SHADING_NOISE_GLSL
#define SHADING_NOISE_GLSL

#include "shading/random.glsl"

// The lattice repeats every `period`, a power of two.
uint lattice_hash(ivec3 point, uint period, uint seed)
{
    uvec3 wrapped = uvec3(point) & period - 1;
    return hash(wrapped.x * 0x8da6b343u + wrapped.y * 0xd8163841u + wrapped.z * 0xcb1ab31fu + seed * 0x9e3779b9u);
}

// Three numbers from 0 to 1.
vec3 units_from_bits(uint bits)
{
    return vec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u) / 1023;
}

// From 0 to 1.
float value_noise(vec3 place, uint period, uint seed)
{
    ivec3 cell = ivec3(floor(place));
    vec3 within = smoothstep(0, 1, place - cell);
    float sum = 0;
    [[unroll]] for (int i = 0; i < 8; i++)
    {
        ivec3 corner = ivec3(i, i >> 1, i >> 2) & 1;
        vec3 weights = mix(1 - within, within, vec3(corner));
        sum += weights.x * weights.y * weights.z * unit_from_bits(lattice_hash(cell + corner, period, seed));
    }
    return sum;
}

#endif
