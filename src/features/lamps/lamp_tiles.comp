#version 460
// Each tile's mask: the lamps that reach both its column and its row, less those that only the corner of that box
// holds. A thread makes one summary word, and the words that it sums up.
#include "gpu/prelude.glsl"

#include "features/lamps/lamps_shared.h"
#include "shading/lamp_grid.glsl"
#include "shading/view.glsl"

layout(local_size_x = 64) in;
PARAMETERS(lamps_params);

// Every point of the tile is within its half diagonal of the ray through its middle.
bool reaches_tile(gpu_view view, vec2 off_axis, vec4 sphere)
{
    vec3 direction = normalize(vec3(off_axis * view.perspective, 1));
    vec3 from_ray = cross(sphere.xyz - vec3(off_axis * (1 - view.perspective), 0), direction);
    float tile_radius = sqrt(0.5) * LAMP_TILE_PX / view.focal_px * view_spread(view, sphere.z + sphere.w);
    return length(from_ray) <= sphere.w + tile_radius;
}

void main()
{
    gpu_lamp_grid grid = params.grid;
    uint summary = gl_WorkGroupID.y;
    uint view_index = gl_WorkGroupID.z;
    gpu_view view = params.views.at[view_index];
    uvec2 tile = uvec2(gl_GlobalInvocationID.x % grid.tile_count.x, gl_GlobalInvocationID.x / grid.tile_count.x);
    if (tile.y >= grid.tile_count.y)
        return;

    vec2 off_axis = ((vec2(tile) + 0.5) * LAMP_TILE_PX - view.axis_px) / view.focal_px;
    gpu_seen_lamp_pointer lamps = grid_lamps(grid, view_index);
    uint_pointer column = grid_strip(grid, view_index, LAMP_SLICES + tile.x);
    uint_pointer row = grid_strip(grid, view_index, LAMP_SLICES + grid.tile_count.x + tile.y);
    uint_pointer masks = grid_tile(grid, view_index, tile);

    uint used_words = 0;
    for (uint word = summary * 32; word < min(summary * 32 + 32, grid.mask_words); word++) {
        uint mask = 0;
        for (uint bits = column.at[word] & row.at[word]; bits != 0; bits &= bits - 1)
            mask |= uint(reaches_tile(view, off_axis, lamps.at[word * 32 + findLSB(bits)].view_sphere))
                    << findLSB(bits);
        if (mask != 0) {
            masks.at[grid.summary_words + word] = mask;
            used_words |= 1u << word % 32;
        }
    }
    masks.at[summary] = used_words;
}
