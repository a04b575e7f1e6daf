// Hands a pixel's hit to the surface functions of terrain and grass.
#include "scene/land/ground.glsl"

// Returns how much of its specular layer is left. Plants hide each other's, most of all at a slant.
float paint_ground(gpu_scene scene, gpu_view view, hit found, gpu_material_pointer material, inout surface_input point,
                   inout material_values values, out float softness_m)
{
    const float steepest_face = 0.15; // A skirt's face is not the ground's.
    point.normal = patch_normal(found.instance.ground, found.rest * found.weights);
    if (point.face_normal.y < steepest_face)
        point.face_normal = point.normal;

    mat2x3 edges = mat2x3(found.now[1] - found.now[0], found.now[2] - found.now[0]);
    ground_pixel pixel =
        ground_pixel(view.cell, view.offset + found.now * found.weights, edges * found.weights_across.yz,
                     edges * found.weights_down.yz, point.normal, found.toward_eye);
    return ground_paint(scene, gpu_ground_pointer(material.at[0].land), pixel, point.color, values, softness_m);
}

void dull(inout surface point, float share)
{
    point.reflectance *= share;
    point.grazing_reflectance *= share;
}

// Returns its colour. To shadows and bounce light, a blade's face is the ground's, or they would be all noise.
vec3 paint_blade(hit found, vec3 tint, inout surface point)
{
    vec3 rest = found.rest * found.weights;
    blade own = blade_of(found.instance, rest);
    sward region = found.instance.region;
    blade_look look =
        blade_surface(region, own, blade_bend(region, own, found.instance.now.air).xy, rest, found.toward_eye);

    const vec3 through_leaf = vec3(1.1, 1.05, 0.5);
    point.albedo = min(look.color * tint, 1);
    point.transmitted = min(point.albedo * through_leaf * look.translucency, 1 - point.albedo);
    point.normal = look.normal;
    point.face_normal = look.ground_normal;
    point.roughness = look.roughness;
    point.is_mirror = false;
    point.occlusion = look.occlusion;
    dull(point, look.translucency);
    point.role = ROLE_CASTS_NONE;
    return point.albedo;
}
