#version 460
// Follows one path from each pixel, and adds it to the pixel's mean.
#include "gpu/prelude.glsl"

#include "features/paths/paths_shared.h"
#include "scene/rays/ray_path.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(paths_params);

bool shows_particle(gpu_view view, ivec3 pixel)
{
    uvec2 seen = params.pixels.at[(pixel.z * view.size.y + pixel.y) * view.size.x + pixel.x];
    return seen.y != 0 &&
           instance_is_particle(
               params.rays.at[0].scene.instances.at[params.clusters.at[seen.x >> VISIBILITY_TRIANGLE_BITS].instance]);
}

// Water and particles are in no tree, so only a camera's ray meets them, where the rasteriser drew them. False if it
// drew neither.
bool open_drawn(inout path walk, gpu_lighting light, gpu_view view, vec2 position_px, out meeting met)
{
    const float rounding = 1e-5;
    ivec3 pixel = ivec3(position_px, gl_WorkGroupID.z);
    vec4 passing = (variant & PATHS_WATER) != 0 ? texelFetch(textures[params.water], pixel, 0) : vec4(0);
    if (passing.a == 0 && ((variant & PATHS_PARTICLES) == 0 || !shows_particle(view, pixel)))
        return false;

    met.point =
        gbuffer_unpack(texelFetch(uint_textures[params.normals], pixel, 0).xy,
                       texelFetch(uint_textures[params.material], pixel, 0).xy, (variant & PATHS_PARTICLES) != 0);
    met.point.rich.coat = met.point.rich.anisotropy = met.point.rich.sheen_roughness = met.point.rich.relief.depth = 0;
    met.point.rich.fibre.share = 0;
    met.point.rich.sheen = vec3(0);
    vec3 position = view_position(view, position_px, texelFetch(textures[params.depth], pixel, 0).x);
    met.place = hit_place(position, met.point.face_normal, true, rounding * length(position));
    walk.width_m += walk.spread * length(position);

    brdf lobes = brdf_prepare(met.point, -walk.ray.direction, light.reflectance_table);
    vec3 facet = visible_facet(lobes.normal, -walk.ray.direction, square(met.point.roughness), next_pair(walk));
    met.glass =
        glazing(passing.rgb * (1 - largest(lobes.specular)), refract(walk.ray.direction, facet, passing.a), false);
    return true;
}

// Air is looked up and not traced: all of it on the way from the eye, and its closed forms after a mirror or glass.
// False if that has ended the path on the sky.
bool cross_air(inout path walk, gpu_lighting light, gpu_view view, vec2 position_px, float length_m, bool is_first)
{
    bool is_sky = length_m >= FAR_AWAY_M;
    air_ray way = air_ray(walk.ray.origin, walk.ray.direction, length_m);
    air_path air;
    if (is_first) {
        float distance_m = is_sky ? FAR_AWAY_M : dot(way.origin + way.direction * way.length_m, view.forward);
        float paint;
        air = air_to_solid(light, view, gl_WorkGroupID.z, position_px, distance_m, paint);
        walk.metering = -paint;
    } else {
        air = air_along(light, gl_WorkGroupID.z, way);
    }
    walk.radiance += walk.throughput * air.scattered;
    walk.throughput *= air.passed;
    return largest(walk.throughput) > 0;
}

vec4 follow_path(gpu_view view, vec2 position_px, uint index, uint seed)
{
    tracer world = tracer_open(params.rays, view);
    gpu_lighting light = params.lighting.at[0];
    ray sight = view_ray(view, position_px);
    vec3 origin = sight.origin + sight.direction * distance_from_depth(view, 1);
    float footprint = params.stride_px.x * 0.35 / view.focal_px;
    path walk =
        path(ray_query(origin, normalize(sight.direction), ENDLESS_M, RAY_CULLS_BACKS, hash(seed + index), vec3(0)),
             vec3(0), vec3(1), footprint * view_spread(view, length(origin)), footprint * view.perspective, false, true,
             0, index, seed);

    for (uint bounce = 0; bounce < MOST_BOUNCES; bounce++) {
        meeting met;
        bool is_drawn = (variant & (PATHS_WATER | PATHS_PARTICLES)) != 0 && bounce == 0 &&
                        open_drawn(walk, light, view, position_px, met);
        ray_hit found = no_hit(0);
        if (!is_drawn)
            found = trace(world, walk.ray, ALL_TEXELS);

        bool is_sky = !is_drawn && found.instance == NO_HIT;
        if (is_sky && walk.sees_sun && params.matte_screen != MATTE_NONE) {
            walk.radiance += walk.throughput * MATTE_RADIANCE(params.matte_screen, view);
            break;
        }

        float length_m = is_sky ? FAR_AWAY_M : is_drawn ? distance(met.place.position, origin) : found.distance_m;
        if (sees_air && !walk.is_scattered && !cross_air(walk, light, view, position_px, length_m, bounce == 0))
            break;
        if (is_sky)
            add_sky(walk, light, view);
        if (is_sky || (!is_drawn && !open_surface(walk, world, light, view, found, bounce == 0, met)) ||
            !leave_surface(walk, world, light, met, bounce == 0))
            break;
    }
    return vec4(any(isnan(walk.radiance)) ? vec3(0) : min(walk.radiance, 1e30), walk.metering);
}

void main()
{
    uvec2 texel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(texel, params.size)))
        return;

    path_view history = params.histories.at[gl_WorkGroupID.z];
    uint place = texel.y * params.size.x + texel.x;
    vec4 found = follow_path(params.views.at[gl_WorkGroupID.z], (vec2(texel) + 0.5) * params.stride_px,
                             history.first_path + params.path, hash(place));
    uint held = history.paths_held + params.path;
    history.means.at[place] = held == 0 ? found : mix(history.means.at[place], found, 1.0 / (held + 1));
}
