// What the passes for users' materials share: their parameters, and a pixel's samples and layers as one run of planes.
#include "features/resolve/resolve_shared.h"
#include "scene/pixel_samples.glsl"
#include "scene/seen_surface.glsl"
#include "shading/list.glsl"

layout(local_size_x = MATERIAL_TILE_PX, local_size_y = MATERIAL_TILE_PX) in;
PARAMETERS(user_material_params);

plane_stack solid_planes(user_material_job job)
{
    return plane_stack(job.pixels, job.clusters, job.size);
}

pixel_sample take_plane(user_material_job job, ivec3 pixel, uint plane)
{
    if (plane < job.samples)
        return sample_at(solid_planes(job), pixel, plane);
    return sample_at(plane_stack(job.layers, job.layer_clusters, job.size), pixel, plane - job.samples);
}

// MOST_SHADERS if it has none.
uint shader_of(pixel_sample taken)
{
    if (!is_shaded(taken.visible))
        return MOST_SHADERS;
    return material_shading(params.scene, params.scene.instances.at[taken.visible.instance].material).at[0].shader;
}
