#version 460
// Boils each pixel's samples down to its nearest group, that group's coverage, and one point of its silhouette.
#include "gpu/prelude.glsl"

#include "features/outlines/outlines_shared.h"
#include "scene/object.glsl"
#include "shading/view.glsl"

#include "features/outlines/outlines.glsl"

PARAMETERS(find_silhouettes_params);

shared uint edge_bits[2];

// The low word is the triangle, and the high one its depth.
uvec2 sample_at(ivec2 place)
{
    uvec2 size = params.tables.size * params.samples_across;
    uvec2 inside = clamp(place, ivec2(0), ivec2(size) - 1);
    return params.samples.at[(gl_WorkGroupID.z * size.y + inside.y) * size.x + inside.x];
}

uint outline_of(uvec2 seen)
{
    uint instance = params.clusters.at[seen.x >> VISIBILITY_TRIANGLE_BITS].instance;
    return object_look(params.scene, params.scene.instances.at[instance]).at[0].outline;
}

// Most samples are of the same cluster as the nearest.
bool is_in_group(uvec2 seen, uvec2 nearest, uint group)
{
    if (seen.y == 0)
        return false;
    if (seen.x >> VISIBILITY_TRIANGLE_BITS == nearest.x >> VISIBILITY_TRIANGLE_BITS)
        return true;
    return group_of(params.tables, outline_of(seen)) == group;
}

// A bit for each sample in the pixel and in a ring round it, row by row, eight to a row.
struct sample_set {
    uint64_t own;    // In the group.
    uint64_t nearer; // Of another group, and in front.
};

bool has(uint64_t bits, ivec2 place)
{
    return (bits >> (8 * place.y + place.x + 9) & 1) != 0;
}

sample_set classify(ivec2 corner, uvec2 nearest, uint group)
{
    int across = int(params.samples_across);
    sample_set found = sample_set(0, 0);
    for (int y = -1; y <= across; y++) {
        for (int x = -1; x <= across; x++) {
            uvec2 seen = sample_at(corner + ivec2(x, y));
            uint64_t bit = uint64_t(1) << (8 * y + x + 9);
            if (is_in_group(seen, nearest, group))
                found.own |= bit;
            else if (seen.y > nearest.y)
                found.nearer |= bit;
        }
    }
    return found;
}

// The silhouette passes between each sample of the group and each neighbour that lies behind it.
bool trace(sample_set found, inout outlined_pixel result)
{
    int across = int(params.samples_across);
    vec2 point = vec2(0);
    vec2 outward = vec2(0);
    float crossings = 0;
    for (int i = 0; i < across * across; i++) {
        ivec2 place = ivec2(i % across, i / across);
        if (!has(found.own, place))
            continue;

        result.coverage += 1.0 / (across * across);
        [[unroll]] for (int side = 0; side < 4; side++)
        {
            ivec2 way = (side < 2 ? ivec2(1, 0) : ivec2(0, 1)) * (side % 2 * 2 - 1);
            if (!has(found.own | found.nearer, place + way)) {
                point += vec2(place) + 0.5 + 0.5 * vec2(way);
                outward += vec2(way);
                crossings++;
            }
        }
    }
    result.edge =
        packSnorm4x8(vec4(point / (max(crossings, 1) * across) - 0.5, normalize_or(vec3(outward, 0), vec3(0)).xy));
    return crossings > 0;
}

void main()
{
    if (gl_LocalInvocationIndex < 2)
        edge_bits[gl_LocalInvocationIndex] = 0;
    barrier();

    int across = int(params.samples_across);
    ivec2 corner = ivec2(gl_GlobalInvocationID.xy) * across;
    uvec2 nearest = uvec2(0);
    for (int i = 0; i < across * across; i++) {
        uvec2 seen = sample_at(corner + ivec2(i % across, i / across));
        nearest = seen.y > nearest.y ? seen : nearest;
    }

    outlined_pixel result = outlined_pixel(0, 0, 0, 0);
    if (nearest.y != 0) {
        result.outline = outline_of(nearest);
        result.distance_m = distance_from_depth(params.views.at[gl_WorkGroupID.z], uintBitsToFloat(nearest.y));
        if (trace(classify(corner, nearest, group_of(params.tables, result.outline)), result))
            atomicOr(edge_bits[gl_LocalInvocationIndex / 32], 1u << gl_LocalInvocationIndex % 32);
    }
    params.tables.pixels.at[pixel_index(params.tables, gl_GlobalInvocationID.xy)] = result;

    barrier();
    if (gl_LocalInvocationIndex == 0)
        params.tables.tiles.at[tile_index(params.tables, gl_WorkGroupID.xy)] = uvec2(edge_bits[0], edge_bits[1]);
}
