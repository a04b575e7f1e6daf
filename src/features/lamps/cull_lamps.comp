#version 460
// Finds the lamps that each view can see, and packs them in their sorted order: one pass counts, and one gathers.
#include "gpu/prelude.glsl"

#include "features/lamps/lamps_shared.h"
#include "shading/lamp_grid.glsl"
#include "shading/portals.glsl"
#include "shading/shadow.glsl"

layout(local_size_x = LAMPS_PER_GROUP) in;
PARAMETERS(lamps_params);

const float ENDLESS_M = 1e9;
const uint GROUP_WORDS = LAMPS_PER_GROUP / 32;

shared uint seen_bits[GROUP_WORDS];
shared uint seen_before_group;

float lamp_range(gpu_lamp lamp, gpu_view view)
{
    if (lamp.range_m > 0 || params.faintest == 0)
        return lamp.range_m > 0 ? min(lamp.range_m, ENDLESS_M) : ENDLESS_M;
    return min(sqrt(largest(lamp.candela) * view.exposure.at[0].next / (PI * params.faintest)), ENDLESS_M);
}

// The smallest sphere round a cone, as its distance along the axis and its radius.
vec2 cone_sphere(float range_m, float cosine)
{
    if (cosine <= 0 || range_m == ENDLESS_M)
        return vec2(0, range_m);
    return range_m * (cosine > sqrt(0.5) ? vec2(0.5 / cosine) : vec2(cosine, sqrt(1 - square(cosine))));
}

// A lamp may have no shadow, so it counts wherever its reach goes, walls or not.
bool reaches_seen_room(gpu_view view, volume reach)
{
    return gpu_address(view.portals) == 0 ||
           portals_may_show(view, reach, volume_footprint(reach, view.clip_from_eye, view.size).pixels);
}

// Round all that the lamp lights, in eye space.
vec4 lamp_sphere(gpu_lamp lamp, gpu_view view)
{
    vec2 sphere = cone_sphere(lamp_range(lamp, view), lamp.cone_cosine);
    return vec4(eye_from_world(view, lamp.cell, lamp.offset) + lamp.direction * sphere.x, sphere.y);
}

bool sees_lamp(gpu_lamp lamp, gpu_view view)
{
    vec4 sphere = lamp_sphere(lamp, view);
    return largest(lamp.candela) > 0 && view_sees_sphere(view, sphere.xyz, sphere.w) &&
           reaches_seen_room(view, sphere_volume(sphere.xyz, sphere.w));
}

// The first and last columns, or rows, of a sphere in view space. They lie where its tangents from the eye do.
uint tile_span(gpu_view view, vec4 sphere, uint axis)
{
    const float rounding_px = 0.25;
    const vec2 sides = vec2(-1, 1);
    vec2 off_axis = sphere[axis] + sides * sphere.w;
    if (view.perspective > 0) {
        float tangent_squared = square(sphere[axis]) + square(sphere.z) - square(sphere.w);
        float tangent = sqrt(max(tangent_squared, 0));
        vec2 aside = sphere[axis] * tangent + sides * sphere.z * sphere.w;
        vec2 ahead = sphere.z * tangent - sides * sphere[axis] * sphere.w;
        off_axis = mix(sides * 1e20, aside / ahead, greaterThan(min(ahead, tangent_squared), vec2(0)));
    }

    vec2 pixels = off_axis * view.focal_px + view.axis_px[axis] + sides * rounding_px;
    uvec2 tiles = uvec2(clamp(pixels / LAMP_TILE_PX, 0, params.grid.size[axis] - 1));
    return tiles.x | tiles.y << 16;
}

uvec3 lamp_spans(gpu_lamp lamp, gpu_view view)
{
    vec4 sphere = lamp_sphere(lamp, view);
    sphere.xyz = view_from_eye(view, sphere.xyz);

    vec2 slicing = params.grid.views.at[gl_WorkGroupID.z].slicing;
    float reach_m = sphere.w * 1.001; // The logarithm rounds.
    uint first = grid_slice(params.grid, slicing, sphere.z - reach_m);
    uint last = grid_slice(params.grid, slicing, sphere.z + reach_m);
    return uvec3(tile_span(view, sphere, 0), tile_span(view, sphere, 1), first | last << 16);
}

gpu_seen_lamp describe_lamp(uint index, gpu_view view)
{
    gpu_lamp lamp = params.lamps.at[index];
    bool has_shadows = gpu_address(params.shadows) != 0;
    return gpu_seen_lamp(eye_from_world(view, lamp.cell, lamp.offset),
                         (lamp.cone_scale > 0 ? -1 : 1) / square(lamp_range(lamp, view)), lamp.candela,
                         lamp.radius_m < 0 ? min(-lamp.radius_m, params.default_radius_m) : lamp.radius_m,
                         -vec4(lamp.direction, lamp.cone_cosine) * lamp.cone_scale, lamp_spans(lamp, view),
                         has_shadows ? find_lamp_shadow(params.shadows.at[gl_WorkGroupID.z], index) : NO_SHADOW);
}

// How many of the group's first `count` lamps are seen.
uint seen_among_first(uint count)
{
    uint seen = 0;
    for (uint word = 0; word * 32 < count; word++)
        seen += bitCount(bitfieldExtract(seen_bits[word], 0, int(min(count - word * 32, 32))));
    return seen;
}

void main()
{
    uint thread = gl_LocalInvocationIndex;
    uint group = gl_WorkGroupID.x;
    uint view_index = gl_WorkGroupID.z;
    uint_pointer counts = SKIP(uint, params.counts, view_index * params.group_count);
    bool is_last = group + 1 == params.group_count;
    if (variant == LAMPS_GATHER && !is_last && counts.at[group] == 0)
        return;

    if (thread < GROUP_WORDS)
        seen_bits[thread] = 0;
    if (thread == 0)
        seen_before_group = 0;
    barrier();

    gpu_view view = params.views.at[view_index];
    uint index = params.order.at[min(gl_GlobalInvocationID.x, params.lamp_count - 1)].x;
    bool is_seen = gl_GlobalInvocationID.x < params.lamp_count && sees_lamp(params.lamps.at[index], view);
    if (is_seen)
        atomicOr(seen_bits[thread / 32], 1u << thread % 32);
    for (uint earlier = thread; variant == LAMPS_GATHER && earlier < group; earlier += LAMPS_PER_GROUP)
        atomicAdd(seen_before_group, counts.at[earlier]);
    barrier();

    if (variant == LAMPS_COUNT) {
        if (thread == 0)
            counts.at[group] = seen_among_first(LAMPS_PER_GROUP);
        return;
    }

    uint capacity = params.grid.mask_words * 32;
    uint place = seen_before_group + seen_among_first(thread);
    if (is_seen && place < capacity)
        grid_lamps(params.grid, view_index).at[place] = describe_lamp(index, view);

    if (thread == 0 && is_last) {
        uint total = seen_before_group + seen_among_first(LAMPS_PER_GROUP);
        params.grid.views.at[view_index].seen_count = min(total, capacity);
        atomicMax(params.census.at[0].most_seen, total);
    }
}
