// The shape and the surface of a blade of grass.
//
// Distance is counted in octaves from where a blade is a pixel wide. In each, three blades of four dwindle away and the
// rest grow twice as wide, so the sward stays as thick. Blades also lose their joints, and end as flat cards that each
// stand for a tuft. All of it is gradual, so regions change level unseen.
#ifndef SCENE_LAND_BLADES_GLSL
#define SCENE_LAND_BLADES_GLSL

#include "scene/land/turf.glsl"
#include "scene/land/wind.glsl"

// A region, in a view.
struct sward {
    gpu_grass_pointer grass;
    gpu_land_part part;
    vec3 detail_eye;
    vec2 detail; // A pixel's width: a constant, and a share of the distance.
    bool is_caster;
};

sward sward_open(gpu_scene scene, gpu_instance instance, gpu_view view)
{
    gpu_grass_pointer grass = gpu_grass_pointer(scene.materials.at[instance.material].land);
    float per_m = view.detail_per_m > 0 ? max(view.detail_per_m, grass.at[0].finest_per_m) : 0;
    return sward(grass, land_part(scene, instance), view.detail_eye, vec2(view.detail_m, per_m), false);
}

struct blade {
    uvec4 words;
    vec3 foot; // In eye space.
    float octave;
    float height_m, half_width_m;
    vec2 facing;
};

uvec4 blade_words(sward region, uint number)
{
    return uvec4_pointer(region.part.data).at[number];
}

vec3 blade_place_in_box(uvec4 words)
{
    return vec3(unpackSnorm2x16(words.x), unpackSnorm2x16(words.y).x).xzy;
}

// From 1 near the eye to 0, where blades stop casting shadows.
float blade_casting(float octave)
{
    return 1 - smoothstep(0.5, GRASS_CASTING_LEVELS, octave);
}

blade blade_open(sward region, uint number, uvec4 words, vec3 foot)
{
    const float dwindling_octaves = 0.2;
    gpu_grass_pointer grass = region.grass;
    float width_m = grass.at[0].width_m;
    float octave = log2(max((region.detail.x + region.detail.y * distance(foot, region.detail_eye)) / width_m, 1));
    float rank = (words.z >> 24) / RANK_STEPS;
    float grown = saturate((rank - octave) / dwindling_octaves) * (number < GROUP_BLADES ? 1 : 1 - region.part.blend);
    float standing = saturate((grass.at[0].last_octave + 1 - octave) / 1.5);
    if (region.part.level == grass.at[0].last_octave)
        standing *= 1 - region.part.blend;

    vec4 traits = unpackUnorm4x8(words.w);
    width_m *= exp2(min(octave, region.part.level + 2)) * (0.7 + 0.6 * traits.z) * grown *
               (region.is_caster ? blade_casting(octave) : 1);
    return blade(words, foot, octave, traits.x * 1.6 * grass.at[0].height_m * standing, standing > 0 ? width_m / 2 : 0,
                 unpackSnorm4x8(words.z).xy);
}

// How far its tip is from over its foot in x and z, as a share of its height; and how far it is trodden flat.
vec3 blade_bend(sward region, blade own, breeze air)
{
    vec2 push = breeze_push(air) * region.grass.at[0].flexibility;
    float gust = breeze_gust(air, own.foot);
    float phase = unpackUnorm4x8(own.words.w).w;
    float nodding = breeze_swing(air, 1.25 + floor(4 * phase) / 4, 7 * phase) * saturate(3 - own.octave);
    vec2 bend =
        own.facing * (unpackSnorm4x8(own.words.z).z + 0.2 * length(push) * gust * nodding) + push * (1.5 * gust * gust);
    vec2 parting = own.octave < 3 ? breeze_parting(air, own.foot, own.height_m) : vec2(0);
    bend += 3 * parting;
    return vec3(bend * inversesqrt(0.8 + dot(bend, bend)), length(parting));
}

// `rest` is a vertex of a blade mesh.
vec3 blade_point(sward region, blade own, vec3 bend, vec3 rest)
{
    // Moving a joint onto the line between its neighbours adds the square of their gap to the square of its way.
    float gap = exp2(float(region.part.level) - (GRASS_SHAPES - 1));
    bool is_spare = gap < 1 && fract(rest.y / (2 * gap)) > 0.25;
    float straightened = max(saturate(own.octave - region.part.level), region.part.blend);
    float curve = rest.y * rest.y + (is_spare ? straightened * gap * gap : 0);

    float cards_widening = 1 + 0.25 * saturate(own.octave - 1); // A triangle has less area than a curved blade.
    vec2 aside = vec2(-own.facing.y, own.facing.x) * (rest.z * own.half_width_m * (1 - curve) * cards_widening) +
                 bend.xy * (own.height_m * curve);
    return own.foot +
           vec3(aside.x, own.height_m * (rest.y - 0.75 * dot(bend.xy, bend.xy) * curve) * (1 - 0.6 * bend.z), aside.y);
}

struct blade_look {
    vec3 color, normal, ground_normal;
    float translucency, roughness, occlusion;
};

// Far off, a blade takes the ground's normal and the turf's colour, shade included.
blade_look blade_surface(sward region, blade own, vec2 bend, vec3 rest, vec3 toward_eye)
{
    vec2 slope = unpackSnorm4x8(own.words.y).zw;
    vec3 ground_normal = vec3(slope.x, sqrt(max(1 - dot(slope, slope), 0.01)), slope.y);
    vec3 across = vec3(-own.facing.y, 0, own.facing.x);
    vec3 along = vec3(2 * rest.y * bend.x, 1 - 1.5 * dot(bend, bend) * rest.y, 2 * rest.y * bend.y);
    vec3 flat_normal = normalize_or(cross(across, along), ground_normal);
    vec3 rounded = normalize(faceforward(flat_normal, -toward_eye, flat_normal) + 0.45 * rest.z * across);

    float nearness = 1 - smoothstep(0.5, 3.5, own.octave);
    vec3 normal = normalize_or(mix(turf_normal(ground_normal, toward_eye, 1), rounded, 0.55 * nearness), ground_normal);

    // Far blades show only their tops, but for that are as light as the turf.
    float apart = saturate((region.grass.at[0].last_octave - own.octave) / 3);
    float dryness = unpackUnorm4x8(own.words.w).y + 0.5 * (rest.y * rest.y - 0.35) * apart;
    float shade = mix(TURF_SHADE * mix(1, 0.55 + 0.8 * rest.y, apart), 0.7 + 0.44 * rest.y, blade_casting(own.octave));
    shade *= 1 + TUSSOCK_CONTRAST * (2.0 * (own.words.w >> 16 & TUSSOCK_STEPS) / TUSSOCK_STEPS - 1);
    return blade_look(turf_color(region.grass.at[0].colors, saturate(dryness)) * shade, normal, ground_normal,
                      0.9 * nearness, mix(0.9, 0.5, nearness), mix(1, 0.22 + 0.42 * rest.y, nearness));
}

#endif
