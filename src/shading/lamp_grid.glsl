// Where things lie in a gpu_lamp_grid.
#ifndef SHADING_LAMP_GRID_GLSL
#define SHADING_LAMP_GRID_GLSL

#include "shading/lighting_shared.h"
#include "shading/strips.glsl"

gpu_seen_lamp_pointer grid_lamps(gpu_lamp_grid grid, uint view_index)
{
    return SKIP(gpu_seen_lamp, grid.lamps, view_index * grid.mask_words * 32);
}

uint grid_slice(gpu_lamp_grid grid, vec2 slicing, float distance_m)
{
    return uint(clamp(log2(max(distance_m, 1e-20)) * slicing.x + slicing.y, 0, grid.size.z - 1));
}

// The three strips that cross at a cell: its column, its row and its slice.
uvec3 grid_strips(gpu_lamp_grid grid, uint view_index, uvec3 cell)
{
    return view_index * (grid.size.x + grid.size.y + grid.size.z) + cell +
           uvec3(0, grid.size.x, grid.size.x + grid.size.y);
}

strip_cell grid_cell(gpu_lamp_grid grid, uint view_index, uvec2 pixel, float distance_m)
{
    gpu_lamp_view view = grid.views.at[view_index];
    uvec3 strips =
        grid_strips(grid, view_index, uvec3(pixel / LAMP_TILE_PX, grid_slice(grid, view.slicing, distance_m)));
    return strip_cell(strips * grid.index_words, strips * grid.mask_words, view.seen_count);
}

#endif
