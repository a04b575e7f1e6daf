// The volumes that hold an instance and its clusters, however they are deformed.
#ifndef SCENE_BOUNDS_GLSL
#define SCENE_BOUNDS_GLSL

#include "scene/vertex.glsl"
#include "shading/volume.glsl"

volume instance_volume(gpu_instance instance, gpu_mesh mesh, pose posed)
{
    mat3 axes = pose_linear(posed);
    vec3 half_size = mesh.half_size + instance.padding;
    return volume(pose_point(posed, mesh.centre),
                  mat3(axes[0] * half_size.x, axes[1] * half_size.y, axes[2] * half_size.z),
                  (mesh.radius + instance.padding) * instance.scale);
}

volume cluster_volume(gpu_instance instance, cluster_bounds bounds, pose posed)
{
    float radius = bounds.radius + instance.padding;
    return volume(pose_point(posed, bounds.centre), pose_linear(posed) * radius, radius * instance.scale);
}

#endif
