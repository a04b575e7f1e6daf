// What a glossy lobe sees in the reflection probes round it.
#ifndef SHADING_PROBES_GLSL
#define SHADING_PROBES_GLSL

#include "shading/indirect.glsl"
#include "shading/probe_parallax.glsl"

struct probed_place {
    gpu_probe_view_pointer views; // 0 if there are no probes.
    uint view_index;
    vec3 position; // In eye space.
    vec3 face_normal;
};

struct probe_lobe {
    vec3 normal;
    vec3 direction; // Its middle.
    float alpha;
};

// The first two are as a map's light, times `coverage`.
struct probe_answer {
    vec4 in_lobe;
    vec4 all_round; // The cosine's mean about the normal.
    float coverage;
    float along_m; // A mean of the ray's length, times `coverage`.
};

struct probe_light {
    vec3 radiance;    // Times `coverage`,
    float coverage;   // which is the share of the lobe that probes stand for.
    float distance_m; // To what it sees.
};

// A lobe's footprint looks smaller from a probe that is farther from it than the surface is. One that is
// close by the probe is blurred more than its size asks, since there a small error in its place is a large angle.
vec4 light_at_end(impostor_ray line, float along, float alpha)
{
    const float least_share = 0.35; // Near contact the end is too unsure for anything sharper.
    vec3 toward = impostor_direction(line, along);
    float seen_alpha = min(alpha * max(along / dot(toward, toward), least_share), 1);

    // A footprint that takes in the probe itself lies no way from it, and the ray's own way serves.
    toward += line.direction * (2 * alpha * along);
    return map_light_in_lobe(map_levels(line.quads, line.side), line.side, toward, seen_alpha);
}

// One ray says too little of where a wide lobe goes, so that is split into three narrower ones.
vec4 probe_in_lobe(gpu_seen_probe_pointer probe, probed_place place, probe_lobe lobe, out float along_m)
{
    const float sharp_alpha = 0.02, soft_alpha = 0.08, split_alpha = 0.16;
    const float half_width = 1.1; // Of a GGX lobe, in radians for each of alpha.
    const vec2 ways[] = {{0, 1}, {0.866, -0.5}, {-0.866, -0.5}};
    float softness = smoothstep(sharp_alpha, soft_alpha, lobe.alpha);
    float split = smoothstep(soft_alpha, split_alpha, lobe.alpha);
    uint parts = split > 0 ? ways.length() : 1;
    float alpha = lobe.alpha * (1 - 0.45 * split);

    vec3 start = place.position - probe.at[0].point;
    impostor_ray line = impostor_ray(probe.at[0].maps, probe.at[0].side, normalize_or(start, lobe.direction),
                                     lobe.direction, length(start));
    vec3 across = normalize_or(cross(lobe.direction, vec3(0.02, 1, 0.01)), vec3(1, 0, 0));
    mat2x3 spread = mat2x3(across, cross(across, lobe.direction)) * (half_width * lobe.alpha * split);

    vec4 sum = vec4(0);
    along_m = 0;
    for (uint part = 0; part < parts; part++) {
        line.direction = normalize(lobe.direction + spread * ways[part]);
        line.direction -= place.face_normal * (2 * min(dot(line.direction, place.face_normal), 0));
        impostor_end end = impostor_follow(line, alpha, softness);
        for (uint i = uint(end.first_share == 0); i < 2 - uint(end.first_share == 1); i++) {
            float along = i == 0 ? end.alongs.x : end.alongs.y;
            float weight = (i == 0 ? end.first_share : 1 - end.first_share) / parts;
            sum += weight * light_at_end(line, along, alpha);
            along_m += weight * line.start_m * along / max(1 - along, 1e-4);
        }
    }
    return sum;
}

float probe_reach(gpu_seen_probe_pointer probe, vec3 position)
{
    vec3 local = vec4(position, 1) * mat3x4(probe.at[0].rows[0], probe.at[0].rows[1], probe.at[0].rows[2]);
    float outside_m = length(max(abs(local) - probe.at[0].half_size_m, 0)) - probe.at[0].rounding_m;
    return probe.at[0].strength * smoothstep(0, 1, 1 - outside_m * probe.at[0].fade_per_m);
}

// A surface is lifted off itself by more than a texel, which never takes it through a wall that it lies on.
float probe_sees(gpu_seen_probe_pointer probe, probed_place place)
{
    const float lift_texels = 2;
    vec3 toward = place.position - probe.at[0].point;
    toward += place.face_normal * (length(toward) * lift_texels * MAP_RADIANS / probe.at[0].side) + 1e-9;
    vec4 weights;
    vec4 beyond = map_nearness(probe.at[0].maps, probe.at[0].side, toward, weights) * length(toward) - 1;
    return dot(clamp(2 - 2 * beyond / probe.at[0].leeway, 0, 1), weights);
}

uvec3 probe_strips(vec3 position)
{
    vec3 octaves = sign(position) * log2(1 + abs(position) / PROBE_FIRST_OCTAVE_M);
    return uvec3(clamp(octaves * PROBE_STRIPS_PER_OCTAVE + PROBE_STRIPS / 2, 0, PROBE_STRIPS - 1)) +
           uvec3(0, 1, 2) * PROBE_STRIPS;
}

probe_answer ask_probes(gpu_probe_view view, probed_place place, probe_lobe lobe)
{
    const float least_weight = 0.002;
    probe_answer answer = probe_answer(vec4(0), vec4(0), 0, 0);
    uvec3 strips = probe_strips(place.position);
    float left = 1;
    for (uint word = 0; word < view.mask_words && left > least_weight; word++, strips += 3 * PROBE_STRIPS) {
        uint bits = view.masks.at[strips.x] & view.masks.at[strips.y] & view.masks.at[strips.z];
        for (; bits != 0 && left > least_weight; bits &= bits - 1) {
            gpu_seen_probe_pointer probe = SKIP(gpu_seen_probe, view.probes, word * 32 + findLSB(bits));
            float weight = left * probe_reach(probe, place.position);
            if (weight > 0)
                weight *= probe_sees(probe, place);
            if (weight > least_weight) {
                uint side = probe.at[0].side;
                float along_m;
                answer.in_lobe += weight * probe_in_lobe(probe, place, lobe, along_m);
                answer.along_m += weight * along_m;
                answer.all_round +=
                    weight * map_light(map_levels(probe.at[0].maps, side), side, map_last_level(side), lobe.normal);
                answer.coverage += weight;
            }
            left = probe.at[0].is_fading_in != 0 ? left : 1 - answer.coverage;
        }
    }
    return answer;
}

// How much a lobe takes from probes at all.
float probes_share(float roughness, vec3 reflectance)
{
    const float fade = 0.1;
    float metal = saturate(largest(reflectance) / PROBE_DIELECTRIC_REFLECTANCE - 1);
    return saturate((mix(PROBE_ROUGHEST_DIELECTRIC, PROBE_ROUGHEST_METAL, metal) - roughness) / fade);
}

// A probe stands apart from the surface, and may have more light or less. So it is corrected by the light that the
// surface gets, against what the probe would give it, as in Lazarov 2013, "Getting More Physical in Call of Duty: Black
// Ops II". Too much is scaled away. What is missing came from where the probe does not know, and is spread evenly.
// That is exact for the widest lobe. A sharp one sees what it sees, and is dimmed only if the probe is far too bright.
vec3 probe_corrected(vec3 in_lobe, vec3 at_surface, vec3 at_probe, float alpha)
{
    const float most_excess = 4;
    const float whole_roughness = 0.67; // From which all that is too much is taken.
    float sharp = min(most_excess * luminance(at_surface) / max(luminance(at_probe), 1e-20), 1);
    vec3 wide = min(at_surface / max(at_probe, 1e-20), 1);
    return in_lobe * mix(vec3(sharp), wide, saturate(sqrt(alpha) / whole_roughness)) +
           max(at_surface - at_probe, 0) * alpha;
}

// `sky` is the sky's radiance in the lobe, and `open_sky` its mean about the normal. `open` is the share of the lobe
// that ambient occlusion leaves, which stands in for the correction where there is no bounce light.
probe_light light_from_probes(probed_place place, probe_lobe lobe, vec3 sky, vec3 open_sky, ambience around, float open)
{
    gpu_probe_view view = place.views.at[place.view_index];
    probe_answer answer = ask_probes(view, place, lobe);
    vec3 in_lobe = answer.in_lobe.rgb + sky * answer.in_lobe.a;
    vec3 at_probe = answer.all_round.rgb + open_sky * answer.all_round.a;
    vec3 radiance = view.follows_bounce != 0 && around.is_known
                        ? probe_corrected(in_lobe, around.diffuse * answer.coverage, at_probe, lobe.alpha)
                        : in_lobe * open;
    return probe_light(radiance, answer.coverage, answer.along_m / max(answer.coverage, 1e-9));
}

#endif
