// How much fog a stretch of a ray holds. Each volume's chord is exact, so a thin one is not missed.
#include "shading/noise.glsl"
#include "shading/volume.glsl"

// Each is a sum, weighed by optical depth.
struct fog_medium {
    vec3 albedo, emission;
    float depth;
    float volume_depth;
    vec2 volume_span_m; // Along the view's axis.
};

// Empty if the ray misses.
vec2 chord_through(bool is_round, vec3 origin, vec3 direction)
{
    if (!is_round)
        return box_span(origin, direction, vec3(1));

    float middle = -dot(origin, direction) / dot(direction, direction);
    vec3 nearest = origin + direction * middle;
    return middle + vec2(-1, 1) * sqrt(max(1 - dot(nearest, nearest), 0) / dot(direction, direction));
}

float volume_density(gpu_fog_volume volume, vec3 local, vec3 offset)
{
    float thinning = exp(-volume.falloff * (local.y + 1));
    local.y = volume.falloff > 0 ? max(local.y, 0) : local.y;
    vec3 inside = volume.is_round != 0 ? vec3(1 - length(local), 1, 1) : 1 - abs(local);
    vec3 soft = smoothstep(0, 1, inside / volume.softness);
    float density = soft.x * soft.y * soft.z * thinning;
    if (volume.wisps == 0)
        return volume.density * density;

    vec3 place = offset * volume.wisps_per_m * vec3(1, 2, 1) - volume.wisp_drift;
    float noise = 0.65 * value_noise(place, 256, 0) + 0.35 * value_noise(3 * place, 256, 1);
    return volume.density * density * mix(1, 2.2 * smoothstep(0.35, 0.7, noise), volume.wisps);
}

void add_volume(inout fog_medium medium, gpu_fog_volume volume, air_ray way, vec2 span_m, float random)
{
    mat3 axes = mat3(volume.axes[0], volume.axes[1], volume.axes[2]);
    vec3 origin = way.origin - volume.centre;
    vec3 direction = way.direction * way.length_m;
    vec2 chord_m = clamp(chord_through(volume.is_round != 0, origin * axes, direction * axes), span_m.x, span_m.y);
    if (chord_m.y <= chord_m.x)
        return;

    float depth = 0;
    for (uint i = 0; i < 2; i++) {
        vec3 offset = origin + direction * mix(chord_m.x, chord_m.y, (i + random) / 2);
        depth += volume_density(volume, offset * axes, offset) * (chord_m.y - chord_m.x) * way.length_m / 2;
    }
    medium = fog_medium(medium.albedo + volume.albedo * depth, medium.emission + volume.emission * depth,
                        medium.depth + depth, medium.volume_depth + depth,
                        vec2(min(medium.volume_span_m.x, chord_m.x), max(medium.volume_span_m.y, chord_m.y)));
}

// `way.length_m` is that of a metre along the axis.
bool is_near(gpu_fog_volume_pointer volume, air_ray way, vec2 span_m)
{
    vec3 offset = volume.at[0].centre - way.origin;
    vec3 apart =
        offset - way.direction * clamp(dot(offset, way.direction), span_m.x * way.length_m, span_m.y * way.length_m);
    return dot(apart, apart) < square(volume.at[0].radius_m);
}

// The first of the view's volumes that comes near a stretch, and the one after the last.
uvec2 volumes_near(fog_view member, air_ray way, vec2 span_m)
{
    uvec2 range = uvec2(member.volume_count, 0);
    for (uint i = 0; i < member.volume_count; i++)
        if (is_near(SKIP(gpu_fog_volume, member.volumes, i), way, span_m))
            range = uvec2(min(range.x, i), i + 1);
    return range;
}

fog_medium medium_along(gpu_lighting light, uint view_index, uvec2 volumes, air_ray way, vec2 span_m, float random)
{
    const float most_depth = 1000;
    gpu_height_fog fog = light.air.at[0].fog;
    float height_m =
        air_of_view(light, view_index).at[0].eye.y + way.origin.y + way.direction.y * way.length_m * span_m.x;
    float depth =
        min(height_fog_depth(fog, height_m, way.direction.y, (span_m.y - span_m.x) * way.length_m), most_depth);
    fog_medium medium = fog_medium(fog.albedo * depth, vec3(0), depth, 0, vec2(FAR_AWAY_M, 0));
    for (uint i = volumes.x; i < volumes.y; i++) {
        gpu_fog_volume_pointer volume = SKIP(gpu_fog_volume, params.members.at[view_index].volumes, i);
        if (is_near(volume, way, span_m))
            add_volume(medium, volume.at[0], way, span_m, random);
    }
    return medium;
}

// Its pre-exposed colour were it opaque, and its optical depth.
vec4 lit_medium(fog_medium medium, vec3 radiance, float exposure)
{
    return min(vec4((medium.albedo * radiance + medium.emission * exposure) / max(medium.depth, 1e-30), medium.depth),
               LARGEST_HALF);
}

// Adds such a stretch behind a ray's scattered light and depth.
vec4 add_behind(vec4 sum, vec4 stretch)
{
    return vec4(sum.rgb + stretch.rgb * (exp(-sum.a) * opacity_of(stretch.a)), min(sum.a + stretch.a, 30));
}
