#version 460
// Counts the pixels whose rays meet a query's box, those with nothing in front of it, and those that show its object.
#include "gpu/prelude.glsl"

#include "features/queries/queries_shared.h"
#include "shading/list.glsl"
#include "shading/volume.glsl"

layout(local_size_x = QUERY_GROUP_THREADS) in;
PARAMETERS(answer_params);

// The last query whose groups start no later than this one.
uint find_query(uint group)
{
    uint index = 0;
    for (uint count = params.query_count; count > 1; count -= count / 2)
        index += params.queries.at[index + count / 2].first_group <= group ? count / 2 : 0;
    return index;
}

vec2 span_in_box(ray sight, mat3 axes, vec3 centre, vec3 half_size)
{
    return box_span((sight.origin - centre) * axes, sight.direction * axes, half_size);
}

void main()
{
    const float least_half_px = 0.72; // Half a pixel's diagonal, so that even a point covers a pixel's centre.
    const float slack_px = 2;         // A simplified mesh may stand this far out of its box.
    if (list_group() >= params.group_count)
        return;

    uint index = find_query(list_group());
    gpu_query box = params.queries.at[index];
    gpu_view view = params.views.at[box.view];
    mat3 axes = mat3(box.axes[0], box.axes[1], box.axes[2]);
    float pixel_m = view_spread(view, max(dot(view.forward, box.centre), 0)) / view.focal_px;
    vec3 half_size = max(box.half_size, least_half_px * pixel_m);
    vec3 outer = half_size + slack_px * pixel_m;
    volume bounds = volume(box.centre, mat3(axes[0] * outer.x, axes[1] * outer.y, axes[2] * outer.z), length(outer));
    ivec4 pixels = volume_footprint(bounds, view.clip_from_eye, view.size).pixels;
    float near_m = distance_from_depth(view, 1);

    uvec3 counts = uvec3(0);
    ivec2 size = max(pixels.zw - pixels.xy + 1, 0);
    uint first = (list_group() - box.first_group) * QUERY_GROUP_THREADS + gl_LocalInvocationIndex;
    for (uint i = first; i < size.x * size.y; i += box.group_count * QUERY_GROUP_THREADS) {
        uvec2 pixel = pixels.xy + uvec2(i % size.x, i / size.x);
        uvec2 seen = params.pixels.at[(box.view * view.size.y + pixel.y) * view.size.x + pixel.x];
        bool is_own = false;
        if (seen.y != 0 && box.object_number != 0) {
            uint instance = params.clusters.at[seen.x >> VISIBILITY_TRIANGLE_BITS].instance;
            is_own = params.scene.instances.at[instance].object_number == box.object_number;
        }

        vec2 span = span_in_box(view_ray(view, vec2(pixel) + 0.5), axes, box.centre, half_size);
        bool is_covered = span.y >= max(span.x, near_m);
        bool is_hidden =
            seen.y != 0 && !is_own && distance_from_depth(view, uintBitsToFloat(seen.y)) < span.x - pixel_m;
        counts += uvec3(is_covered, is_covered && !is_hidden, is_own);
    }

    counts = subgroupAdd(counts);
    if (subgroupElect() && counts != uvec3(0)) {
        atomicAdd(params.tallies.at[index].covered, counts.x);
        atomicAdd(params.tallies.at[index].unhidden, counts.y);
        atomicAdd(params.tallies.at[index].shown, counts.z);
    }
}
