// Whether a volume may be seen through a view's portals. Nothing records which room a thing is in: its bounds are
// looked up in the tree of zones each time, so moving it costs nothing, and a cluster is judged apart from its mesh.
#ifndef SHADING_PORTALS_GLSL
#define SHADING_PORTALS_GLSL

#include "shading/volume.glsl"

bool window_meets(pixel_window window, ivec4 pixels)
{
    return max(window.first.x, pixels.x) <= min(window.last.x, pixels.z) &&
           max(window.first.y, pixels.y) <= min(window.last.y, pixels.w);
}

bool zone_is_seen_at(gpu_portal_view portals, uint zone, ivec4 pixels)
{
    for (uint slot = ZONE_HASH(zone, portals.seen_bits);; slot = (slot + 1) & ((1u << portals.seen_bits) - 1)) {
        seen_zone seen = portals.seen.at[slot];
        if (seen.zone == zone || seen.zone == NO_ZONE)
            return seen.zone == zone && window_meets(seen.window, pixels);
    }
}

// With a `sign` of 1, whether the zone holds all of the volume; with -1, whether it touches it.
bool zone_has(gpu_view view, gpu_zone zone, volume bounds, float sign)
{
    vec3 offset = bounds.centre - eye_from_world(view, zone.cell, zone.offset);
    bool has = true;
    [[unroll]] for (int axis = 0; axis < 3; axis++)
    {
        vec3 row = zone.rows[axis];
        has = has && abs(dot(row, offset)) + sign * (volume_reach(bounds, row) + ZONE_TOLERANCE_M * length(row)) <= 1;
    }
    return has;
}

// Looks for a room that holds the volume, or else for a zone that touches it and is seen at these pixels. A search that
// grows long gives the answer that keeps the volume.
bool find_zone(gpu_view view, gpu_portal_view portals, volume bounds, ivec4 pixels, bool wants_holder)
{
    const uint most_steps = 256;
    float sign = wants_holder ? 1 : -1;
    vec3 reach = vec3(volume_reach(bounds, vec3(1, 0, 0)), volume_reach(bounds, vec3(0, 1, 0)),
                      volume_reach(bounds, vec3(0, 0, 1)));

    uint index = 1;
    for (uint step = 0; step < most_steps; step++) {
        gpu_zone_node node = portals.nodes.at[index];
        vec3 apart = abs(bounds.centre - eye_from_world(view, node.cell, node.offset));
        bool passes = all(lessThanEqual(apart + sign * (reach + ZONE_TOLERANCE_M), node.half_size));
        if (passes && index < portals.first_leaf) {
            index *= 2;
            continue;
        }

        if (passes) {
            gpu_zone zone = portals.zones.at[node.zone];
            if (zone_has(view, zone, bounds, sign) &&
                (wants_holder ? zone.is_portal == 0 : zone_is_seen_at(portals, node.zone, pixels)))
                return true;
        }
        index = (index + 1) >> findLSB(index + 1);
        if (index == 1)
            return false;
    }
    return !wants_holder;
}

// `bounds` is in eye space, and `pixels` are its footprint's.
bool portals_may_show(gpu_view view, volume bounds, ivec4 pixels)
{
    if (gpu_address(view.portals) == 0)
        return true;

    gpu_portal_view portals = view.portals.at[0];
    bool is_far = dot(view.forward, bounds.centre) + volume_reach(bounds, view.forward) > portals.horizon_m;
    if (window_meets(portals.outdoors, pixels) && (is_far || !find_zone(view, portals, bounds, pixels, true)))
        return true;
    return window_meets(portals.indoors, pixels) && find_zone(view, portals, bounds, pixels, false);
}

#endif
