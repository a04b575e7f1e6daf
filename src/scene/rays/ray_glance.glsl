// Lights a ray's hit cheaply, as a matt surface with blurred textures: for light that bounces on.
#ifndef SCENE_RAY_GLANCE_GLSL
#define SCENE_RAY_GLANCE_GLSL

#include "scene/land/ground_cover.glsl"
#include "scene/rays/ray_lights.glsl"
#include "scene/weather/shelter.glsl"
#include "shading/random.glsl"

const float COARSE_MASK_TEXELS = 64 * 64;

struct glance {
    hit_place place;
    vec3 albedo, emission;
    float translucency;
    bool receives_shadow;
    float polish;    // From 0 to 1: how nearly it is a metal mirror, which a matt surface is a poor likeness of.
    float roughness; // Only if it has any polish.
};

// Textures are read from the mips that have about `texel_count` texels.
glance glance_at(tracer world, ray_query query, ray_hit found, float texel_count)
{
    gpu_scene scene = world.tables.at[0].scene;
    gpu_instance instance = scene.instances.at[found.instance];
    gpu_material_pointer material = SKIP(gpu_material, scene.materials, instance.material);
    cluster source = triangle_cluster(scene, instance.mesh, found.triangle);
    uvec3 vertices = triangle_vertices(found.triangle);
    vec3 weights = vec3(1 - found.weights.x - found.weights.y, found.weights);

    glance seen = glance(
        place_of_hit(world, query, found), glance_at_color(scene, material, source, vertices, weights, texel_count).rgb,
        material.at[0].emission *
            glance_at_texture(scene, material, SLOT_EMISSION, source, vertices, weights, texel_count).rgb,
        (instance.placement.flags & INSTANCE_THIN) != 0 ? material.at[0].lobes.translucency : 0,
        (instance.placement.flags & INSTANCE_IGNORES_SHADOWS) == 0, 0, 1);
    if ((instance.placement.flags & INSTANCE_GROUND) != 0) {
        gpu_ground_pointer ground = gpu_ground_pointer(material.at[0].land);
        seen.albedo = ground_glance(
            scene, ground, ground_position(ground, world.cell, world.offset + seen.place.position),
            abs(seen.place.normal), cluster_has_colors(source) ? 1 - cluster_color(source, vertices.x).a : 0);
    }
    if (material.at[0].metallic > 0) {
        vec4 finish =
            glance_at_texture(scene, material, SLOT_METALLIC_ROUGHNESS, source, vertices, weights, texel_count);
        seen.roughness = material.at[0].roughness * finish.g;
        seen.polish = material.at[0].metallic * finish.b * saturate(1.5 - 2.5 * seen.roughness);
    }
    if (object_has_look(instance)) {
        seen.albedo *= object_look(scene, instance).at[0].tint;
        seen.emission += object_look(scene, instance).at[0].emission;
    }

    gpu_weather_pointer weather = scene.side.at[0].weather;
    if (gpu_address(weather) != 0 && (instance.placement.flags & INSTANCE_SHEDS_WEATHER) == 0)
        seen.albedo =
            weathered_albedo(weather, world.cell, world.offset + seen.place.position, seen.place.normal, seen.albedo);

    // A dielectric's specular layer gives back about 8% of light from all round, in white.
    float specular =
        2 * material.at[0].dielectric_reflectance * material.at[0].specular * (1 - material.at[0].metallic);
    seen.albedo = mix(min(seen.albedo, 1), vec3(1), min(specular, 1));
    return seen;
}

glance glance_at(tracer world, ray_query query, ray_hit found)
{
    return glance_at(world, query, found, 32 * 32);
}

// What a light gives a glance, if the ray finds nothing.
struct light_test {
    ray_query ray;
    vec3 radiance;
};

light_test test_light(glance seen, light_pick pick, inout uint seed)
{
    float cosine = dot(seen.place.normal, pick.toward);
    vec3 origin = seen.place.position + seen.place.normal * (cosine > 0 ? seen.place.slack_m : -seen.place.slack_m);
    ray_query ray = shadow_ray(pick, origin, vec2(next_random(seed), next_random(seed)), RAY_PASSES_GLASS, seed);
    if (!pick.casts_shadow || !seen.receives_shadow)
        ray.reach_m = 0;

    float share = cosine > 0 ? cosine * (1 - seen.translucency) : -cosine * seen.translucency;
    return light_test(ray, seen.albedo * pick.lux * (share / PI));
}

// 0 is a sun, and 1 a lamp.
light_test test_some_light(tracer world, gpu_lighting light, glance seen, uint kind, inout uint seed)
{
    vec3 side = seen.translucency > 0 ? vec3(0) : seen.place.normal;
    float random = next_random(seed);
    return test_light(seen,
                      kind == 0 ? pick_sun(world, light, seen.place.position, side, random)
                                : pick_lamp(world, seen.place.position, side, random),
                      seed);
}

#endif
