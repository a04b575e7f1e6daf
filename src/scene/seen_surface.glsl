// From a word of the visibility buffer to the surface that it stands for, for the resolve and for forward shading.
#ifndef SCENE_SEEN_SURFACE_GLSL
#define SCENE_SEEN_SURFACE_GLSL

#include "scene/attributes.glsl"
#include "scene/decals/decals.glsl"
#include "scene/weather/weathering.glsl"
#include "shading/visibility_shared.h"

#ifdef AS_TEMPLATE
#include "scene/user_surface.glsl"
#else
#include "scene/land/land_surface.glsl"
#endif

const bool has_weather = first_switch;
const bool has_decals = second_switch;

struct resolved {
    surface point;
    surface_input attributes;
    gpu_material_pointer material;
    vec4 base_color;
    float scale; // From the mesh's units to metres.
    float distance_m;
    float dent_m; // What a footprint adds to that. Light and shadow go by the untouched surface.
    vec2 velocity_px;
    uvec3 numbers; // Object, node and material.
};

uint shadow_role(uint instance_flags)
{
    if ((instance_flags & INSTANCE_CASTS_SHADOW) == 0)
        return ROLE_CASTS_NONE;
    return (instance_flags & INSTANCE_GLOWS) != 0 ? ROLE_MAY_BE_SHADE : ROLE_CASTS;
}

// In these, `program` is a constant of the shader: the costliest material program that it serves.
hit seen_hit(gpu_scene scene, gpu_view view, visible_cluster visible, uvec2 seen, vec2 position_px, float footprint_px,
             uint program)
{
    posed_instance posed = instance_pose(scene, scene.instances.at[visible.instance], view, program);
    cluster source = cluster_open(visible.data);
    return find_hit(source, posed, cluster_triangle(source, seen.x % CLUSTER_MAX_TRIANGLES), view, position_px,
                    footprint_px);
}

void apply_weather(gpu_scene scene, gpu_view view, hit found, uint instance_flags, float softness_m,
                   inout resolved result)
{
    mat2x3 edges = mat2x3(found.now[1] - found.now[0], found.now[2] - found.now[0]);
    float pixel_m = sqrt(length(edges * found.weights_across.yz) * length(edges * found.weights_down.yz));
    exposed_place place = exposed_place(view.cell, view.offset + found.now * found.weights, result.attributes.normal,
                                        found.toward_eye, pixel_m, softness_m);
    gpu_weather_pointer weather = scene.side.at[0].weather;
    weathering done = weather_surface(weather, place, instance_flags, result.point);
    result.base_color.rgb = mix(result.base_color.rgb, SNOW_ALBEDO, done.snow);
    result.dent_m =
        done.rise_m * dot(found.toward_eye, view.forward) / max(dot(found.toward_eye, result.point.face_normal), 0.1);
}

void apply_decals(gpu_scene scene, gpu_view view, hit found, gpu_instance instance, vec3 normal,
                  inout material_values values)
{
    mat2x3 edges = mat2x3(found.now[1] - found.now[0], found.now[2] - found.now[0]);
    lay_decals(scene,
               marked_place(view.cell, view.offset + found.now * found.weights, edges * found.weights_across.yz,
                            edges * found.weights_down.yz, normal, object_layers(scene, instance),
                            instance.object_number),
               values);
}

resolved resolve_hit(gpu_scene scene, gpu_view view, visible_cluster visible, uvec2 seen, hit found, uint program)
{
    bool serves_ground = (program & MATERIAL_GROUND) != 0;
    program %= MATERIAL_PROGRAMS;
    bool is_textured = program >= MATERIAL_TEXTURED;
    gpu_instance instance = scene.instances.at[visible.instance];
    resolved result;
    result.material = SKIP(gpu_material, scene.materials, instance.material);
    result.attributes = hit_attributes(found, instance.placement.flags, result.material, is_textured);
    vec4 vertex_color = result.attributes.color;
    vec3 own_emission = vec3(0);
    if (object_has_look(instance)) {
        gpu_look_pointer look = object_look(scene, instance);
        result.attributes.color.rgb *= look.at[0].tint;
        own_emission = look.at[0].emission;
    }

    relief_point relief;
    if (program >= MATERIAL_RICH)
        relief = material_relief(scene, result.material, result.attributes);
    material_values values = material_sample(scene, result.material, result.attributes, is_textured);
    values.emission += own_emission;
    float softness_m = has_weather ? result.material.at[0].softness_m : 0;
#ifdef AS_TEMPLATE
    shader_paint(found, result.attributes, vertex_color, values);
#else
    float sheen = 1;
    if (serves_ground && (instance.placement.flags & INSTANCE_GROUND) != 0)
        sheen = paint_ground(scene, view, found, result.material, result.attributes, values, softness_m);
#endif
    if (has_decals && gpu_address(scene.side.at[0].decals) != 0 && (instance.placement.flags & INSTANCE_GRASS) == 0)
        apply_decals(scene, view, found, instance, result.attributes.normal, values);

    result.base_color = values.base_color;
    result.point = material_surface(scene, result.material, result.attributes, values, is_textured);
    if (program >= MATERIAL_RICH) {
        material_add_lobes(scene, result.material, result.attributes, result.point);
        result.point.rich.relief = relief;
    }
    result.point.role = shadow_role(instance.placement.flags);
#ifndef AS_TEMPLATE
    dull(result.point, sheen);
    if (found.instance.is_grass)
        result.base_color.rgb = paint_blade(found, result.attributes.color.rgb, result.point);
#endif
    result.point.receives_shadow = (instance.placement.flags & INSTANCE_IGNORES_SHADOWS) == 0;
    result.scale = instance.scale;
    result.velocity_px = velocity_px(project(view.clip_from_eye, found.now * found.weights),
                                     project(view.last_clip_from_eye, found.last * found.weights));
    result.numbers = hit_numbers(found, instance, result.material);

    // The ray's own distance is free of snapping and clipping, but is wild where it grazes a triangle.
    float drawn_m = distance_from_depth(view, uintBitsToFloat(seen.y));
    result.distance_m = abs(found.distance_m - drawn_m) < 0.01 * abs(drawn_m) ? found.distance_m : drawn_m;

    result.dent_m = 0;
    if (has_weather && gpu_address(scene.side.at[0].weather) != 0)
        apply_weather(scene, view, found, instance.placement.flags, softness_m, result);
    return result;
}

bool is_shaded(visible_cluster visible)
{
    return (VISIBLE_FLAGS(visible) & INSTANCE_SHADED) != 0;
}

uint material_program(visible_cluster visible)
{
    return VISIBLE_FLAGS(visible) >> INSTANCE_MATERIAL_SHIFT & 7;
}

#endif
