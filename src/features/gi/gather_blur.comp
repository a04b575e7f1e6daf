#version 460
// One step of an edge-avoiding à-trous filter (Dammertz et al. 2010). The more rays a point holds, the less the wide
// steps do.
#include "gpu/prelude.glsl"

#include "features/gi/grid.glsl"

const float WANTED_RAYS = 1400;
const float MOST_COUNTED_FRAMES = 32; // Later ones go to make it steadier, not sharper.

void main()
{
    ivec2 place = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(place, ROUND.size)))
        return;

    uint index = grid_index(place, ROUND.size);
    gather_point_pointer points = own_grid().points;
    gather_point point = points.at[index];
    gathered_light sum = params.source.at[view_start() + index];
    float total = 1;

    // The narrower steps have already brought in about this many points' rays.
    float held = (min(point_frames(point), MOST_COUNTED_FRAMES) + ROUND.frames_to_come) * ROUND.ray_count *
                 max(square(2.0 * params.step - 1), 1);
    float strength = point_frames(point) > 0 ? saturate(WANTED_RAYS / held - 1) : 0;
    float leeway_m =
        (1 + 0.5 * params.step) * ROUND.stride_px * pixel_width_m(ROUND.views.at[gl_WorkGroupID.z], point.position);
    for (int i = 0; i < 9 && strength > 0; i++) {
        ivec2 offset = ivec2(i % 3, i / 3) - 1;
        uint other = grid_index(place + offset * int(params.step), ROUND.size);
        float weight = strength * (offset.x != 0 && offset.y != 0 ? 0.6 : 0.8) *
                       likeness(points.at[other], point.position, point_normal(point), leeway_m);
        weight = other == index ? 0 : weight;
        light_add(sum, params.source.at[view_start() + other], weight);
        total += weight;
    }
    params.result.at[view_start() + index] = light_scaled(sum, 1 / total);
}
