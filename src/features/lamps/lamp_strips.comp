#version 460
// Fills the strips' masks. A group takes one word's lamps, and visits only the strips between the first and the last
// that any of them reaches.
#include "gpu/prelude.glsl"

#include "features/lamps/lamps_shared.h"
#include "shading/lamp_grid.glsl"

layout(local_size_x = LAMP_STRIP_THREADS) in;
PARAMETERS(lamps_params);

shared uint spans[3][32];

void fill_strip(uint strip, uint axis, uint place)
{
    uint mask = 0;
    [[unroll]] for (uint bit = 0; bit < 32; bit++)
    {
        uint span = spans[axis][bit];
        mask |= place >= (span & 0xffff) && place <= span >> 16 ? 1u << bit : 0;
    }
    if (mask != 0)
        STORE_IN_STRIP(params.grid, strip, gl_WorkGroupID.x, mask);
}

void main()
{
    const uint nowhere = 0xffff;
    uint thread = gl_LocalInvocationIndex;
    uint view_index = gl_WorkGroupID.z;
    uint first_lamp = gl_WorkGroupID.x * 32;
    uint seen_count = params.grid.views.at[view_index].seen_count;
    if (first_lamp >= seen_count)
        return;

    if (thread < 32) {
        uint lamp = first_lamp + thread;
        uvec3 own = lamp < seen_count ? grid_lamps(params.grid, view_index).at[lamp].spans : uvec3(nowhere);
        spans[0][thread] = own.x;
        spans[1][thread] = own.y;
        spans[2][thread] = own.z;
    }
    barrier();

    for (uint axis = 0; axis < 3; axis++) {
        uint first = nowhere;
        uint last = 0;
        for (uint bit = 0; bit < 32; bit++) {
            first = min(first, spans[axis][bit] & 0xffff);
            last = max(last, spans[axis][bit] >> 16);
        }
        for (uint place = first + thread; place <= last; place += LAMP_STRIP_THREADS)
            fill_strip(grid_strips(params.grid, view_index, uvec3(place))[axis], axis, place);
    }
}
