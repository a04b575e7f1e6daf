#version 460
// For each depth slice, tile column and tile row, a mask of the lamps that reach it. A thread makes one word.
#include "gpu/prelude.glsl"

#include "features/lamps/lamps_shared.h"
#include "shading/lamp_grid.glsl"
#include "shading/view.glsl"

layout(local_size_x = 64) in;
PARAMETERS(lamps_params);

// How far a point is past the plane through the eye and a line of pixels.
float past_plane(gpu_view view, vec3 centre, uint axis, float position_px)
{
    float off_axis = (position_px - view.axis_px[axis]) / view.focal_px;
    return (centre[axis] - off_axis * view_spread(view, centre.z)) *
           inversesqrt(1 + square(off_axis * view.perspective));
}

bool reaches_strip(gpu_view view, vec4 sphere, uint strip)
{
    if (strip < LAMP_SLICES) {
        float radius = sphere.w * 1.001; // The logarithm rounds.
        return grid_slice(params.grid, gl_WorkGroupID.z, sphere.z - radius) <= strip &&
               grid_slice(params.grid, gl_WorkGroupID.z, sphere.z + radius) >= strip;
    }

    uint axis = strip < LAMP_SLICES + params.grid.tile_count.x ? 0 : 1;
    float start_px = (strip - LAMP_SLICES - axis * params.grid.tile_count.x) * LAMP_TILE_PX;
    return past_plane(view, sphere.xyz, axis, start_px) >= -sphere.w &&
           past_plane(view, sphere.xyz, axis, start_px + LAMP_TILE_PX) <= sphere.w;
}

void main()
{
    uint strip = gl_GlobalInvocationID.x;
    uint word = gl_WorkGroupID.y;
    uint view_index = gl_WorkGroupID.z;
    gpu_view view = params.views.at[view_index];
    uint seen_count = params.counts.at[view_index * (params.group_count + 1) + params.group_count];
    if (strip >= LAMP_SLICES + params.grid.tile_count.x + params.grid.tile_count.y)
        return;

    gpu_seen_lamp_pointer lamps = SKIP(gpu_seen_lamp, grid_lamps(params.grid, view_index), word * 32);
    uint mask = 0;
    for (uint bit = 0; bit < 32 && word * 32 + bit < seen_count; bit++)
        mask |= uint(reaches_strip(view, lamps.at[bit].view_sphere, strip)) << bit;
    grid_strip(params.grid, view_index, strip).at[word] = mask;
}
