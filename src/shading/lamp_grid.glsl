// Where things lie in a gpu_lamp_grid.
#ifndef SHADING_LAMP_GRID_GLSL
#define SHADING_LAMP_GRID_GLSL

#include "shading/lighting_shared.h"

gpu_seen_lamp_pointer grid_lamps(gpu_lamp_grid grid, uint view_index)
{
    return SKIP(gpu_seen_lamp, grid.lamps, view_index * grid.mask_words * 32);
}

uint_pointer grid_tile(gpu_lamp_grid grid, uint view_index, uvec2 tile)
{
    uint index = (view_index * grid.tile_count.y + tile.y) * grid.tile_count.x + tile.x;
    return SKIP(uint, grid.tiles, index * (grid.summary_words + grid.mask_words));
}

uint_pointer grid_strip(gpu_lamp_grid grid, uint view_index, uint strip)
{
    return SKIP(uint, grid.strips,
                (view_index * (LAMP_SLICES + grid.tile_count.x + grid.tile_count.y) + strip) * grid.mask_words);
}

uint grid_slice(gpu_lamp_grid grid, uint view_index, float distance_m)
{
    vec2 slicing = grid.slicing.at[view_index].xy;
    return uint(clamp(log2(max(distance_m, 1e-20)) * slicing.x + slicing.y, 0, LAMP_SLICES - 1));
}

#endif
