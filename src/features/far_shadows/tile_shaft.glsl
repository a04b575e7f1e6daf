// The shaft from a group's receivers toward a sun, in which their casters must lie. Every thread makes each call.
//
// The receivers are strung out along one line of sight, often in clumps that are kilometres apart. So the shaft's
// section is a thin box along that line, of whose slices only some are in use.
#include "shading/volume.glsl"

const uint SHAFT_SLICES = 32;

struct shaft {
    mat3 axes; // Along the line of sight, across it, and toward the sun.
    vec3 low, high;
    float spread;
    uint slices;
};

shared int shaft_ends[6];
shared uint shaft_slices;

// Both ways between a float's bits and an integer of the same order.
int ordered(int bits)
{
    return bits < 0 ? bits ^ 0x7fffffff : bits;
}

uint shaft_slice(shaft bounds, float along)
{
    return uint(
        clamp(SHAFT_SLICES * (along - bounds.low.x) / max(bounds.high.x - bounds.low.x, 1e-20), 0, SHAFT_SLICES - 1));
}

// Each thread has up to four receivers.
shaft shaft_from(bvec4 receives, mat4x3 positions, vec3 sight, vec3 toward_sun, float spread)
{
    vec3 across = cross(toward_sun, sight);
    across = normalize(
        length(across) > 1e-3 ? across : cross(toward_sun, abs(toward_sun.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    shaft bounds = shaft(mat3(cross(across, toward_sun), across, toward_sun), vec3(0), vec3(0), spread, 0);
    mat4x3 own = transpose(bounds.axes) * positions;
    vec3 least[2] = {vec3(1e30), vec3(1e30)}; // Of the places, and of their negatives.
    [[unroll]] for (uint i = 0; i < 4; i++)
    {
        least[0] = receives[i] ? min(least[0], own[i]) : least[0];
        least[1] = receives[i] ? min(least[1], -own[i]) : least[1];
    }

    if (gl_LocalInvocationIndex < 6) {
        shaft_ends[gl_LocalInvocationIndex] = 0x7fffffff;
        shaft_slices = 0;
    }
    barrier();
    [[unroll]] for (uint end = 0; end < 6; end++)
    {
        atomicMin(shaft_ends[end], ordered(floatBitsToInt(least[end / 3][end % 3])));
    }
    barrier();
    for (uint axis = 0; axis < 3; axis++) {
        bounds.low[axis] = intBitsToFloat(ordered(shaft_ends[axis]));
        bounds.high[axis] = -intBitsToFloat(ordered(shaft_ends[3 + axis]));
    }

    uint slices = 0;
    [[unroll]] for (uint i = 0; i < 4; i++)
    {
        slices |= uint(receives[i]) << shaft_slice(bounds, own[i].x);
    }
    atomicOr(shaft_slices, slices);
    barrier();
    bounds.slices = shaft_slices;
    return bounds;
}

bool shaft_meets(shaft bounds, volume caster)
{
    vec3 centre = caster.centre * bounds.axes;
    vec3 reach = vec3(volume_reach(caster, bounds.axes[0]), volume_reach(caster, bounds.axes[1]),
                      volume_reach(caster, bounds.axes[2]));
    float depth_m = centre.z + reach.z - bounds.low.z;
    reach.xy += min(bounds.spread * depth_m, caster.radius) + caster.radius / 16; // And the field's own softness.

    vec2 low = centre.xy - reach.xy;
    vec2 high = centre.xy + reach.xy;
    uint slices = (~0u << shaft_slice(bounds, low.x)) & (~0u >> (SHAFT_SLICES - 1 - shaft_slice(bounds, high.x)));
    return depth_m > 0 && all(lessThanEqual(low, bounds.high.xy)) && all(greaterThanEqual(high, bounds.low.xy)) &&
           (slices & bounds.slices) != 0;
}
