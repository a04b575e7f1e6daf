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

static uint32_t hash_bits(int x, int y, uint32_t seed)
{
    // The multipliers are xxHash's 32-bit primes.
    uint32_t bits = (uint32_t)x * 0x9E3779B1U + (uint32_t)y * 0x27D4EB2FU + seed * 0x165667B1U;
    bits = (bits ^ bits >> 15) * 0x85EBCA77U;
    return (bits ^ bits >> 13) * 0xC2B2AE3DU;
}

float noise_hash(int x, int y, uint32_t seed)
{
    return (float)(hash_bits(x, y, seed) >> 8) * 0x1p-24f;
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

noise_cell noise_cell_at(float u, float v, noise_layers layers)
{
    float x = wrap(u) * (float)layers.cells_u;
    float y = wrap(v) * (float)layers.cells_v;
    noise_cell found = {9, 9, 0};
    for (int i = 0; i < 9; i++) {
        int column = (int)x + i % 3 - 1;
        int row = (int)y + i / 3 - 1;
        uint32_t bits =
            hash_bits((column + layers.cells_u) % layers.cells_u, (row + layers.cells_v) % layers.cells_v, layers.seed);
        float across = (float)column + (float)(bits >> 22) / 1024 - x;
        float down = (float)row + (float)(bits >> 12 & 1023) / 1024 - y;
        float distance = sqrtf(across * across + down * down);
        if (distance < found.nearest)
            found = (noise_cell){distance, found.nearest, (float)(bits >> 2 & 1023) / 1024};
        else if (distance < found.second)
            found.second = distance;
    }
    return found;
}

static float corner_slope(int column, int row, uint32_t seed, float across, float down)
{
    uint32_t bits = hash_bits(column, row, seed);
    return ((float)(bits >> 20) / 1024 - 2) * across + ((float)(bits >> 8 & 4095) / 1024 - 2) * down;
}

float noise_plane(float x, float z, uint32_t seed)
{
    int column = (int)x - (x < 0);
    int row = (int)z - (z < 0);
    float u = x - (float)column;
    float v = z - (float)row;
    float across = ease(u);
    float near =
        corner_slope(column, row, seed, u, v) * (1 - across) + corner_slope(column + 1, row, seed, u - 1, v) * across;
    float far = corner_slope(column, row + 1, seed, u, v - 1) * (1 - across) +
                corner_slope(column + 1, row + 1, seed, u - 1, v - 1) * across;
    return near + (far - near) * ease(v);
}

float noise_hills(float x, float z, float width, int octaves, uint32_t seed)
{
    float sum = 0;
    float strength = 1;
    x /= width;
    z /= width;
    for (int octave = 0; octave < octaves; octave++) {
        sum += strength * noise_plane(x, z, seed + 101 * (uint32_t)octave);
        float turned = 1.7f * x + 1.2f * z;
        z = 1.7f * z - 1.2f * x;
        x = turned;
        strength /= 2;
    }
    return sum;
}
