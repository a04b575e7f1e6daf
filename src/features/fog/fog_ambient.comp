#version 460
// Finds the light that reaches the air from all round, by a few rays from each cell of a coarse grid. So fog is dark in
// a cave, and takes the colour of lava and of sunlit walls.
#include "gpu/prelude.glsl"

#include "features/fog/columns.glsl"
#include "scene/rays/ray_ambient.glsl"

layout(local_size_x = AMBIENT_RAYS, local_size_y = AMBIENT_ROWS) in;

shared ambient_ray found[AMBIENT_ROWS][AMBIENT_RAYS];

const float SLICES_IN_A_CELL = FOG_SLICES / AMBIENT_SLICES;

vec2 cell_px(vec2 place)
{
    return place / vec2(AMBIENT_COLUMNS, AMBIENT_ROWS) * (params.size * params.column_px);
}

void cast_ray(gpu_view view, gpu_lighting light, gpu_fog_slicing slicing, uvec3 cell, uint view_index)
{
    uvec2 own = gl_LocalInvocationID.yx;
    uint cell_seed = hash(cell.x | cell.y << 8 | cell.z << 16);
    uint seed = hash(cell_seed + params.sample_number * AMBIENT_RAYS + own.y);
    float distance_m = fog_slice_m(slicing, (cell.z + next_random(seed)) * SLICES_IN_A_CELL);
    vec3 line = line_that_sees(
        find_sight_lines(view, view_index, cell_px(cell.xy + vec2(next_random(seed), next_random(seed)))), distance_m);
    ray sight = view_ray(view, line.xy);

    vec2 random = sobol_point(params.sample_number * AMBIENT_RAYS + own.y, cell_seed);
    found[own.x][own.y] = cast_ambient_ray(
        params.rays, light, view, sight.origin + sight.direction * min(distance_m, 0.9 * line.z), random, seed);
}

void main()
{
    const float renewed = 0.06;
    uint view_index = gl_WorkGroupID.z;
    uvec3 cell = uvec3(gl_WorkGroupID.x, gl_LocalInvocationID.y, gl_WorkGroupID.y);
    gpu_view view = params.views.at[view_index];
    gpu_lighting light = params.lighting.at[0];
    gpu_fog_slicing slicing = air_of_view(light, view_index).at[0].slicing;
    cast_ray(view, light, slicing, cell, view_index);
    barrier();
    if (gl_LocalInvocationID.x != 0)
        return;

    // What the rays met is taken to see as much sky as the cell does.
    vec4 sum = vec4(0);
    vec3 if_open = vec3(0);
    for (uint i = 0; i < AMBIENT_RAYS; i++) {
        sum += found[cell.y][i].light / AMBIENT_RAYS;
        if_open += found[cell.y][i].if_open / AMBIENT_RAYS;
    }
    vec4 ambient = vec4(sum.rgb + if_open * min(2 * sum.a, 1), 1);

    // Alpha counts the frames that it holds.
    fog_view member = params.members.at[view_index];
    ray sight = view_ray(view, cell_px(cell.xy + 0.5));
    vec3 position = sight.origin + sight.direction * fog_slice_m(slicing, (cell.z + 0.5) * SLICES_IN_A_CELL);
    vec3 place;
    if (member.last_ambient != NO_IMAGE && last_place(view, member.last_slicing, position, place)) {
        vec4 last = sample_layers(member.last_ambient, place / vec3(1, 1, SLICES_IN_A_CELL), AMBIENT_SLICES);
        ambient.a = min(last.a + 1, 1 / renewed);
        ambient.rgb = mix(last.rgb * exposure_change(view), ambient.rgb, 1 / ambient.a);
    }
    imageStore(images[member.ambient], ivec3(cell), min(ambient, LARGEST_HALF));
}
