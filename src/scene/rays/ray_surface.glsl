// The whole surface at a ray's hit, by the functions that resolve a pixel. Waves are at rest, and users' shaders are
// left out.
#ifndef SCENE_RAY_SURFACE_GLSL
#define SCENE_RAY_SURFACE_GLSL

#include "scene/rays/ray_lights.glsl"
#include "scene/seen_surface.glsl"

// A view of one pixel, `width_m` wide, that looks along the ray from where it hit.
gpu_view view_along(tracer world, ray_query query, vec3 position, float width_m)
{
    mat3 axes = frame_around(query.direction);
    gpu_view view;
    view.cell = world.cell;
    view.offset = world.offset + position;
    view.perspective = 0;
    view.right = axes[0];
    view.down = axes[1];
    view.forward = axes[2];
    view.focal_px = 1 / max(width_m, 1e-12);
    view.axis_px = vec2(0);
    view.motion_step = 0;
    return view;
}

// It faces the ray, whichever side was met. Its velocity means nothing.
resolved resolve_ray_hit(tracer world, ray_query query, ray_hit found, hit_place place, float width_m, uint program)
{
    gpu_scene scene = world.tables.at[0].scene;
    gpu_instance instance = scene.instances.at[found.instance];
    gpu_view view = view_along(world, query, place.position, width_m);
    cluster source = triangle_cluster(scene, instance.mesh, found.triangle);
    posed_instance posed = instance_pose(scene, instance, view, program & MATERIAL_GROUND);
    if ((program & MATERIAL_PLANTS) != 0)
        instance_put_on_skin(scene, instance, false, posed);
    hit met = find_hit(source, posed, triangle_vertices(found.triangle), view, vec2(0), 1);
    met.weights = vec3(1 - found.weights.x - found.weights.y, found.weights);

    resolved seen = resolve_hit(scene, view, visible_cluster(source.data, found.instance, 0), uvec2(0), met, program);
    float side = dot(seen.point.face_normal, place.normal) < 0 ? -1 : 1;
    seen.point.face_normal *= side;
    seen.point.normal *= side;
    seen.point.rich.coat_normal *= side;
    seen.distance_m = found.distance_m;
    return seen;
}

#endif
