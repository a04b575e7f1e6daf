// Rays through a height map that lies under a surface. Tatarchuk 2006, "Dynamic Parallax Occlusion Mapping with
// Approximate Soft Shadows". Depths run from 0 at the mesh to 1 at the map's lowest.
#ifndef SHADING_RELIEF_GLSL
#define SHADING_RELIEF_GLSL

#include "shading/common.glsl"

struct relief_point {
    gpu_texture heights;
    uint sampler_index;
    float mip;
    float texel_uv; // The width of that mip's texels.
    vec3 up;
    mat3x2 uv_from_step; // For a step in eye space, measured in the relief's whole depth.
    vec2 uv;
    float depth;
};

float relief_depth(relief_point point, vec2 uv)
{
    return 1 - textureLod(nonuniformEXT(sampler2D(plain_textures[nonuniformEXT(point.heights)],
                                                  samplers[nonuniformEXT(point.sampler_index)])),
                          uv, point.mip)
                   .r;
}

// How far a ray goes along the surface while it rises by one. The limit keeps a grazing ray's steps near each other.
vec3 relief_run(relief_point point, vec3 direction)
{
    const float least_rise = 0.1;
    float rise = dot(direction, point.up);
    return (direction - point.up * rise) / max(rise, least_rise);
}

// Moves a point from the mesh to where the eye's ray meets the relief. Steps are about two texels long, so a far or
// head-on surface takes few.
void relief_descend(inout relief_point point, vec3 toward_eye)
{
    const float most_steps = 32;
    const int refinements = 3;
    vec2 run_uv = -(point.uv_from_step * relief_run(point, toward_eye));
    float stride = 1 / clamp(0.5 * length(run_uv) / point.texel_uv, 1, most_steps);

    // Each is a depth, and the ray's clearance there.
    vec2 above = vec2(0, relief_depth(point, point.uv));
    vec2 below = above;
    if (length(run_uv) < point.texel_uv) // Within a texel, it is taken for level.
        below = vec2(1, above.y - 1);
    while (below.y > 0 && below.x < 1) {
        above = below;
        below.x = min(below.x + stride, 1);
        below.y = relief_depth(point, point.uv + run_uv * below.x) - below.x;
    }

    for (int i = 0; i <= refinements; i++) {
        point.depth = mix(above.x, below.x, above.y / max(above.y - below.y, 1e-9));
        if (i == refinements || stride == 1)
            break;
        vec2 middle = vec2(point.depth, relief_depth(point, point.uv + run_uv * point.depth) - point.depth);
        above = middle.y > 0 ? middle : above;
        below = middle.y > 0 ? below : middle;
    }
    point.uv += run_uv * point.depth;
}

vec3 relief_normal(relief_point point)
{
    vec2 aside = vec2(point.texel_uv, 0);
    vec2 fall = vec2(relief_depth(point, point.uv + aside) - relief_depth(point, point.uv - aside),
                     relief_depth(point, point.uv + aside.yx) - relief_depth(point, point.uv - aside.yx));
    return normalize(point.up + fall * point.uv_from_step / (2 * point.texel_uv));
}

// The share of a light that clears the relief. Its edge is as soft as the steps are long, which hides them.
float relief_light(relief_point point, vec3 toward_light)
{
    const float most_steps = 16;
    if (point.depth <= 0 || dot(toward_light, point.up) <= 0)
        return 1;

    vec2 run_uv = point.uv_from_step * relief_run(point, toward_light) * point.depth;
    float reach = length(run_uv) / point.texel_uv;
    float stride = 1 / clamp(0.5 * reach, 1, most_steps);
    float softness = max(point.depth * min(stride, 0.1), 0.01);
    float sunk = 0;
    for (float way = stride; way < 1 && sunk < softness; way += stride)
        sunk = max(sunk, point.depth * (1 - way) - relief_depth(point, point.uv + run_uv * way));
    return 1 - saturate(sunk / softness);
}

#endif
