#version 460
// Averages each froxel's light over frames, and fills it with fog. Only the light has a history, so a volume that moves
// leaves no trail; and that is held within the new light round it, so a lamp or a shadow that moves leaves none either.
#include "gpu/prelude.glsl"

#include "features/fog/columns.glsl"
#include "features/fog/fog_medium.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

vec4 light_at(ivec3 froxel, uint view_index)
{
    froxel = clamp(froxel, ivec3(0), ivec3(params.size, FOG_SLICES) - 1);
    return texelFetch(textures[params.source], ivec3(froxel.xy, view_index * FOG_SLICES + froxel.z), 0);
}

vec3 steady_light(gpu_view view, uint view_index, fog_view member, ivec3 froxel, vec3 position)
{
    const ivec3 steps[] = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
    const float renewed = 0.1;
    vec4 own = light_at(froxel, view_index);
    if (params.is_still != 0)
        return own.rgb;

    vec3 least = own.rgb, greatest = own.rgb;
    vec4 sum = 4 * own;
    [[unroll]] for (int i = 0; i < steps.length(); i++)
    {
        vec4 other = light_at(froxel + steps[i], view_index);
        least = min(least, other.a > 0 ? other.rgb : least);
        greatest = max(greatest, other.rgb);
        sum += i < 4 ? other : vec4(0);
    }

    vec3 light = sum.rgb / max(sum.a, 1);
    vec3 place;
    if (member.last_light == NO_IMAGE || !last_place(view, member.last_slicing, position, place))
        return light;

    vec4 last = sample_layers(member.last_light, place, FOG_SLICES);
    return last.a > 0.05 ? mix(clamp(last.rgb / last.a * exposure_change(view), least, greatest), light, renewed)
                         : light;
}

void main()
{
    const uint runs = FOG_SLICES / FOG_SLICES_IN_A_THREAD;
    uvec2 column = gl_GlobalInvocationID.xy;
    uint view_index = gl_WorkGroupID.z / runs;
    if (any(greaterThanEqual(column, params.size)))
        return;

    gpu_view view = params.views.at[view_index];
    gpu_lighting light = params.lighting.at[0];
    fog_view member = params.members.at[view_index];
    gpu_fog_slicing slicing = air_of_view(light, view_index).at[0].slicing;
    float farthest_m = farthest_round(view, uvec3(column, view_index));

    // The samples of a still each take another ray, which hides the columns at the edge of a volume.
    air_ray way = air_ray_of_pixel(
        view, (column + fract(0.5 + r2_point(params.is_still * params.sample_number))) * params.column_px, 1);
    float random = fract(0.5 + params.is_still * unit_from_bits(params.sample_number * 0x9e3779b9u));

    uint first = gl_WorkGroupID.z % runs * FOG_SLICES_IN_A_THREAD;
    uvec2 volumes = volumes_near(
        member, way, vec2(fog_slice_m(slicing, first), fog_slice_m(slicing, first + FOG_SLICES_IN_A_THREAD)));
    for (uint slice = first; slice < first + FOG_SLICES_IN_A_THREAD; slice++) {
        vec2 span_m = vec2(fog_slice_m(slicing, slice), fog_slice_m(slicing, slice + 1));
        vec4 kept = vec4(0);
        if (span_m.x <= farthest_m * 1.0005) {
            vec3 position = way.origin + way.direction * (way.length_m * fog_slice_m(slicing, slice + 0.5));
            kept = vec4(steady_light(view, view_index, member, ivec3(column, slice), position), 1);
            fog_medium medium = medium_along(light, view_index, volumes, way, span_m, random);
            imageStore(images[params.result], ivec3(column, view_index * FOG_SLICES + slice),
                       lit_medium(medium, kept.rgb, view.exposure.at[0].next));
        }
        if (member.light != NO_IMAGE)
            imageStore(images[member.light], ivec3(column, slice), kept);
    }
}
