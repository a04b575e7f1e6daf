// Baked light, as it is stored and as shaders read it. All of this is part of the file format: docs/baking.md.
//
// A region is a cube of the world. Its surfaces are unwrapped onto sheets, each a grid of columns, and a column has a
// texel for each surface that passes through it, in order of height: a layered depth cube, as in Lischinski and
// Rappoport, "Image-Based Rendering for Non-Diffuse Synthetic Scenes" (1998). So a point's texels follow from its place
// and its normal, whatever triangle it is drawn with.
//
// Places are in the set's texels, from the region's least corner. A sheet's own coordinates are a column's two and a
// height, in its own steps, and its texels lie at the whole numbers.
#ifndef ASSET_BAKE_TEXEL_SHARED_H
#define ASSET_BAKE_TEXEL_SHARED_H

#include "base/shared.h"

#define REGION_TEXELS 128
#define BAKE_LEVELS 3u // Each has half the step of the last.

// Side 2a faces along axis a, and side 2a + 1 against it. Its columns' axes are the next two in turn.
#define BAKE_SIDES 6u
#define SHEET_OF_SIDE(level, side) ((level)*BAKE_SIDES + (side))

// A probe is six texels of one height, which face the six sides. Its columns run along z.
#define SHEET_OF_PROBES(is_coarse) (BAKE_LEVELS * BAKE_SIDES + (is_coarse))
#define PROBE_STEP(is_coarse) (4 << 2 * (is_coarse))

// A part with UVs of its own has a sheet for each face. Heights are along a slant, and only tell its charts apart.
#define SHEET_OF_UVS(part, is_back) (32u + 2u * (part) + (is_back))
#define UV_COLUMN(uv, scale) ((uv) * (scale) + 0.3183f)
#define UV_HEIGHT(place) (0.48f * (place).x + 0.64f * (place).y + 0.6f * (place).z)

// Columns are found by tiles, and are numbered so that none is negative.
#define TILE_COLUMNS 4u
#define COLUMNS_IN_A_TILE (TILE_COLUMNS * TILE_COLUMNS)
#define COLUMN_BIAS 64

// A fence is a plane in the sheet's coordinates, from the texel, past which a wall hides it. In its 21 bits, the first
// 14 are its normal, as an octahedral direction from 0 to 126; and the rest are how much nearer than FENCE_REACH it is.
#define FENCES 3u
#define FENCE_BITS 21u
#define FENCE_REACH 2.0f
#define FENCE_STEPS 32.0f

#define TEXEL_LEAN 2.5f

GPU_STRUCT(baked_texel)
{
    uint2 fences;
    float height;
    uint light;        // The radiance of a white matt surface: three mantissas, and their exponent plus 128.
    uint lean_and_sun; // How the light changes with the normal, over TEXEL_LEAN; and the first sun's share. In snorm8.
    uint bend_and_sky; // The mean way to the sky, and the share of the sky that is open. In snorm8.
};
GPU_READ_ONLY_POINTER_TYPE(baked_texel, 8);

// The rest is not stored. Tiles are put in a hash table, with linear probing.
#define MOST_TILE_PROBES 128u

GPU_STRUCT(tile_slot)
{
    uint sheet;
    uint place;        // 16 bits for each axis.
    uint first_column; // Plus one; or 0 in an empty slot.
    uint unused;
};
GPU_READ_ONLY_POINTER_TYPE(tile_slot, 16);

SHARED_FUNCTION uint bake_hash(uint first, uint second)
{
    uint mixed = first * 0x9e3779b1u + second;
    mixed = (mixed ^ mixed >> 15u) * 0x85ebca6bu;
    mixed = (mixed ^ mixed >> 13u) * 0xc2b2ae35u;
    return mixed ^ mixed >> 16u;
}

#endif
