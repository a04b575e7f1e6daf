// The samples of a pixel, and the triangles that they show.
#ifndef SCENE_PIXEL_SAMPLES_GLSL
#define SCENE_PIXEL_SAMPLES_GLSL

#include "asset/cluster_shared.h"
#include "shading/visibility_shared.h"

// Where a multisampled pixel's centre is, from its first sample.
const vec2 FIRST_SAMPLE_TO_CENTRE_PX = vec2(0.125, 0.375);

// A visibility buffer, or the layers: a plane of all views' pixels for each sample or layer.
struct plane_stack {
    uvec2_pointer words;
    visible_cluster_pointer clusters;
    uvec3 size;
};

struct pixel_sample {
    uvec2 seen;
    visible_cluster visible; // Zero for the sky.
};

uint place_in_planes(uvec3 size, ivec3 pixel, uint plane)
{
    return ((plane * size.z + pixel.z) * size.y + pixel.y) * size.x + pixel.x;
}

pixel_sample sample_at(plane_stack planes, ivec3 pixel, uint plane)
{
    uvec2 seen = planes.words.at[place_in_planes(planes.size, pixel, plane)];
    pixel_sample taken = pixel_sample(seen, visible_cluster(0, 0, 0));
    if (seen.y != 0)
        taken.visible = planes.clusters.at[seen.x >> VISIBILITY_TRIANGLE_BITS];
    return taken;
}

// A bit for each sample that shows the same triangle, or the sky too. Each sample has slots of its own.
uint samples_like(plane_stack planes, ivec3 pixel, pixel_sample model, uint sample_count)
{
    uint alike = sample_count > 1 ? 0u : 1u;
    for (uint i = 0; sample_count > 1 && i < sample_count; i++) {
        pixel_sample other = sample_at(planes, pixel, i);
        alike |= uint(other.visible.data == model.visible.data && other.visible.instance == model.visible.instance &&
                      (other.seen.x ^ model.seen.x) % CLUSTER_MAX_TRIANGLES == 0)
                 << i;
    }
    return alike;
}

#endif
