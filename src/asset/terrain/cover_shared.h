// Where layers lie and plants grow. The CPU sows by these, and the GPU paints by them.
#ifndef ASSET_TERRAIN_COVER_SHARED_H
#define ASSET_TERRAIN_COVER_SHARED_H

#include "base/shared.h"

#define MOST_LAYERS 16u
#define NO_MASK 0xffffffffu
#define NO_LIMIT 1e9f

GPU_STRUCT(ground_cover)
{
    float above_m, below_m, fade_m; // From the ground's origin.
    float above_degrees, below_degrees, fade_degrees;
    float share, patch_m;
    uint seed;
    uint mask; // In the table of textures; or NO_MASK.
    uint channel;
    uint layers;
    uint is_bare;
    uint unused;
};

// A place on the ground, from its least corner.
GPU_STRUCT(ground_place)
{
    float x, y, z;
    float slope_degrees;
    float bare;
    float blur_m; // What is narrower than this is averaged.
    float ragged; // As ragged_at gives it.
};

SHARED_FUNCTION float unit_clamp(float value)
{
    float above = value > 0 ? value : 0;
    return above < 1 ? above : 1;
}

SHARED_FUNCTION uint cell_hash(uint x, uint z, uint seed)
{
    uint value = x * 0x9e3779b1u + z * 0x85ebca77u + seed * 0xc2b2ae3du;
    value = (value ^ value >> 15u) * 0x2c1b3c6du;
    value = (value ^ value >> 12u) * 0x297a2d39u;
    return value ^ value >> 15u;
}

// From 0 to 1.
SHARED_FUNCTION float cell_random(uint x, uint z, uint seed)
{
    return CAST(float, cell_hash(x, z, seed) >> 8u) / 16777216.0f;
}

// Value noise, from -1 to 1. Its lattice is turned, so that it does not line up with the terrain's.
SHARED_FUNCTION float cover_noise(float x, float z, float width_m, uint seed)
{
    float u = (0.8f * x + 0.6f * z) / width_m;
    float v = (0.8f * z - 0.6f * x) / width_m;
    int column = CAST(int, u) - (u < 0 ? 1 : 0);
    int row = CAST(int, v) - (v < 0 ? 1 : 0);
    u -= CAST(float, column);
    v -= CAST(float, row);
    u *= u * (3 - 2 * u);
    v *= v * (3 - 2 * v);

    uint left = CAST(uint, column);
    uint top = CAST(uint, row);
    float near = cell_random(left, top, seed) * (1 - u) + cell_random(left + 1u, top, seed) * u;
    float far = cell_random(left, top + 1u, seed) * (1 - u) + cell_random(left + 1u, top + 1u, seed) * u;
    return 2 * (near * (1 - v) + far * v) - 1;
}

// Octaves from `width_m` down, which fade out as the blur reaches them. It seldom leaves -1 to 1.
SHARED_FUNCTION float layered_noise(ground_place place, float width_m, uint octaves, uint seed)
{
    float sum = 0;
    float weight = 0.7f;
    for (uint octave = 0; octave < octaves && width_m > place.blur_m; octave++) {
        float shown = unit_clamp(0.5f * (width_m / (place.blur_m + 1e-9f) - 1));
        sum += weight * shown * cover_noise(place.x, place.z, width_m, seed + octave);
        weight *= 0.6f;
        width_m *= 0.29f;
    }
    return sum;
}

SHARED_FUNCTION float ragged_at(ground_place place)
{
    return layered_noise(place, 310, 5u, 0u);
}

SHARED_FUNCTION float within_limits(float value, float above, float below, float fade)
{
    return unit_clamp((value - above) / fade + 0.5f) * unit_clamp((below - value) / fade + 0.5f);
}

SHARED_FUNCTION float cover_by_limits(ground_cover cover, ground_place place)
{
    return within_limits(place.y + place.ragged * cover.fade_m, cover.above_m, cover.below_m, cover.fade_m) *
           within_limits(place.slope_degrees + 0.7f * place.ragged * cover.fade_degrees, cover.above_degrees,
                         cover.below_degrees, cover.fade_degrees) *
           (cover.is_bare != 0u ? place.bare : 1);
}

// By all of a cover's rules but its mask and its layers.
SHARED_FUNCTION float cover_by_rules(ground_cover cover, ground_place place)
{
    const float patch_edge = 0.25f;
    float weight = cover_by_limits(cover, place);
    if (weight <= 0 || cover.share >= 1)
        return weight;

    // The noise is bell-shaped, and this curve spreads it about evenly.
    float even = unit_clamp(0.5f + 0.68f * layered_noise(place, cover.patch_m, 3u, cover.seed));
    even *= even * (3 - 2 * even);
    float patches = unit_clamp((cover.share * (1 + patch_edge) - even) / patch_edge);
    float averaged = unit_clamp(2 * place.blur_m / cover.patch_m);
    return weight * (patches * (1 - averaged) + cover.share * averaged);
}

// Layers are taken from the last to the first. One with a mask takes that share of the whole, so that a splat map's
// channels are its layers' weights; any other takes its share of what is left.
SHARED_FUNCTION float layer_takes(ground_cover cover, float weight, float left)
{
    if (cover.mask == NO_MASK)
        return weight * left;
    return weight < left ? weight : left;
}

// Plants keep to where their layers show, which is where those have the larger share.
SHARED_FUNCTION float growth_on_layers(float share)
{
    return unit_clamp(2 * share - 0.7f);
}

// Plants stand one to a cell. A cell of the next level is 2 x 2 of them, and keeps the plant of this one, from 0 to 3.
SHARED_FUNCTION uint kept_quarter(uint x, uint z, uint level, uint seed)
{
    return cell_hash(x, z, seed + 7919u * level) >> 30u;
}

// The cell of level 0 whose plant stands for a cell of a level.
SHARED_FUNCTION uint2 kept_cell(uint2 cell, uint level, uint seed)
{
    for (; level > 0u; level--) {
        uint quarter = kept_quarter(cell.x, cell.y, level, seed);
        cell.x = 2u * cell.x + quarter % 2u;
        cell.y = 2u * cell.y + quarter / 2u;
    }
    return cell;
}

SHARED_FUNCTION bool is_kept_above(uint2 cell, uint level, uint seed)
{
    return kept_quarter(cell.x / 2u, cell.y / 2u, level + 1u, seed) == cell.x % 2u + cell.y % 2u * 2u;
}

#endif
