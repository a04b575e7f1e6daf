#include "showcase/kit/noise.h"

#include <math.h>

double random_next(uint32_t *state)
{
    *state = *state * 1664525U + 1013904223U;
    return *state * 0x1p-32;
}

float random_between(uint32_t *state, float least, float most)
{
    return least + (most - least) * (float)random_next(state);
}

float noise_hash(int x, int y, uint32_t seed)
{
    // The multipliers are xxHash's 32-bit primes.
    uint32_t bits = (uint32_t)x * 0x9E3779B1U + (uint32_t)y * 0x27D4EB2FU + seed * 0x165667B1U;
    bits = (bits ^ bits >> 15) * 0x85EBCA77U;
    bits = (bits ^ bits >> 13) * 0xC2B2AE3DU;
    return (float)(bits >> 8) * 0x1p-24f;
}

static float ease(float share)
{
    return share * share * (3 - 2 * share);
}

// `u` and `v` are from 0 to 1.
static float one_octave(float u, float v, noise_layers layers)
{
    float x = u * (float)layers.cells_u;
    float y = v * (float)layers.cells_v;
    int left = (int)x;
    int top = (int)y;
    float across = ease(x - (float)left);
    float down = ease(y - (float)top);
    int right = left + 1 < layers.cells_u ? left + 1 : 0;
    int bottom = top + 1 < layers.cells_v ? top + 1 : 0;

    float upper = noise_hash(left, top, layers.seed) * (1 - across) + noise_hash(right, top, layers.seed) * across;
    float lower =
        noise_hash(left, bottom, layers.seed) * (1 - across) + noise_hash(right, bottom, layers.seed) * across;
    return upper + (lower - upper) * down;
}

static float wrap(float value)
{
    float within = value - floorf(value);
    return within < 0.999999f ? within : 0;
}

float noise_at(float u, float v, noise_layers layers)
{
    u = wrap(u);
    v = wrap(v);

    float sum = 0;
    float total_strength = 0;
    float strength = 1;
    for (int octave = 0; octave < layers.octaves; octave++) {
        sum += strength * one_octave(u, v, layers);
        total_strength += strength;
        strength /= 2;
        layers.cells_u *= 2;
        layers.cells_v *= 2;
        layers.seed += 101;
    }
    return sum / total_strength;
}
