#version 460
// The Earth's clear sky, as three tables: transmittance, multiple scattering, and radiance by direction and
// distance.
// Hillaire 2020, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique". Lengths are kilometres.
#include "gpu/prelude.glsl"

#include "features/sky/sky_shared.h"
#include "shading/sky.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(atmosphere_params);

const float MIE_ANISOTROPY = 0.76;

// Twilight spans more than a half float does, so the scattering table holds this root of it.
const float SCATTERING_ROOT = 8;

struct air {
    vec3 rayleigh;
    float mie;
    vec3 extinction;
};

struct gathered {
    vec3 radiance;
    vec3 rescattered; // The share of light from all round that is scattered along the ray.
    vec3 transmittance;
};

const gathered NOTHING_GATHERED = gathered(vec3(0), vec3(0), vec3(1));

air air_at(float radius_km)
{
    float height_km = max(radius_km - GROUND_KM, 0);
    vec3 rayleigh = vec3(RAYLEIGH_SCATTERING) * exp(-height_km / RAYLEIGH_HEIGHT_KM);
    float aerosols = params.air.aerosols * exp(-height_km / MIE_HEIGHT_KM);
    float ozone = saturate(1 - abs(height_km - OZONE_HEIGHT_KM) / OZONE_REACH_KM);
    return air(rayleigh, MIE_SCATTERING * aerosols,
               rayleigh + MIE_EXTINCTION * aerosols + vec3(OZONE_ABSORPTION) * ozone);
}

// Negative if the ray misses the ground.
float distance_to_ground(float radius_km, float rise)
{
    float gap = square(radius_km * rise) - (radius_km - GROUND_KM) * (radius_km + GROUND_KM);
    return rise < 0 && gap >= 0 ? max(-radius_km * rise - sqrt(gap), 0) : -1;
}

float distance_to_top(float radius_km, float rise)
{
    return sqrt(max(square(radius_km * rise) + (TOP_KM - radius_km) * (TOP_KM + radius_km), 0)) - radius_km * rise;
}

// The first two tables run across by the sine of elevation and down by height, both square-rooted.
vec3 look_up(gpu_texture table, float radius_km, float rise)
{
    vec2 place =
        vec2(0.5 + 0.5 * sign(rise) * sqrt(abs(rise)), sqrt(saturate((radius_km - GROUND_KM) / (TOP_KM - GROUND_KM))));
    return sample_clamped(table, place, 0).rgb;
}

float mie_phase(float cosine)
{
    const float g = MIE_ANISOTROPY; // Cornette and Shanks 1992.
    return 3 / (8 * PI) * (1 - g * g) * (1 + square(cosine)) / ((2 + g * g) * pow(1 + g * g - 2 * g * cosine, 1.5));
}

// What a metre of air sends along a ray, for one lux above the atmosphere.
vec3 scatter(air here, vec3 position, vec3 direction, vec3 toward)
{
    float radius_km = length(position);
    float rise = dot(position, toward) / radius_km;
    vec3 sunlight = look_up(params.transmittance, radius_km, rise);
    if (variant != ATMOSPHERE_SKY)
        return (here.rayleigh + here.mie) * sunlight / (4 * PI);

    // In a flat world, no glow may lie below the horizon.
    float cosine = dot(direction, normalize_or(vec3(toward.x, max(toward.y, 0), toward.z), toward));
    vec3 from_all_round = look_up(params.scattering, radius_km, rise);
    for (float root = 1; root < SCATTERING_ROOT; root *= 2)
        from_all_round *= from_all_round;
    return (here.rayleigh * 3 / (16 * PI) * (1 + square(cosine)) + here.mie * mie_phase(cosine)) * sunlight +
           (here.rayleigh + here.mie) * from_all_round;
}

// The scattering table's texels each have a sun of their own.
sky_source sources[2];

// Steps lengthen with distance, since the nearest air is the densest and the least hidden.
gathered march(gathered sum, float radius_km, vec3 direction, vec2 span_km, uint steps)
{
    float length_km = span_km.y - span_km.x;
    for (uint i = 0; i < steps; i++) {
        vec3 position = vec3(0, radius_km, 0) + direction * (span_km.x + length_km * square((i + 0.5) / steps));
        air here = air_at(length(position));
        vec3 passed = exp(-here.extinction * length_km * (2 * i + 1) / (steps * steps));
        vec3 reach_km = sum.transmittance * (1 - passed) / max(here.extinction, 1e-9);
        sum.transmittance *= passed;
        if (variant == ATMOSPHERE_TRANSMITTANCE)
            continue;

        for (uint source = 0; source < 2 && sources[source].lux.g > 0; source++)
            sum.radiance += scatter(here, position, direction, sources[source].toward) * sources[source].lux * reach_km;
        sum.rescattered += (here.rayleigh + here.mie) * reach_km;
    }
    return sum;
}

gathered march_out(float radius_km, vec3 direction, uint steps)
{
    float ground_km = distance_to_ground(radius_km, direction.y);
    float length_km = ground_km >= 0 ? ground_km : distance_to_top(radius_km, direction.y);
    return march(NOTHING_GATHERED, radius_km, direction, vec2(0, length_km), steps);
}

vec3 at_rise(float rise)
{
    return vec3(sqrt(saturate(1 - square(rise))), rise, 0);
}

// The radiance of white ground that faces `up`, by direct light.
vec3 lit_ground(vec3 up)
{
    vec3 lux = vec3(0);
    for (uint source = 0; source < 2; source++) {
        float rise = dot(up, sources[source].toward);
        lux += sources[source].lux * look_up(params.transmittance, GROUND_KM, rise) * saturate(rise);
    }
    return lux / PI;
}

// Second-order light from all round, and every later order as a geometric series.
vec3 multiple_scattering(float radius_km)
{
    const uint directions = 32;
    vec3 second_order = vec3(0);
    vec3 kept = vec3(0);
    for (uint i = 0; i < directions; i++) {
        vec2 random = hammersley(i, directions);
        vec3 level = at_rise(1 - 2 * random.x);
        vec3 direction = vec3(level.x * cos(2 * PI * random.y), level.y, level.x * sin(2 * PI * random.y));
        gathered path = march_out(radius_km, direction, 16);
        float ground_km = distance_to_ground(radius_km, direction.y);
        if (ground_km >= 0)
            path.radiance += path.transmittance * params.air.ground_albedo *
                             lit_ground(normalize(vec3(0, radius_km, 0) + direction * ground_km));
        second_order += path.radiance / directions;
        kept += path.rescattered / directions;
    }
    return second_order / (1 - kept);
}

// The world is flat, so the sky is stretched to bring the Earth's horizon up to the world's. Rays are kept a little
// above it, where so long a path would draw a dull line.
vec3 sky_radiance(float radius_km, vec3 direction, uint steps)
{
    float dip = sqrt(2 * (radius_km - GROUND_KM) / GROUND_KM) - sqrt(2 * LOWEST_EYE_KM / GROUND_KM);
    float rise = length(vec2(max(direction.y, 0), 0.03)) - dip * square(1 - max(direction.y, 0));
    gathered path = march_out(radius_km, normalize(vec3(direction.x, rise, direction.z)), steps);
    return path.radiance + params.air.glow * (1 + 2 * path.rescattered);
}

// The ground is only a backdrop, so it melts into the horizon's haze rather than showing as a bare plain.
vec3 backdrop_radiance(float radius_km, vec3 direction)
{
    vec3 sky = sky_radiance(radius_km, direction, 24);
    if (direction.y >= 0)
        return sky;

    vec3 skylight =
        sky_radiance(GROUND_KM + LOWEST_EYE_KM, sky_table_direction(vec2(0.25, 0.15), sources[0].toward), 12);
    vec3 ground = params.air.ground_albedo * (lit_ground(vec3(0, 1, 0)) + skylight);
    float above_km = radius_km - GROUND_KM - LOWEST_EYE_KM;
    if (above_km > 0.001) {
        gathered path = march(NOTHING_GATHERED, radius_km, direction, vec2(0, min(above_km / -direction.y, 200)), 8);
        ground = ground * path.transmittance + path.radiance;
    }
    return mix(ground, sky, exp((2.5 + min(above_km, 10)) * direction.y));
}

void store(gpu_image table, uint layer, vec3 value)
{
    imageStore(images[table], ivec3(gl_GlobalInvocationID.xy, layer), vec4(min(value, LARGEST_HALF), 1));
}

void store_haze(gpu_image table, float radius_km, vec3 direction)
{
    gathered path = NOTHING_GATHERED;
    vec2 span_km = vec2(0, FIRST_HAZE_KM);
    float ground_km = (radius_km - GROUND_KM) / max(-direction.y, 1e-6);
    for (uint layer = 1; layer < SKY_TABLE_LAYERS; layer++) {
        path = march(path, radius_km, direction, min(span_km, ground_km), 2);
        store(table, layer, path.radiance / max(1 - path.transmittance, 1e-6) + 3 * params.air.glow);
        span_km = span_km.y * vec2(1, HAZE_GROWTH);
    }
}

void main()
{
    sky_target target = params.targets.at[gl_WorkGroupID.z];
    vec2 place = (vec2(gl_GlobalInvocationID.xy) + 0.5) / params.size;
    float rise = (2 * place.x - 1) * abs(2 * place.x - 1);
    float radius_km = mix(GROUND_KM, TOP_KM, square(place.y));

    if (variant == ATMOSPHERE_TRANSMITTANCE) {
        bool is_set = distance_to_ground(radius_km, rise) >= 0;
        store(target.result, 0, is_set ? vec3(0) : march_out(radius_km, at_rise(rise), 40).transmittance);
    } else if (variant == ATMOSPHERE_SCATTERING) {
        sources = sky_source[](sky_source(at_rise(rise), vec3(1)), sky_source(vec3(0), vec3(0)));
        store(target.result, 0, pow(max(multiple_scattering(radius_km), 1e-30), vec3(1 / SCATTERING_ROOT)));
    } else {
        sources = params.air.sources;
        vec3 direction = sky_table_direction(place, sources[0].toward);
        store(target.result, 0, backdrop_radiance(GROUND_KM + target.height_km, direction));
        store_haze(target.result, GROUND_KM + target.height_km, direction);
    }
}
