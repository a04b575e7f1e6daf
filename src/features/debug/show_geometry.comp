#version 460
// Colours each pixel by its cluster, its level of detail, its overdraw or its rasteriser.
#include "gpu/prelude.glsl"

#include "features/debug/debug_shared.h"
#include "shading/common.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(show_geometry_params);

// 0 is red, a third green and two thirds blue.
vec3 hue(float turns)
{
    return clamp(abs(fract(turns + vec3(0, 2, 1) / 3) * 6 - 3) - 1, 0, 1);
}

vec3 overdraw_color(uint fragments)
{
    const float octaves_to_red = 4;
    float octaves = log2(max(fragments, 1));
    return fragments == 0 ? vec3(0)
                          : mix(hue(2.0 / 3 * saturate(1 - octaves / octaves_to_red)), vec3(1),
                                saturate((octaves - octaves_to_red) / 2));
}

vec3 color_at(uint index)
{
    if (params.shown == DEBUG_VIEW_OVERDRAW)
        return overdraw_color(uint(params.traces.at[index].fragments));

    uvec2 seen = params.pixels.at[index];
    if (seen.y == 0)
        return vec3(0);

    // Slots and addresses change between runs, but a cluster's first words do not.
    visible_cluster visible = params.clusters.at[seen.x >> VISIBILITY_TRIANGLE_BITS];
    uvec4 words = uvec4_pointer(visible.data).at[0] + uvec4_pointer(visible.data).at[1];
    uint name = hash(visible.instance + hash(words.x + hash(words.y + hash(words.z))));
    float shade = 0.7 + 0.3 * hash(name + seen.x % (1 << VISIBILITY_TRIANGLE_BITS)) / 4294967296.0;
    if (params.shown == DEBUG_VIEW_CLUSTERS)
        return shade * mix(vec3(0.15), vec3(1), unpackUnorm4x8(name).rgb);
    if (params.shown == DEBUG_VIEW_LOD)
        return shade * (VISIBLE_LEVEL(visible) == 0 ? vec3(1) : hue((VISIBLE_LEVEL(visible) - 1) / 6.0));

    const vec3 by_drawer[] = vec3[](vec3(0), vec3(0, 1, 0), vec3(1, 1, 0), vec3(1, 0, 0), vec3(0, 0.4, 1));
    return shade * by_drawer[min(uint(params.traces.at[index].nearest), DRAWN_BY_HARDWARE)];
}

void main()
{
    uvec3 pixel = gl_GlobalInvocationID;
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (all(lessThan(pixel.xy, view.size)))
        imageStore(images[view.target], ivec3(pixel.xy, 0),
                   vec4(color_at((pixel.z * view.size.y + pixel.y) * view.size.x + pixel.x), 1));
}
