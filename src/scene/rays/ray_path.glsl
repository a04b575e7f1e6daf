// The steps of a path, for the path tracer and for baking. Suns and lamps are sampled at every surface; the sky and
// what glows are found by the paths themselves. The variant is as path_variant gives it.
//
// No path can find a light that is a point through bent glass, so once a path has been scattered, glass spreads light
// over a small cone, and mirrors are roughened: Kaplanyan and Dachsbacher, "Path Space Regularization for Holistic and
// Robust Light Transport" (2013).
#include "scene/rays/ray_scatter.glsl"
#include "scene/rays/ray_surface.glsl"
#include "shading/far_air.glsl"
#include "shading/lighting.glsl"

const uint program = variant % MATERIAL_PROGRAMS;
const bool has_glass = (variant & PATHS_GLASS) != 0;
const bool sees_air = (variant & PATHS_AIR) != 0;

const uint MOST_BOUNCES = 48;
const float ALL_TEXELS = 1e12;
const float CAUSTIC_CONE = 0.0015; // About 3 degrees.
const float SCATTERED_ROUGHNESS = 0.3;
const float SCATTERED_SPREAD = 0.02; // In radians. It only picks textures' mips.

struct path {
    ray_query ray;
    vec3 radiance, throughput;
    float width_m, spread;
    bool is_scattered; // By anything but a mirror or clear glass.
    bool sees_sun;     // No surface so far has sampled the lights for this direction.
    float metering;
    uint index, seed;
};

vec2 next_pair(inout path walk)
{
    walk.seed = hash(walk.seed + 1);
    return sobol_point(walk.index, walk.seed);
}

// What a surface does with light that passes into it.
struct glazing {
    vec3 passed;
    vec3 direction;
    bool is_solid;
};

// Takes from the surface's albedo what goes through instead. From inside solid glass, it also settles whether the path
// is reflected.
glazing open_glass(inout path walk, tracer world, gpu_lighting light, inout resolved seen, bool is_front)
{
    gpu_material_pointer material = seen.material;
    float transmission =
        material.at[0].transmission * material_texel(world.tables.at[0].scene, material, SLOT_TRANSMISSION,
                                                     seen.attributes, program >= MATERIAL_TEXTURED)
                                          .r;
    vec3 way = walk.ray.direction;
    brdf lobes = brdf_prepare(seen.point, -way, light.reflectance_table);
    glazing glass =
        glazing(transmission * lobes.diffuse, way, material.at[0].transmission > 0 && material.at[0].thickness > 0);
    seen.point.albedo *= 1 - transmission;

    float ior = material.at[0].ior;
    vec3 facet = visible_facet(lobes.normal, -way, square(seen.point.roughness), next_pair(walk));
    if (!glass.is_solid) {
        vec3 turned = reflect(reflect(way, facet), lobes.normal);
        glass.direction = normalize(mix(way, turned, saturate(2 * ior - 2)));
        return glass;
    }

    float ratio = is_front ? 1 / ior : ior;
    glass.direction = refract(way, facet, ratio);
    if (!is_front) {
        bool reflects = next_pair(walk).x < dielectric_reflectance(saturate(dot(facet, -way)), ratio);
        glass = glazing(vec3(1), reflects ? reflect(way, facet) : glass.direction, true);
        walk.throughput *= exp(-material.at[0].extinction_per_m * seen.distance_m);
        seen.point.albedo = seen.point.reflectance = seen.point.emission = vec3(0);
        seen.point.grazing_reflectance = 0;
    }
    return glass;
}

vec3 start_toward(hit_place place, vec3 direction)
{
    return place.position + place.normal * (dot(direction, place.normal) > 0 ? place.slack_m : -place.slack_m);
}

// Adds a sun's light and a lamp's. Returns the way to one that solid glass hides, or zero.
vec3 add_lights(inout path walk, tracer world, gpu_lighting light, hit_place place, surface point, lobe_stack stack,
                glazing glass)
{
    bool has_caustic = has_glass && glass.is_solid && walk.is_scattered;
    vec3 side = stack.is_thin || has_caustic ? vec3(0) : stack.base.normal;
    vec2 choices = next_pair(walk);
    vec3 guide = vec3(0);
    for (uint kind = 0; kind < 2; kind++) {
        light_pick pick = kind == 0 ? pick_sun(world, light, place.position, side, choices.x)
                                    : pick_lamp(world, place.position, side, choices.y);
        vec2 on_source = next_pair(walk);
        if (pick.lux == vec3(0))
            continue;

        vec3 response =
            stack_exposure(stack, pick.toward, pick.sine) > 0 ? stack_respond(stack, pick.toward, pick.sine) : vec3(0);
        if (has_caustic)
            response += glass.passed * cone_density(glass.direction, CAUSTIC_CONE, pick.toward);
        ray_query ray = shadow_ray(pick, start_toward(place, pick.toward), on_source, RAY_PASSES_THIN_GLASS,
                                   walk.seed + walk.index);
        ray_hit blocker = no_hit(0);
        if (response != vec3(0) && pick.casts_shadow && point.receives_shadow)
            blocker = trace(world, ray, ALL_TEXELS);

        if (blocker.instance == NO_HIT)
            walk.radiance += walk.throughput * response * pick.lux * blocker.tint;
        else if (has_glass &&
                 (world.tables.at[0].scene.instances.at[blocker.instance].placement.flags & INSTANCE_GLASS) != 0)
            guide = pick.toward;
    }
    return guide;
}

// False if the path ends.
bool scatter(inout path walk, hit_place place, surface point, lobe_stack stack, glazing glass, vec3 guide)
{
    const float mirror_roughness = 0.1;
    mixture lobes = mixture_of(stack, point, guide);
    float glass_share = largest(glass.passed);
    float total = mixture_total(lobes) + glass_share;
    vec2 choices = next_pair(walk);
    vec2 random = next_pair(walk);
    bool passes = choices.x * total < glass_share;
    bool is_glossy = true;

    vec3 direction = glass.direction;
    vec3 weight = glass.passed / glass_share;
    if (!passes) {
        direction = mixture_direction(lobes, stack, choices.x * total - glass_share, random, is_glossy);
        bool is_possible = stack.is_thin || min(dot(direction, place.normal), stack_exposure(stack, direction, 0)) > 0;
        weight = is_possible ? stack_respond(stack, direction, 0) / max(mixture_density(lobes, stack, direction), 1e-20)
                             : vec3(0);
    }

    walk.sees_sun = walk.sees_sun && passes;
    walk.is_scattered = walk.is_scattered || !is_glossy || point.roughness > mirror_roughness;
    walk.spread = max(walk.spread, is_glossy ? min(square(point.roughness), SCATTERED_SPREAD) : SCATTERED_SPREAD);
    walk.ray = ray_query(start_toward(place, direction), direction, ENDLESS_M, 0, walk.seed + walk.index, vec3(0));

    // Russian roulette, for paths that have grown faint.
    const float sure_throughput = 0.25;
    walk.throughput *= weight * total;
    float survival = min(largest(walk.throughput) / sure_throughput, 1);
    walk.throughput /= survival;
    return choices.y < survival && total > 0 && direction != vec3(0);
}

struct meeting {
    hit_place place;
    surface point;
    glazing glass;
};

// False if the path ends there.
bool open_surface(inout path walk, tracer world, gpu_lighting light, gpu_view view, ray_hit found, bool is_first,
                  out meeting met)
{
    met.place = place_of_hit(world, walk.ray, found);
    walk.width_m += walk.spread * found.distance_m;
    resolved seen = resolve_ray_hit(world, walk.ray, found, met.place, walk.width_m,
                                    program + ((variant & PATHS_GROUND) != 0 ? MATERIAL_GROUND : 0) +
                                        ((variant & PATHS_SKINS) != 0 ? MATERIAL_PLANTS : 0));
    if (seen.point.model == MODEL_UNLIT && !walk.is_scattered) {
        walk.radiance += walk.throughput * unlit_radiance(light, view, seen.point);
        walk.metering = is_first ? -1 : walk.metering;
        return false;
    }

    met.glass = glazing(vec3(0), walk.ray.direction, false);
    if (has_glass)
        met.glass = open_glass(walk, world, light, seen, met.place.is_front);
    met.point = seen.point;
    return true;
}

// False if the path ends.
bool leave_surface(inout path walk, tracer world, gpu_lighting light, meeting met, bool is_first)
{
    surface point = met.point;
    point.is_mirror = point.is_mirror && !walk.is_scattered;
    if (walk.is_scattered) {
        point.roughness = max(point.roughness, SCATTERED_ROUGHNESS);
        point.rich.coat_roughness = max(point.rich.coat_roughness, SCATTERED_ROUGHNESS);
    }

    const uint served = program == MATERIAL_RICH ? LOBES_RICH : LOBES_THIN;
    lobe_stack stack = stack_prepare(point, -walk.ray.direction, light.reflectance_table, served);
    walk.radiance += walk.throughput * point.emission * (served == LOBES_RICH ? stack.under_coat : 1);
    vec3 guide = add_lights(walk, world, light, met.place, point, stack, met.glass);
    if (is_first)
        walk.metering = metering_factor(point, walk.radiance);
    return scatter(walk, met.place, point, stack, met.glass, guide);
}

void add_sky(inout path walk, gpu_lighting light, gpu_view view)
{
    // Only the cube has the clouds and the layers.
    gpu_sky sky = light.sky;
    if (sees_air && (has_clouds(light) || light.air.at[0].layers.count > 0)) {
        walk.radiance += walk.throughput * sky_reflection(sky, walk.ray.direction, 0);
        return;
    }

    sky.sun_lux *= float(walk.sees_sun && !walk.is_scattered);
    walk.radiance += walk.throughput * sky_seen(sky, walk.ray.direction,
                                                max(walk.spread, view.perspective > 0 ? 1 / view.focal_px : 1e-3));
}
