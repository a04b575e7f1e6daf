// Keys that sort things by size, and then along a Morton curve.
#pragma once

#include "base/maths.h"

enum {
    MORTON_AXIS_BITS = 19,
    MORTON_SIZE_BITS = 6,
    MORTON_KEY_BITS = 3 * MORTON_AXIS_BITS + MORTON_SIZE_BITS,
};

// Puts two zeros after each bit.
static inline uint64_t morton_spread(uint64_t bits)
{
    bits &= (1U << MORTON_AXIS_BITS) - 1;
    bits = (bits | bits << 32U) & 0x1F00000000FFFFU;
    bits = (bits | bits << 16U) & 0x1F0000FF0000FFU;
    bits = (bits | bits << 8U) & 0x100F00F00F00F00FU;
    bits = (bits | bits << 4U) & 0x10C30C30C30C30C3U;
    return (bits | bits << 2U) & 0x1249249249249249U;
}

// Large is kept from small, so that a run of keys has a tight box. Places are then counted in the sphere's own size,
// and wrap round, so that any scale of world is sorted.
static inline uint64_t morton_key(const double centre[3], float radius)
{
    const int octaves_in_a_size = 3;
    const int middle_size = 1 << (MORTON_SIZE_BITS - 1);
    int octave = ilogbf(CLAMP(radius, 1e-6f, 1e12f));
    int size = (octave + octaves_in_a_size * middle_size) / octaves_in_a_size;
    double steps_per_m = ldexp(1, -octaves_in_a_size * (size - middle_size));

    uint64_t key = (uint64_t)size << (3U * MORTON_AXIS_BITS);
    for (uint32_t axis = 0; axis < 3; axis++) {
        double steps = centre[axis] * steps_per_m;
        key |= morton_spread(fabs(steps) < 1e18 ? (uint64_t)(int64_t)floor(steps) : 0) << axis;
    }
    return key;
}
