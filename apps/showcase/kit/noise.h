// Random numbers and noise that are the same on every machine.
#ifndef SHOWCASE_KIT_NOISE_H
#define SHOWCASE_KIT_NOISE_H

#include <stdint.h>

// The next number of a stream, from 0 up to 1. The generator is the linear congruential one of Numerical Recipes.
// C leaves the order of a call's arguments open, so draw at most one number in a statement.
double random_next(uint32_t *state);
float random_between(uint32_t *state, float least, float most);

// A number from 0 up to 1 that depends only on the arguments.
float noise_hash(int x, int y, uint32_t seed);

// Smooth noise from 0 to 1, which repeats when u or v grows by 1. Each octave has twice the cells of the one before,
// and half its strength.
typedef struct noise_layers {
    int cells_u, cells_v;
    int octaves;
    uint32_t seed;
} noise_layers;

float noise_at(float u, float v, noise_layers layers);

// Pebbles, plates and the like: of points that are strewn one to a cell, and repeat as noise_at does.
typedef struct noise_cell {
    float nearest, second; // Distances, in cells.
    float chance;          // The nearest one's own number, from 0 up to 1.
} noise_cell;

noise_cell noise_cell_at(float u, float v, noise_layers layers);

// Perlin's noise over an endless plane, with swells about 1 wide. It seldom leaves -1 to 1.
float noise_plane(float x, float z, uint32_t seed);

// Octaves of it from `width` down, each of half the strength, and turned against the one before.
float noise_hills(float x, float z, float width, int octaves, uint32_t seed);

#endif
