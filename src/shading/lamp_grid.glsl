// Where things lie in a gpu_lamp_grid.
#ifndef SHADING_LAMP_GRID_GLSL
#define SHADING_LAMP_GRID_GLSL

#include "shading/lighting_shared.h"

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

// The bits that one word of three strips has in common.
uint grid_common_bits(uint_pointer words, uvec3 places)
{
    return words.at[places.x] & words.at[places.y] & words.at[places.z];
}

// Where a cell's three strips have their indices and masks.
struct lamp_cell {
    uvec3 indices, masks;
    uint seen_count;
};

lamp_cell grid_cell(gpu_lamp_grid grid, uint view_index, uvec2 pixel, float distance_m)
{
    gpu_lamp_view view = grid.views.at[view_index];
    uvec3 strips =
        grid_strips(grid, view_index, uvec3(pixel / LAMP_TILE_PX, grid_slice(grid, view.slicing, distance_m)));
    return lamp_cell(strips * grid.index_words, strips * grid.mask_words, view.seen_count);
}

// clang-format off
#define FOR_EACH_BIT(place, first, word) \
    for (uint place##_bits = word, place = 32 * (first) + findLSB(place##_bits); place##_bits != 0; \
         place##_bits &= place##_bits - 1, place = 32 * (first) + findLSB(place##_bits))

// Runs a statement with `index` as the place, among the view's seen lamps, of each that reaches a cell.
#define FOR_EACH_LAMP(index, grid, cell) \
    for (uint top = 0; top * 32 * 32 * 32 < cell.seen_count; top++) \
        FOR_EACH_BIT(run, top, grid_common_bits(grid.indices, cell.indices + top)) \
            FOR_EACH_BIT(word, run, grid_common_bits(grid.indices, cell.indices + grid.top_words + run)) \
                FOR_EACH_BIT(index, word, grid_common_bits(grid.masks, cell.masks + word))
// clang-format on

#endif
