#version 460
// The Earth's clear sky, as three tables: transmittance, multiple scattering, and radiance by direction.
// Hillaire 2020, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique". Lengths are kilometres.
#include "gpu/prelude.glsl"

#include "features/sky/sky_shared.h"
#include "shading/sky.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(atmosphere_params);

const float GROUND_KM = 6360;
const float TOP_KM = 6460;
const float EYE_KM = GROUND_KM + 0.6;
const vec3 GROUND_ALBEDO = vec3(0.25, 0.26, 0.27);
const float GROUND_HAZE = 2.5;

// Per kilometre, at their densest. The aerosols are those of a fair day over land, an optical depth of 0.05.
const vec3 RAYLEIGH_SCATTERING = vec3(5.802, 13.558, 33.1) * 1e-3;
const vec3 OZONE_ABSORPTION = vec3(0.650, 1.881, 0.085) * 1e-3;
const float MIE_SCATTERING = 0.04;
const float MIE_EXTINCTION = 0.044;
const float MIE_ANISOTROPY = 0.76;

struct air {
    vec3 rayleigh;
    float mie;
    vec3 extinction;
};

struct gathered {
    vec3 radiance;    // For one lux above the atmosphere.
    vec3 rescattered; // The share of light from all round that is scattered along the ray.
    vec3 transmittance;
    vec3 ground_sunlight; // Zero if the ray leaves for space.
    bool ends_on_ground;
};

air air_at(float radius_km)
{
    float height_km = max(radius_km - GROUND_KM, 0);
    vec3 rayleigh = RAYLEIGH_SCATTERING * exp(-height_km / 8);
    float aerosols = exp(-height_km / 1.2);
    float ozone = saturate(1 - abs(height_km - 25) / 15);
    return air(rayleigh, MIE_SCATTERING * aerosols, rayleigh + MIE_EXTINCTION * aerosols + OZONE_ABSORPTION * ozone);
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

gathered march(float radius_km, vec3 direction, vec3 toward_sun, uint steps)
{
    float ground_km = distance_to_ground(radius_km, direction.y);
    float length_km = ground_km >= 0 ? ground_km : distance_to_top(radius_km, direction.y);
    float cosine = dot(direction, toward_sun);
    vec2 phases =
        variant == ATMOSPHERE_SKY ? vec2(3 / (16 * PI) * (1 + square(cosine)), mie_phase(cosine)) : vec2(0.25 / PI);

    // Steps lengthen with distance, since the nearest air is the densest and the least hidden.
    gathered sum = gathered(vec3(0), vec3(0), vec3(1), vec3(0), ground_km >= 0);
    for (uint i = 0; i < steps; i++) {
        vec3 position = vec3(0, radius_km, 0) + direction * length_km * square((i + 0.5) / steps);
        float here_km = length(position);
        air here = air_at(here_km);
        vec3 passed = exp(-here.extinction * length_km * (2 * i + 1) / (steps * steps));
        vec3 reach_km = sum.transmittance * (1 - passed) / max(here.extinction, 1e-9);
        sum.transmittance *= passed;
        if (variant == ATMOSPHERE_TRANSMITTANCE)
            continue;

        float sun_rise = dot(position, toward_sun) / here_km;
        vec3 scattered =
            (here.rayleigh * phases.x + here.mie * phases.y) * look_up(params.transmittance, here_km, sun_rise);
        if (variant == ATMOSPHERE_SKY)
            scattered += (here.rayleigh + here.mie) * look_up(params.scattering, here_km, sun_rise);
        sum.radiance += scattered * reach_km;
        sum.rescattered += (here.rayleigh + here.mie) * reach_km;
    }

    if (sum.ends_on_ground && variant != ATMOSPHERE_TRANSMITTANCE) {
        float sun_rise = dot(normalize(vec3(0, radius_km, 0) + direction * ground_km), toward_sun);
        sum.ground_sunlight = look_up(params.transmittance, GROUND_KM, sun_rise) * saturate(sun_rise);
    }
    return sum;
}

vec3 sun_at(float rise)
{
    return vec3(sqrt(saturate(1 - square(rise))), rise, 0);
}

// Second-order light from all round, and every later order as a geometric series.
vec3 multiple_scattering(float radius_km, float sun_rise)
{
    const uint directions = 32;
    vec3 second_order = vec3(0);
    vec3 kept = vec3(0);
    for (uint i = 0; i < directions; i++) {
        vec2 random = hammersley(i, directions);
        vec3 level = sun_at(1 - 2 * random.x);
        vec3 direction = vec3(level.x * cos(2 * PI * random.y), level.y, level.x * sin(2 * PI * random.y));
        gathered path = march(radius_km, direction, sun_at(sun_rise), 16);
        second_order += (path.radiance + path.transmittance * path.ground_sunlight * GROUND_ALBEDO / PI) / directions;
        kept += path.rescattered / directions;
    }
    return second_order / (1 - kept);
}

// For one lux from the sun where it arrives, so that a light keeps its strength and the sky follows it.
vec3 sky_radiance(vec3 direction)
{
    vec3 toward_sun = sun_at(params.sun_height);
    // Rays are kept a little above the horizon, where so long a path would draw a dull line.
    vec3 lifted = normalize(vec3(direction.x, length(vec2(max(direction.y, 0), 0.03)), direction.z));
    vec3 radiance = march(EYE_KM, lifted, toward_sun, 24).radiance;

    // The ground is only a backdrop, so it melts into the horizon's haze rather than showing as a bare plain.
    if (direction.y < 0) {
        vec3 skylight = march(EYE_KM, vec3(0, 0.5, sqrt(0.75)), toward_sun, 12).radiance;
        vec3 sunlight = look_up(params.transmittance, GROUND_KM, params.sun_height) * saturate(params.sun_height);
        radiance = mix(GROUND_ALBEDO * (sunlight / PI + skylight), radiance, exp(GROUND_HAZE * direction.y));
    }

    const float sunset_transmittance = 0.05;
    return radiance / max(luminance(look_up(params.transmittance, EYE_KM, params.sun_height)), sunset_transmittance);
}

void main()
{
    vec2 place = (vec2(gl_GlobalInvocationID.xy) + 0.5) / params.size;
    float rise = (2 * place.x - 1) * abs(2 * place.x - 1);
    float radius_km = mix(GROUND_KM, TOP_KM, square(place.y));

    vec3 value;
    if (variant == ATMOSPHERE_TRANSMITTANCE) {
        gathered path = march(radius_km, sun_at(rise), vec3(0), 40);
        value = path.ends_on_ground ? vec3(0) : path.transmittance;
    } else if (variant == ATMOSPHERE_SCATTERING) {
        value = multiple_scattering(radius_km, rise);
    } else {
        value = sky_radiance(sky_table_direction(place));
    }
    imageStore(images[params.result], ivec3(gl_GlobalInvocationID), vec4(value, 1));
}
