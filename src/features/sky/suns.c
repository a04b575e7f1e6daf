// Orders a world's suns.
#include "features/sky/suns.h"

void suns_add(sun_list *suns, float3 toward, float3 lux, float radius_radians, bool casts_shadow)
{
    if (glms_vec3_max(lux) <= 0)
        return;

    bool has_cascades = casts_shadow && suns->shadowed_count < MOST_SHADOWED_SUNS;
    uint32_t first_cascade = has_cascades ? suns->shadowed_count++ * CASCADE_COUNT : UINT32_MAX;
    suns->suns[suns->count++] = (gpu_sun){.toward = toward,
                                          .first_cascade = first_cascade,
                                          .lux = lux,
                                          .spread = tanf(radius_radians),
                                          .casts_shadow = casts_shadow};
}

static bool comes_before(const ql_light_desc *sun, const ql_light_desc *other)
{
    if (sun->no_shadow != other->no_shadow)
        return other->no_shadow;
    return luminance(light_strength(sun)) > luminance(light_strength(other));
}

void suns_list(const scene *world, sun_list *suns)
{
    const ql_light_desc *sorted[MOST_SUNS];
    for (uint32_t i = 0; i < world->suns.count; i++) {
        const ql_light_desc *sun = &scene_light_at(world, world->suns.items[i])->desc;
        uint32_t place = i;
        for (; place > 0 && comes_before(sun, sorted[place - 1]); place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = sun;
    }

    suns->count = suns->shadowed_count = 0;
    for (uint32_t i = 0; i < world->suns.count; i++)
        suns_add(suns, glms_vec3_negate(float3_from(sorted[i]->direction)), light_strength(sorted[i]),
                 glm_rad(sorted[i]->source_radius_degrees), !sorted[i]->no_shadow);
}

void suns_replace_brightest(sun_list *suns, float3 toward, float3 lux)
{
    const sun_list before = *suns;
    const gpu_sun *replaced = suns_brightest(&before);
    suns->count = suns->shadowed_count = 0;
    suns_add(suns, toward, lux, SUN_RADIUS_RADIANS, true);
    for (const gpu_sun *sun = before.suns; sun < before.suns + before.count; sun++)
        if (sun != replaced)
            suns_add(suns, sun->toward, sun->lux, atanf(sun->spread), sun->casts_shadow);
}

const gpu_sun *suns_brightest(const sun_list *suns)
{
    const gpu_sun *brightest = NULL;
    for (const gpu_sun *sun = suns->suns; sun < suns->suns + suns->count; sun++)
        if (!brightest || luminance(sun->lux) > luminance(brightest->lux))
            brightest = sun;
    return brightest;
}
