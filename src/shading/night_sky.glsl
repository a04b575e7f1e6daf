// The moon, the stars and the Milky Way. Their places on the sky are made up; their brightness is the real one's.
#ifndef SHADING_NIGHT_SKY_GLSL
#define SHADING_NIGHT_SKY_GLSL

#include "shading/air_shared.h"
#include "shading/noise.glsl"

// Each face of a cube has a grid of cells, with a star in most. In cd/m².
vec3 stars_seen(vec3 direction, float pixel_radians, float crowding)
{
    const float cells = 56;
    const float faintest_lux = 2.2e-9; // Magnitude 7.6.
    const float brightest_lux = 3e-6;  // Magnitude 0.

    vec3 sizes = abs(direction);
    int axis = sizes.x > max(sizes.y, sizes.z) ? 0 : sizes.y > sizes.z ? 1 : 2;
    vec3 local = axis == 0 ? direction.yzx : axis == 1 ? direction.zxy : direction;
    vec2 cell = floor(local.xy / abs(local.z) * cells);
    uint bits = lattice_hash(ivec3(cell, 2 * axis + int(local.z < 0)), 256, 1);
    vec3 random = units_from_bits(bits);
    vec3 star = normalize(vec3((cell + 0.2 + 0.6 * random.xy) / cells, sign(local.z)));

    // Each magnitude has about three times as many stars as the one before. Cells by a face's edge are small, so their
    // stars are faint.
    float rank = unit_from_bits(hash(bits)) / (crowding * square(star.z));
    float lux = faintest_lux * max(pow(rank + 1e-6, -0.8) - 1.5, 0);
    float width = clamp(0.5 * pixel_radians, 2e-4, 0.08 / cells);
    vec3 apart = (star - local) / width;
    vec3 tint = mix(vec3(1.25, 0.95, 0.7), vec3(0.85, 1, 1.3), sqrt(random.z));
    return tint * min(lux, brightest_lux) * exp(-dot(apart, apart) / 2) /
           (2 * PI * square(max(width, 0.5 * pixel_radians)));
}

vec3 far_stars_seen(gpu_night_sky night, vec3 direction, float pixel_radians)
{
    const vec3 galactic_pole = vec3(-0.868, -0.198, 0.456);
    const vec3 galactic_centre = vec3(-0.055, -0.873, -0.484);
    const vec3 milky_way_radiance = vec3(7e-4, 6.6e-4, 6.4e-4);
    direction *= mat3(night.star_axes[0], night.star_axes[1], night.star_axes[2]);

    float bulge = square(0.5 + 0.5 * dot(direction, galactic_centre));
    float off_plane = dot(direction, galactic_pole) / mix(0.12, 0.2, bulge);
    float band = exp(-square(off_plane));
    float mottle = 0;
    for (uint octave = 0; band > 0.02 && octave < 4; octave++)
        mottle += (value_noise(direction * (7 << octave), 256, octave) - 0.5) / (1 + 0.6 * octave);
    float dust = exp(-square(3 * off_plane + 2.5 * mottle)) * smoothstep(0.1, 0.6, bulge);
    float glow = band * mix(0.5, 2, bulge) * max(1 + 1.2 * mottle, 0) * (1 - 0.75 * dust);
    return (milky_way_radiance * glow + stars_seen(direction, pixel_radians, 1 + 2 * band)) * night.stars;
}

// Dust sends light back where it came from, so a full moon has no dark rim: Lommel and Seeliger's law.
vec3 moon_seen(gpu_night_sky night, vec3 direction)
{
    const float earthshine = 0.004;
    vec3 across = (direction - night.toward_moon * dot(direction, night.toward_moon)) / night.moon_radius;
    float facing = sqrt(max(1 - dot(across, across), 1e-3));
    vec3 normal = across - night.toward_moon * facing;
    float lit = max(dot(normal, night.toward_sun), 0);

    vec3 east = normalize_or(cross(night.star_axes[2], night.toward_moon), vec3(1, 0, 0));
    vec3 place = normal * mat3(east, cross(night.toward_moon, east), night.toward_moon);
    float ground = 0;
    for (uint octave = 0; octave < 4; octave++)
        ground += (value_noise(place * (2.2 * (1 << octave)) + 7, 256, octave + 3) - 0.5) / (1 + octave);
    float albedo = mix(0.5, 1, smoothstep(-0.16, 0.08, ground)) + 0.2 * ground;
    return night.moon_radiance * albedo * (2 * lit / (lit + facing) + earthshine);
}

// Above the air.
vec3 night_sky_seen(gpu_night_sky night, vec3 direction, float pixel_radians)
{
    float moon = saturate((night.moon_radius - distance(direction, night.toward_moon)) / pixel_radians + 0.5);
    vec3 radiance = vec3(0);
    if (night.stars > 0)
        radiance = far_stars_seen(night, direction, pixel_radians) * (1 - moon);
    if (moon > 0 && night.moon_radius > 0)
        radiance += moon_seen(night, direction) * moon;
    return radiance;
}

#endif
