// The one vertex function, which the rasterisers and the resolve share: where a vertex is, and where it was.
#ifndef SCENE_VERTEX_GLSL
#define SCENE_VERTEX_GLSL

#include "scene/cluster.glsl"
#include "scene/land/blades.glsl"
#include "scene/land/patch.glsl"
#include "scene/land/sway.glsl"
#include "scene/motion/skin.glsl"
#include "scene/object.glsl"
#include "shading/view.glsl"

#ifdef AS_TEMPLATE
#include "scene/user_vertex.glsl"
#endif

// An instance at one moment.
struct pose {
    vec4 eye_from_mesh[3]; // Rows.
    float wave_turns;
    breeze air;   // Only for grass,
    swayed plant; // and only for what sways.
};

// An instance in one view.
struct posed_instance {
    pose now, last;
    bool is_deformed;     // A constant of the program, so that rigid ones pay nothing.
    bool is_reshaped;     // Since the view's last frame.
    gpu_land_part ground; // Only for terrain. Its blend is otherwise 0.
    bool sways, is_grass, is_skinned;
    gpu_skin skin;
    gpu_wave wave;
    sward region;
#ifdef AS_TEMPLATE
    shader_moment shaded_now, shaded_last;
    float reach;
#endif
};

struct placed_vertex {
    vec3 rest;      // In the mesh's space, undeformed.
    vec3 now, last; // In eye space.
};

pose pose_of(gpu_placement placement, gpu_view view, gpu_wave wave, vec2 time_s)
{
    vec4 rows[3] = placement.cell_from_mesh;
    vec3 origin = eye_from_world(view, placement.cell, vec3(rows[0].w, rows[1].w, rows[2].w));
    precise float turns = fract(wave.frequency_hz * time_s.x) + fract(wave.frequency_hz * time_s.y);
    pose posed;
    posed.eye_from_mesh = vec4[](vec4(rows[0].xyz, origin.x), vec4(rows[1].xyz, origin.y), vec4(rows[2].xyz, origin.z));
    posed.wave_turns = turns;
    return posed;
}

vec3 pose_point(pose posed, vec3 point)
{
    return vec3(apply_row(posed.eye_from_mesh[0], point), apply_row(posed.eye_from_mesh[1], point),
                apply_row(posed.eye_from_mesh[2], point));
}

mat3 pose_linear(pose posed)
{
    return transpose(mat3(posed.eye_from_mesh[0].xyz, posed.eye_from_mesh[1].xyz, posed.eye_from_mesh[2].xyz));
}

void pose_in_wind(gpu_scene scene, gpu_instance instance, gpu_view view, uint moment, inout pose posed)
{
    posed.air = breeze_at(scene, view, moment);
    if ((instance.placement.flags & INSTANCE_SWAYS) == 0)
        return;

    material_sway sway = scene.materials.at[instance.material].sway;
    vec3 foot = pose_point(posed, sway.foot);
    float scale = length(vec3(posed.eye_from_mesh[1]));
    posed.plant =
        sway_plant(posed.air, sway, foot, scale, land_part(scene, instance).blend, (instance.node_number & 1) != 0);
}

void instance_put_on_skin(gpu_scene scene, gpu_instance instance, bool has_moved, inout posed_instance posed)
{
    posed.is_skinned = (instance.placement.flags & INSTANCE_SKINNED) != 0;
    if (posed.is_skinned) {
        posed.skin = scene.side.at[0].skins.at[instance.node_number];
        posed.skin.last = has_moved ? posed.skin.last : posed.skin.now;
    }
}

// `program` is a constant of the shader: the material programs that it serves.
posed_instance instance_pose(gpu_scene scene, gpu_instance instance, gpu_view view, uint program)
{
    bool is_deformed = program % MATERIAL_PROGRAMS >= MATERIAL_DEFORMED;
    bool serves_plants = is_deformed && (program & MATERIAL_PLANTS) != 0;
    gpu_wave wave = gpu_wave(vec3(0), 0, vec3(0), 0);
    if (is_deformed)
        wave = scene.materials.at[instance.material].wave;

    gpu_placement last = instance.placement;
    bool has_moved = instance.moved_step == view.motion_step && instance.motion != ~0u;
    if (has_moved)
        last = scene.side.at[0].motions.at[instance.motion];

    posed_instance posed;
    posed.now = pose_of(instance.placement, view, wave, scene.time_s);
    posed.last = pose_of(last, view, wave, view.last_time_s);
    posed.is_deformed = is_deformed;
    posed.is_reshaped = has_moved && (instance.placement.flags & INSTANCE_RESHAPED) != 0;
    posed.wave = wave;

    uint flags = instance.placement.flags;
    posed.ground.blend = 0;
    if ((program & MATERIAL_GROUND) != 0 && (flags & INSTANCE_GROUND) != 0)
        posed.ground = land_part(scene, instance);
    posed.sways = serves_plants && (flags & INSTANCE_SWAYS) != 0;
    posed.is_grass = serves_plants && (flags & INSTANCE_GRASS) != 0;
    posed.is_skinned = false;
    if (serves_plants)
        instance_put_on_skin(scene, instance, has_moved, posed);
    if (posed.sways || posed.is_grass) {
        pose_in_wind(scene, instance, view, 0, posed.now);
        pose_in_wind(scene, instance, view, 1, posed.last);
    }
    if (posed.is_grass)
        posed.region = sward_open(scene, instance, view);
#ifdef AS_TEMPLATE
    shader_open(scene, instance);
    posed.shaded_now = moment_of(instance.placement, scene.time_s);
    posed.shaded_last = moment_of(last, view.last_time_s);
    posed.reach = shader_inputs.at[0].padding;
#endif
    return posed;
}

void instance_put_at_rest(inout posed_instance instance)
{
    instance.wave.amplitude = vec3(0);
    instance.sways = false;
#ifdef AS_TEMPLATE
    instance.reach = 0;
#endif
}

float wave_angle(gpu_wave wave, float turns, vec3 rest)
{
    precise float angle = 2 * PI * fract(apply_row(vec4(-wave.waves_per_unit, turns), rest));
    return angle;
}

float wave_freedom(gpu_wave wave, vec3 rest)
{
    return wave.reach > 0 ? min(length(rest) / wave.reach, 1) : 1;
}

vec3 deform(posed_instance instance, pose posed, vec3 rest)
{
    if (!instance.is_deformed)
        return rest;

    float swing = wave_freedom(instance.wave, rest) * sin(wave_angle(instance.wave, posed.wave_turns, rest));
    precise vec3 moved = fma(instance.wave.amplitude, vec3(swing), rest);
    return moved;
}

blade blade_of(posed_instance instance, vec3 rest)
{
    uint number = uint(rest.x + 0.5);
    uvec4 words = blade_words(instance.region, number);
    return blade_open(instance.region, number, words, pose_point(instance.now, blade_place_in_box(words)));
}

struct bent_blade {
    blade own;
    vec3 bend, last_bend;
};

bent_blade bend_blade(posed_instance instance, vec3 rest)
{
    bent_blade bent = bent_blade(blade_of(instance, rest), vec3(0), vec3(0));
    if (bent.own.half_width_m > 0) {
        bent.bend = blade_bend(instance.region, bent.own, instance.now.air);
        bent.last_bend = blade_bend(instance.region, bent.own, instance.last.air);
    }
    return bent;
}

placed_vertex place_on_blade(posed_instance instance, bent_blade bent, vec3 rest)
{
    if (bent.own.half_width_m == 0)
        return placed_vertex(rest, bent.own.foot, bent.own.foot);
    return placed_vertex(rest, blade_point(instance.region, bent.own, bent.bend, rest),
                         blade_point(instance.region, bent.own, bent.last_bend, rest));
}

placed_vertex place_on_mesh(posed_instance instance, cluster source, uint vertex, vec3 rest)
{
    if (instance.ground.blend > 0)
        rest.y += patch_rise_m(instance.ground, rest);

    vec3 now = rest;
    vec3 last = rest;
    if (instance.is_reshaped && cluster_has_flag(source, CLUSTER_HAS_PAST))
        last = cluster_past_position(source, vertex);
    if (instance.is_skinned) {
        now = skin_position(instance.skin, instance.skin.now, source, vertex, rest);
        last = skin_position(instance.skin, instance.skin.last, source, vertex, rest);
    }
    now = deform(instance, instance.now, now);
    last = deform(instance, instance.last, last);
#ifdef AS_TEMPLATE
    now += shader_offset(vertex_read(source, vertex), instance.shaded_now, instance.reach);
    last += shader_offset(vertex_read(source, vertex), instance.shaded_last, instance.reach);
#endif
    now = pose_point(instance.now, now);
    last = pose_point(instance.last, last);
    if (instance.sways)
        return placed_vertex(rest, sway_point(instance.now.plant, now), sway_point(instance.last.plant, last));
    return placed_vertex(rest, now, last);
}

placed_vertex vertex_place(posed_instance instance, cluster source, uint vertex)
{
    vec3 rest = cluster_position(source, vertex);
    if (instance.is_grass)
        return place_on_blade(instance, bend_blade(instance, rest), rest);
    return place_on_mesh(instance, source, vertex, rest);
}

// The same for three. Those of grass lie on one blade, which is bent once.
placed_vertex[3] triangle_place(posed_instance instance, cluster source, uvec3 vertices)
{
    mat3 rest = mat3(cluster_position(source, vertices.x), cluster_position(source, vertices.y),
                     cluster_position(source, vertices.z));
    placed_vertex placed[3];
    if (instance.is_grass) {
        bent_blade bent = bend_blade(instance, rest[0]);
        [[unroll]] for (int i = 0; i < 3; i++) placed[i] = place_on_blade(instance, bent, rest[i]);
    } else {
        [[unroll]] for (int i = 0; i < 3; i++) placed[i] = place_on_mesh(instance, source, vertices[i], rest[i]);
    }
    return placed;
}

// How directions at a point of the mesh are carried into eye space: the derivative of `now` by `rest`.
mat3 vertex_jacobian(posed_instance instance, vec3 rest)
{
    mat3 linear = pose_linear(instance.now);
    if (!instance.is_deformed)
        return linear;

    gpu_wave wave = instance.wave;
    float angle = wave_angle(wave, instance.now.wave_turns, rest);
    float freedom = wave_freedom(wave, rest);
    vec3 freedom_gradient = freedom < 1 ? normalize_or(rest, vec3(0)) / wave.reach : vec3(0);
    vec3 gradient = freedom_gradient * sin(angle) - 2 * PI * freedom * cos(angle) * wave.waves_per_unit;
    return linear * (mat3(1) + outerProduct(wave.amplitude, gradient));
}

#endif
