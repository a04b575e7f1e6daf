#version 460
// Looks round each sample. One that is just inside a solid is moved out of it. The walls near it become its fences, and
// the first sun's share is measured over its texel.
#include "gpu/prelude.glsl"

#include "features/bake/making_shared.h"
#include "scene/rays/ray_lights.glsl"

layout(local_size_x = MAKING_THREADS) in;
PARAMETERS(sampling_params);

const uint LOOKS = 32;
const uint LOOKS_UP = 8; // On a surface these come first, and the rest run along it.
const uint SUN_RAYS = 32;
const float MASK_TEXELS = 256 * 256;

// What the looks met within a fence's reach: the way to it and its distance, in steps; and its normal.
vec4 walls[LOOKS];
vec3 wall_normals[LOOKS];

struct surroundings {
    float backs_above; // The share of the looks away from the surface that met a solid's inside.
    bool is_enclosed;
    vec4 exit; // The way and the distance, in steps, to the nearest inside that the sample could pass through.
};

vec3 eye_position(vec3 texels)
{
    return (texels - REGION_TEXELS / 2) * params.texel_m;
}

vec3 look_direction(vec3 face_normal, uint look)
{
    const float golden_angle = 2.39996323;
    if (face_normal == vec3(0)) {
        float rise = 1 - (2 * look + 1.0) / LOOKS;
        return vec3(sqrt(1 - square(rise)) * vec2(cos(golden_angle * look), sin(golden_angle * look)), rise).xzy;
    }
    if (look < LOOKS_UP)
        return cosine_direction(face_normal, hammersley(look, LOOKS_UP) + vec2(0, 0.03));

    float angle = 2 * PI * (look + 0.3) / (LOOKS - LOOKS_UP);
    return frame_around(face_normal) * vec3(cos(angle), sin(angle), 0);
}

// A double-sided mesh's back may be meant to be seen, so it counts as an inside only where there is no room.
surroundings look_round(tracer world, bake_sample point)
{
    const float cramped_steps = 2;
    const float steepest_floor = 0.75; // A cosine. What leans less than this from the surface is no wall.
    bool is_probe = point.face_normal == vec3(0);
    surroundings found = surroundings(0, true, vec4(0, 0, 0, is_probe ? 0.6 : 1));
    for (uint look = 0; look < LOOKS; look++) {
        ray_query query = ray_query(eye_position(point.position), look_direction(point.face_normal, look), ENDLESS_M,
                                    RAY_PASSES_GLASS, point.seed + look, vec3(0));
        ray_hit met = trace(world, query, MASK_TEXELS);
        walls[look] = vec4(query.direction, ENDLESS_M);
        if (met.instance == NO_HIT) {
            found.is_enclosed = false;
            continue;
        }

        hit_place place = place_of_hit(world, query, met);
        float steps = met.distance_m / (point.step * params.texel_m);
        bool has_two_sides =
            (world.tables.at[0].scene.instances.at[met.instance].placement.flags & INSTANCE_DOUBLE_SIDED) != 0;
        bool is_inside = !place.is_front && (!has_two_sides || steps < cramped_steps);
        found.is_enclosed = found.is_enclosed && is_inside && !has_two_sides;
        if (is_probe || look < LOOKS_UP)
            found.backs_above += float(is_inside) / (is_probe ? LOOKS : LOOKS_UP);
        if (!is_probe && look < LOOKS_UP)
            continue;

        if (is_inside && steps < found.exit.w)
            found.exit = vec4(query.direction, steps);
        if (dot(place.normal, point.face_normal) < steepest_floor)
            walls[look].w = steps;
        wall_normals[look] = place.normal;
    }
    return found;
}

// Each is the plane of the nearest wall that the earlier ones do not hide.
void put_up_fences(inout bake_sample point)
{
    const float reach_steps = 2.5;
    const float thickness_steps = 0.05;
    [[unroll]] for (uint i = 0; i < FENCES; i++)
    {
        vec4 nearest = vec4(0, 0, 0, reach_steps);
        vec3 normal = vec3(0);
        for (uint look = 0; look < LOOKS; look++) {
            normal = walls[look].w < nearest.w ? -wall_normals[look] : normal;
            nearest = walls[look].w < nearest.w ? walls[look] : nearest;
        }

        float room = dot(normal, nearest.xyz) * nearest.w;
        point.fences[i] = vec4(normal, dot(normal, point.position) + room * point.step);
        for (uint look = 0; look < LOOKS; look++)
            if (dot(normal, walls[look].xyz) * walls[look].w > room - thickness_steps)
                walls[look].w = ENDLESS_M;
    }
}

float sun_share(tracer world, gpu_sun sun, bake_sample point)
{
    float reached = 0;
    for (uint i = 0; i < SUN_RAYS; i++) {
        vec2 aside = (sobol_point(i, point.seed) - 0.5) * point.step;
        vec3 start = point.position;
        if (point.face_normal != vec3(0))
            start += frame_around(point.face_normal) * vec3(aside, SAMPLE_LIFT * point.step);
        for (uint fence = 0; fence < FENCES; fence++)
            start = dot(point.fences[fence].xyz, start) > point.fences[fence].w ? point.position : start;

        ray_query query = shadow_ray(sun_source(sun), eye_position(start), sobol_point(i, point.seed + 1),
                                     RAY_PASSES_GLASS, point.seed + i);
        reached += float(trace(world, query, MASK_TEXELS).instance == NO_HIT);
    }
    return reached / SUN_RAYS;
}

void main()
{
    const float buried_share = 0.7;
    const float clearance_steps = 0.05;
    uint index = gl_GlobalInvocationID.x;
    if (index >= params.count)
        return;

    tracer world = tracer_open(params.rays, params.view.at[0]);
    bake_sample point = params.samples.at[index];
    for (uint attempt = 0; attempt < 2; attempt++) {
        surroundings found = look_round(world, point);
        point.is_enclosed = uint(found.is_enclosed);
        if (attempt > 0 || found.backs_above < buried_share || found.exit.xyz == vec3(0))
            break;
        point.position += found.exit.xyz * (found.exit.w + clearance_steps) * point.step;
    }
    put_up_fences(point);

    gpu_lighting light = params.lighting.at[0];
    if (light.sun_count > 0 && point.is_enclosed == 0)
        point.sun = sun_share(world, light.suns.at[0], point);
    params.samples.at[index] = point;
}
