#version 460
// Marks the tile of each map that a pixel's samples and layers will look at. Only those, and their neighbours, are
// drawn.
#include "gpu/prelude.glsl"

#include "features/shadows/shadows_shared.h"
#include "shading/shadow.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(receiver_params);

void mark(gpu_shadow_map map, vec2 texel)
{
    uvec2 tile = uvec2(texel) >> map.tile_shift;
    if ((map.tiles.at[0].needed[tile.y] >> tile.x & 1) == 0)
        atomicOr(map.tiles.at[0].needed[tile.y], 1u << tile.x);
}

void mark_maps(vec3 position)
{
    gpu_view_shadows shadows = params.shadows.views.at[gl_WorkGroupID.z];
    for (uint first = 0; first < params.shadows.cascades_per_view; first += CASCADE_COUNT) {
        float hold = 0;
        for (uint i = first; i < first + CASCADE_COUNT && hold < 1; i++) {
            gpu_cascade_pointer cascade = SKIP(gpu_cascade, shadows.cascades, i);
            hold = cascade_hold(cascade, position);
            if (hold > 0)
                mark(cascade.at[0].map, cascade_place(cascade, position).xy);
        }
    }

    sparse_lamps_pointer sparse = SKIP(sparse_lamps, params.sparse, gl_WorkGroupID.z);
    for (uint i = 0; i < sparse.at[0].count; i++) {
        gpu_lamp_shadow_pointer lamp = SKIP(gpu_lamp_shadow, shadows.lamps, sparse.at[0].places[i]);
        if (distance(position, lamp.at[0].position) < lamp.at[0].range_m) {
            lamp_place place =
                lamp_locate(lamp, shaded_point(position, vec3(0), 0, 0, 0, tap_pattern(vec2(0), 0, 0), 0));
            mark(place.map, place.texel);
        }
    }
}

// Each pixel marks one point of its ray. Between them they cover every distance, and the near ones most densely.
void mark_fog(gpu_view view, uvec3 pixel)
{
    uint depth = params.pixels.at[(pixel.z * view.size.y + pixel.y) * view.size.x + pixel.x].y;
    float reach_m = depth != 0 ? min(distance_from_depth(view, uintBitsToFloat(depth)), params.fog_m) : params.fog_m;
    ray sight = view_ray(view, vec2(pixel.xy) + 0.5);
    mark_maps(sight.origin + sight.direction * (reach_m * exp2(-12 * square(gradient_noise(pixel.xy)))));
}

void main()
{
    uvec3 pixel = gl_GlobalInvocationID;
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (params.fog_m > 0 && all(lessThan(pixel.xy, view.size)))
        mark_fog(view, pixel);
    for (uint i = 0; all(lessThan(pixel.xy, view.size)) && i < params.samples + params.layer_count; i++) {
        bool is_layer = i >= params.samples;
        uint plane = (is_layer ? i - params.samples : i) * params.view_count + pixel.z;
        uint depth =
            (is_layer ? params.layers : params.pixels).at[(plane * view.size.y + pixel.y) * view.size.x + pixel.x].y;
        if (depth != 0)
            mark_maps(view_position(view, vec2(pixel.xy) + 0.5, uintBitsToFloat(depth)));
        else if (is_layer)
            return;
    }
}
