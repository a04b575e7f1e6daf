// Follows a ray through a probe's own distances, so that its volume need not fit its room. After Szirmay-Kalos et al.
// 2005, "Approximate Ray-Tracing on the GPU with Distance Impostors".
#ifndef SHADING_PROBE_PARALLAX_GLSL
#define SHADING_PROBE_PARALLAX_GLSL

#include "shading/probe_maps.glsl"

// A ray, as a probe sees it. It is measured from 0 at its start to 1 at infinity, so that equal steps span about equal
// angles.
struct impostor_ray {
    uvec2_pointer quads;
    uint side;
    vec3 start, direction; // Both of unit length.
    float start_m;
};

// Where a ray ends. At an outline, some of it goes on to a second place.
struct impostor_end {
    vec2 alongs;
    float first_share;
};

const float START_DEPTH = -0.02; // A ray starts on a surface, and is taken to be just in front.

vec3 impostor_direction(impostor_ray line, float along)
{
    return mix(line.start, line.direction, along) + 1e-7;
}

// How far behind each of four texels the ray is. Over any one plane, their mean is linear in `along`.
vec4 impostor_depths(impostor_ray line, float along, out vec4 weights)
{
    vec3 toward = impostor_direction(line, along);
    return length(toward) * line.start_m * map_nearness(line.quads, line.side, toward, weights) - (1 - along);
}

float impostor_depth(impostor_ray line, float along)
{
    vec4 weights;
    vec4 depths = impostor_depths(line, along, weights);
    return dot(depths, weights);
}

// A depth as its parts in front and behind. A ray that is as thick as `width` has some of each.
vec2 depth_parts(float depth, float width)
{
    return length(vec2(depth, width)) + vec2(-depth, depth);
}

// Of a step between two depths.
float share_in_front(vec2 first_parts, vec2 second_parts)
{
    vec2 sum = first_parts + second_parts;
    return sum.x / (sum.x + sum.y);
}

// Each end is a place along the ray and its depth. Returns the place between them, and how surely the ray meets a
// surface there, and does not just go behind its outline.
vec2 impostor_crossing(impostor_ray line, vec2 front, vec2 behind)
{
    const float thickness = 0.15; // As a share of the distance.
    const uint halvings = 2;
    vec2 tried;
    vec4 depths, weights;
    for (uint i = 0; i <= halvings; i++) {
        tried.x = mix(front.x, behind.x, i < halvings ? 0.5 : front.y / (front.y - behind.y));
        depths = impostor_depths(line, tried.x, weights);
        tried.y = dot(depths, weights);
        front = tried.y < 0 ? tried : front;
        behind = tried.y < 0 ? behind : tried;
    }
    vec4 misses = clamp(abs(depths) / (thickness * (1.05 - tried.x)) - 1, 0, 1);
    return vec2(tried.x, 1 - dot(misses, weights));
}

// The first surface that the ray meets. One that meets none ends at the length of all of it that lies in front.
impostor_end impostor_sharp_end(impostor_ray line)
{
    const uint steps = 8;
    impostor_end end = impostor_end(vec2(-1), 0);
    vec2 last = vec2(0, START_DEPTH);
    float in_front = 0;
    for (uint i = 1; i <= steps && end.first_share < 1 && end.alongs.y < 0; i++) {
        vec2 here = vec2(float(i) / steps, impostor_depth(line, float(i) / steps));
        in_front += share_in_front(depth_parts(last.y, 1e-9), depth_parts(here.y, 1e-9)) / steps;
        if (last.y < 0 && here.y >= 0) {
            vec2 met = impostor_crossing(line, last, here);
            if (end.first_share == 0)
                end = impostor_end(vec2(met.x, -1), met.y);
            else if (met.y > 0.5)
                end.alongs.y = met.x;
        }
        last = here;
    }
    end.alongs = mix(end.alongs, vec2(in_front), lessThan(end.alongs, vec2(0)));
    return end;
}

// That jumps at each outline, which a rough lobe would show as an edge. This is the length that lies in front of
// blurred distances. It never jumps, and in a bare room is about the same.
float impostor_soft_end(impostor_ray line, float alpha)
{
    const uint steps = 4;
    const float least_width = 0.03, widening = 4;
    line.quads = map_soft_quads(line.quads, line.side);
    line.side = PROBE_SOFT_SIDE;
    vec2 last = depth_parts(START_DEPTH, 0);
    float in_front = 0;
    for (uint i = 1; i <= steps; i++) {
        float along = float(i) / steps;
        float depth = impostor_depth(line, along);
        vec2 here = depth_parts(depth, widening * alpha * along * (depth + 1 - along) + least_width);
        in_front += share_in_front(last, here) / steps;
        last = here;
    }
    return in_front;
}

impostor_end impostor_follow(impostor_ray line, float alpha, float softness)
{
    impostor_end end = impostor_end(vec2(0), 1);
    if (softness < 1)
        end = impostor_sharp_end(line);
    if (softness > 0)
        end.alongs = mix(end.alongs, vec2(impostor_soft_end(line, alpha)), softness);
    return end;
}

#endif
