// Orbits are circles in the ecliptic, which places the sun within two degrees.
#include "features/sky/almanac.h"

#include "shading/atmosphere_shared.h"

static const float tilt_radians = 0.4091f;

// With the axes of the stars.
static float3 on_ecliptic(float longitude)
{
    return (float3){{cosf(longitude), sinf(longitude) * cosf(tilt_radians), sinf(longitude) * sinf(tilt_radians)}};
}

static float3 from_stars(const almanac_page *page, float3 direction)
{
    float3 sum = GLMS_VEC3_ZERO;
    for (int i = 0; i < 3; i++)
        sum = glms_vec3_muladds(page->star_axes[i], direction.raw[i], sum);
    return glms_vec3_normalize(sum);
}

// Allen, "Astrophysical Quantities": the magnitudes that the moon loses, by its angle from full.
static float moon_lux(float phase)
{
    const float full_lux = 0.32f;
    float degrees = fabsf(360 * phase - 180);
    return full_lux * powf(10, -0.4f * (0.026f * degrees + 4e-9f * powf(degrees, 4)));
}

almanac_page almanac_read(almanac_moment moment)
{
    const double equinox_day = 80.5;
    const double year_days = 365.25;
    float longitude = 2 * GLM_PIf * (float)fmod((moment.days - equinox_day) / year_days, 1);
    float3 sun = on_ecliptic(longitude);
    float turn = 2 * GLM_PIf * (float)(fmod(moment.days, 1) - 0.5) + atan2f(sun.y, sun.x);

    float3 pole = {{0, sinf(moment.latitude_radians), -cosf(moment.latitude_radians)}};
    almanac_page page = {.star_axes = {{{-sinf(turn), -pole.z * cosf(turn), pole.y * cosf(turn)}},
                                       {{cosf(turn), -pole.z * sinf(turn), pole.y * sinf(turn)}},
                                       pole},
                         .moon_lux = moon_lux(moment.moon_phase)};
    page.toward_sun = from_stars(&page, sun);
    page.toward_moon = from_stars(&page, on_ecliptic(longitude + 2 * GLM_PIf * moment.moon_phase));
    return page;
}

float3 almanac_transmittance(float height_km, float rise, float aerosols)
{
    const int steps = 40;
    float radius_km = GROUND_KM + height_km;
    float along_km = radius_km * rise;
    float length_km = sqrtf(along_km * along_km + (TOP_KM - radius_km) * (TOP_KM + radius_km)) - along_km;

    float3 depth = GLMS_VEC3_ZERO;
    for (int i = 0; i < steps; i++) {
        float share = ((float)i + 0.5f) / (float)steps;
        float gone_km = length_km * share * share;
        float step_km = length_km * 2 * share / (float)steps;
        float above_km = MAX(sqrtf(radius_km * radius_km + gone_km * (gone_km + 2 * along_km)) - GROUND_KM, 0);
        float ozone = MAX(1 - fabsf(above_km - OZONE_HEIGHT_KM) / OZONE_REACH_KM, 0);
        depth =
            glms_vec3_muladds((float3){{RAYLEIGH_SCATTERING}}, step_km * expf(-above_km / RAYLEIGH_HEIGHT_KM), depth);
        depth = glms_vec3_muladds((float3){{OZONE_ABSORPTION}}, step_km * ozone, depth);
        depth = glms_vec3_adds(depth, step_km * MIE_EXTINCTION * aerosols * expf(-above_km / MIE_HEIGHT_KM));
    }
    return (float3){{expf(-depth.x), expf(-depth.y), expf(-depth.z)}};
}
