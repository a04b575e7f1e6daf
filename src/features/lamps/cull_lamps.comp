#version 460
// Finds the lamps that each view can see, and packs them in the world's order: one pass counts, and one gathers.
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

bool see_lamp(uint index, gpu_view view, out gpu_seen_lamp seen)
{
    gpu_lamp lamp = params.lamps.at[index];
    vec3 position = eye_from_world(view, lamp.cell, lamp.offset);
    float range_m = lamp_range(lamp, view);
    vec2 sphere = cone_sphere(range_m, lamp.cone_cosine);
    vec3 centre = position + lamp.direction * sphere.x;
    seen = gpu_seen_lamp(position, 1 / square(range_m), lamp.candela, lamp.cone_scale, lamp.direction, lamp.cone_offset,
                         vec4(view_from_eye(view, centre), sphere.y), NO_SHADOW, uint[](0, 0, 0));
    return largest(lamp.candela) > 0 && view_sees_sphere(view, centre, sphere.y) &&
           reaches_seen_room(view, sphere_volume(centre, sphere.y));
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
    uint_pointer counts = SKIP(uint, params.counts, view_index * (params.group_count + 1));
    if (thread < GROUP_WORDS)
        seen_bits[thread] = 0;
    if (thread == 0)
        seen_before_group = 0;
    barrier();

    gpu_seen_lamp seen;
    bool is_seen = gl_GlobalInvocationID.x < params.lamp_count &&
                   see_lamp(gl_GlobalInvocationID.x, params.views.at[view_index], seen);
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
    if (is_seen && gpu_address(params.shadows) != 0)
        seen.shadow = find_lamp_shadow(params.shadows.at[view_index], gl_GlobalInvocationID.x);
    if (is_seen && place < capacity)
        grid_lamps(params.grid, view_index).at[place] = seen;

    if (thread == 0 && group + 1 == params.group_count) {
        uint total = seen_before_group + seen_among_first(LAMPS_PER_GROUP);
        counts.at[params.group_count] = min(total, capacity);
        atomicMax(params.census.at[0].most_seen, total);
    }
}
