// A patch of terrain between its own shape and the next level's.
#ifndef SCENE_LAND_PATCH_GLSL
#define SCENE_LAND_PATCH_GLSL

#include "asset/terrain/patch_shared.h"
#include "scene/land/land_shared.h"

// In cells, from a place in the mesh's space.
vec2 patch_place(gpu_land_part part, vec3 position)
{
    patch_surface_pointer surface = patch_surface_pointer(part.data);
    return clamp((position.xz - surface.at[0].corner_m) * surface.at[0].cells_per_m, 0, PATCH_CELLS);
}

float patch_rise_m(gpu_land_part part, vec3 vertex)
{
    uvec2 point = uvec2(patch_place(part, vertex) + 0.5);
    return part.blend * patch_surface_pointer(part.data).at[0].rises_m[point.y * PATCH_SIDE + point.x];
}

// The x and z of a normal, from a grid that starts at normal number `first`.
vec2 grid_normal(uint_pointer words, uint first, uint cells, vec2 place)
{
    place *= float(cells) / PATCH_CELLS;
    uvec2 corner = min(uvec2(place), cells - 1);
    vec2 within = place - corner;
    vec2 sum = vec2(0);
    [[unroll]] for (uint i = 0; i < 4; i++)
    {
        uint index = first + (corner.y + i / 2) * (cells + 1) + corner.x + i % 2;
        vec2 roots = unpackSnorm4x8(words.at[index / 2] >> 16 * (index % 2)).xy;
        sum += roots * abs(roots) * (i % 2 == 1 ? within.x : 1 - within.x) * (i / 2 == 1 ? within.y : 1 - within.y);
    }
    return sum;
}

// The finest levels all have the finest normals, and so need no blending.
vec3 patch_normal(gpu_land_part part, vec3 position)
{
    uint cells = patch_surface_pointer(part.data).at[0].normal_cells;
    uint_pointer words = uint_pointer(SKIP(patch_surface, part.data, 1));
    vec2 place = patch_place(part, position);
    vec2 normal = grid_normal(words, 0, cells, place);
    if (part.blend > 0 && part.level >= NORMAL_LEVELS)
        normal = mix(normal, grid_normal(words, (cells + 1) * (cells + 1), cells / 2, place), part.blend);
    return normalize(vec3(normal.x, sqrt(max(1 - dot(normal, normal), 1e-4)), normal.y));
}

#endif
