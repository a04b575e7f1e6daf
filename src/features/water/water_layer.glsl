// The layer that water is drawn to, and what all of its passes need.
//
// A pixel has, from its highest bit: 27 of depth, 12 for the water, 1 if its underside is seen, and 12 + 12 for how far
// the waves have carried it in x and z. 0 is none.
#include "features/water/water_shared.h"
#include "shading/view.glsl"

layout(local_size_x = BLOCK_CELLS, local_size_y = BLOCK_CELLS) in;
PARAMETERS(water_params);

const float BOTTOMLESS_M = 6e4;

struct water_pixel {
    bool is_there, is_underside;
    gpu_water_pointer water;
    float depth, distance_m;
    vec3 position; // In eye space.
    vec2 rest_m;   // Local.
};

gpu_water_pointer water_at(uint view_index, uint index)
{
    return SKIP(gpu_water, params.waters.at[view_index].waters, index);
}

uint layer_place(gpu_view view, ivec3 pixel)
{
    return (pixel.z * view.size.y + pixel.y) * view.size.x + pixel.x;
}

// 0 is sky.
float solid_depth(gpu_view view, ivec3 pixel)
{
    return uintBitsToFloat(params.solids.at[layer_place(view, pixel)].y);
}

float carry_step_m(gpu_water_pointer water)
{
    return 5 * water.at[0].waves.height_m * water.at[0].wave_scale * water.at[0].choppiness / 2047 + 1e-9;
}

uint64_t layer_pack(float depth, uint index, bool is_underside, vec2 carried_steps)
{
    uvec2 steps = uvec2(clamp(carried_steps, -2047, 2047) + 2047.5);
    return uint64_t(floatBitsToUint(depth) >> 3) << 37 | uint64_t(index) << 25 |
           (uint(is_underside) << 24 | steps.x << 12 | steps.y);
}

vec2 local_place(gpu_water_pointer water, vec3 position)
{
    return position.xz + water.at[0].eye_m.xz;
}

water_pixel water_of_pixel(gpu_view view, ivec3 pixel)
{
    uint64_t word = params.layer.at[layer_place(view, pixel)];
    water_pixel found;
    found.is_there = word != 0;
    found.is_underside = (uint(word) >> 24 & 1) != 0;
    found.water = water_at(pixel.z, uint(word >> 25) % MOST_WATERS);
    if (!found.is_there)
        return found;

    found.depth = uintBitsToFloat(uint(word >> 37) << 3);
    found.distance_m = distance_from_depth(view, found.depth);
    found.position = view_position(view, vec2(pixel.xy) + 0.5, found.depth);
    vec2 steps = vec2(uint(word) >> 12 & 4095, uint(word) & 4095) - 2047;
    found.rest_m = local_place(found.water, found.position) - steps * carry_step_m(found.water);
    return found;
}

// As chart_at in C, but of a local place.
vec4 chart_at(gpu_water_pointer water, vec2 local_m)
{
    gpu_chart chart = water.at[0].chart;
    vec2 place_m = local_m + (water.at[0].anchor_m - chart.corner_m);
    vec2 edges_m = min(place_m, chart.size_m - place_m);
    float inside_m = min(edges_m.x, edges_m.y);
    if (chart.tile_counts.x == 0 || inside_m <= 0)
        return vec4(0, 0, 0, chart.tile_counts.x == 0 ? inside_m : OFF_THE_CHART_M);

    uvec2 cell = min(uvec2(place_m / chart.cell_m), chart.tile_counts * CHART_TILE_CELLS - 1);
    uint tile = chart.tiles.at[cell.y / CHART_TILE_CELLS * chart.tile_counts.x + cell.x / CHART_TILE_CELLS];
    if (tile == 0)
        return vec4(0, 0, 0, OFF_THE_CHART_M);

    const uint row = CHART_TILE_CELLS + 1;
    uint near = (tile - 1) * CHART_TILE_POINTS + cell.y % CHART_TILE_CELLS * row + cell.x % CHART_TILE_CELLS;
    vec2 share = place_m / chart.cell_m - cell;
    return mix(mix(chart.points.at[near], chart.points.at[near + 1], share.x),
               mix(chart.points.at[near + row], chart.points.at[near + row + 1], share.x), share.y);
}

// From a surface that is seen from above, down to what the pixel shows through it. A ray that all but skims the water
// is bent down out of sight of that.
float depth_below_m(gpu_view view, ivec3 pixel, water_pixel top)
{
    const float least_dip = 0.04;
    float depth = solid_depth(view, pixel);
    if (depth == 0)
        return BOTTOMLESS_M;

    vec3 way = view_position(view, vec2(pixel.xy) + 0.5, depth) - top.position;
    return min(max(-way.y, least_dip * length(way)), BOTTOMLESS_M);
}

float picture_exposure(gpu_view view)
{
    return params.is_exposed != 0 ? view.exposure.at[0].next : 1;
}
