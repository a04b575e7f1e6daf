// JONSWAP (Hasselmann et al. 1973), with the peak's sharpness and the spread of directions of Mitsuyasu et al. (1975,
// 1980), and a narrow peak of swell.
#include "features/water/spectrum.h"

#include "asset/terrain/cover_shared.h"
#include "base/memory.h"

static float rounded_by_ratio(float value, float steps_per_octave)
{
    return value > 0 ? exp2f(roundf(log2f(value) * steps_per_octave) / steps_per_octave) : 0;
}

sea_cause sea_cause_rounded(sea_cause cause)
{
    const float lightest_mps = 0.3f;
    cause.wind_mps = cause.wind_mps < lightest_mps ? 0 : rounded_by_ratio(cause.wind_mps, 32);
    cause.wind_degrees = roundf(cause.wind_degrees);
    cause.fetch_m = cause.wind_mps > 0 ? rounded_by_ratio(cause.fetch_m, 2) : 0;
    return cause;
}

float tile_width_m(uint32_t cascade)
{
    return WIDEST_TILE_M / powf(TILE_RATIO, (float)cascade);
}

float2 tile_place(uint32_t cascade, double x_m, double z_m)
{
    double cosine = cos(TILE_TURN_RADIANS * (double)cascade) / tile_width_m(cascade);
    double sine = sin(TILE_TURN_RADIANS * (double)cascade) / tile_width_m(cascade);
    return (float2){{(float)remainder(cosine * x_m + sine * z_m, TILE_PERIOD),
                     (float)remainder(cosine * z_m - sine * x_m, TILE_PERIOD)}};
}

uint32_t wave_time(double time_s)
{
    return (uint32_t)llrint(ldexp(remainder(time_s / WAVE_LOOP_S, 1), 32));
}

// Variance for each radian a second, and the power of the cosine that spreads it over directions.
typedef struct wave_band {
    float density, sharpness;
} wave_band;

static wave_band wind_band(const sea_cause *cause, float frequency)
{
    const float full_fetch = 17000; // Beyond it a sea grows no more.
    const float steepest = 0.014f;  // The fit has no limit at short fetches, but waves do.
    if (cause->wind_mps == 0)
        return (wave_band){0, 1};

    float fetch = MIN(GRAVITY_MPS2 * cause->fetch_m / (cause->wind_mps * cause->wind_mps), full_fetch);
    float ratio = frequency * cause->wind_mps * cbrtf(fetch) / (22 * GRAVITY_MPS2);
    float off_peak = (ratio - 1) / (ratio < 1 ? 0.07f : 0.09f);
    float peak = powf(CLAMP(7 * powf(fetch, -1.0f / 7), 1, 3.3f), expf(-off_peak * off_peak / 2));
    float tail = MIN(0.076f * powf(fetch, -0.22f), steepest) * GRAVITY_MPS2 * GRAVITY_MPS2 / powf(frequency, 5);
    return (wave_band){tail * expf(-1.25f / powf(ratio, 4)) * peak,
                       ratio < 1 ? MAX(10 * powf(ratio, 5), 4) : MAX(10 * powf(ratio, -2.5f), 1.5f)};
}

static wave_band swell_band(const sea_cause *cause, float frequency)
{
    float middle = 2 * GLM_PIf / cause->swell_period_s;
    float width = 0.1f * middle;
    float off_peak = (frequency - middle) / width;
    float variance = cause->swell_m * cause->swell_m / 16;
    return (wave_band){variance * expf(-off_peak * off_peak / 2) / (width * sqrtf(2 * GLM_PIf)), 30};
}

// For each radian of direction too. `cosine` is of the angle from the wind.
static float density_toward(wave_band band, float cosine)
{
    const float negligible = 1e-14f;
    if (band.density < negligible)
        return 0;
    return band.density * powf(MAX(0.5f + 0.5f * cosine, 0), band.sharpness) *
           sqrtf((band.sharpness + 0.25f) / (4 * GLM_PIf));
}

// The share of a wave's variance that is left by interpolating between texels.
static float interpolated_share(int cycles)
{
    return (2 + cosf(2 * GLM_PIf * (float)cycles / WAVE_TEXELS)) / 3;
}

// Phases are random, and amplitudes are not, so that every tile has the spectrum's own variance. Returns that.
static float make_cascade(spectrum *made, uint32_t cascade)
{
    const float capillary_per_m = 370;
    float step_per_m = 2 * GLM_PIf / tile_width_m(cascade);
    float2 heading = glms_vec2_rotate(made->heading, -TILE_TURN_RADIANS * (float)cascade);
    int fewest = cascade == 0 ? 1 : FEWEST_CYCLES;
    wave_band bands[MOST_CYCLES * MOST_CYCLES][2];
    for (int squared = fewest * fewest; squared < MOST_CYCLES * MOST_CYCLES; squared++) {
        float frequency = sqrtf(GRAVITY_MPS2 * step_per_m * sqrtf((float)squared));
        bands[squared][0] = wind_band(&made->cause, frequency);
        bands[squared][1] = swell_band(&made->cause, frequency);
    }

    float total = 0;
    for (uint32_t i = 0; i < MODE_SIDE * MODE_SIDE; i++) {
        int2 cycles = {(int)(i % MODE_SIDE) - MOST_CYCLES, (int)(i / MODE_SIDE) - MOST_CYCLES};
        int squared = cycles.x * cycles.x + cycles.y * cycles.y;
        if (squared < fewest * fewest || squared >= MOST_CYCLES * MOST_CYCLES)
            continue;

        float number = step_per_m * sqrtf((float)squared);
        float cosine = (heading.x * (float)cycles.x + heading.y * (float)cycles.y) * step_per_m / number;
        float speed_mps = sqrtf(GRAVITY_MPS2 / number);
        float variance = (density_toward(bands[squared][0], cosine) + density_toward(bands[squared][1], cosine)) *
                         speed_mps / (2 * number) * step_per_m * step_per_m;
        total += variance;
        made->facts.slope_variances[cascade] += variance * number * number;

        float size_m = sqrtf(variance / (2 * interpolated_share(cycles.x) * interpolated_share(cycles.y)));
        float phase = 2 * GLM_PIf * cell_random(i, cascade, 9);
        float frequency = speed_mps * number * hypotf(1, number / capillary_per_m);
        made->modes[cascade][i / MODE_SIDE][i % MODE_SIDE] = (wave_mode){
            {{size_m * cosf(phase), size_m * sinf(phase)}}, (uint32_t)lrintf(frequency * WAVE_LOOP_S / (2 * GLM_PIf))};
    }
    return total;
}

void spectrum_make(spectrum *made, sea_cause cause)
{
    const float least_slope_variance = 1e-6f;
    gpu_waves *facts = &made->facts;
    made->cause = cause;
    made->heading = (float2){{sinf(glm_rad(cause.wind_degrees)), -cosf(glm_rad(cause.wind_degrees))}};
    facts->first = WAVE_CASCADES;
    for (uint32_t cascade = WAVE_CASCADES; (cause.wind_mps > 0 || cause.swell_m > 0) && cascade-- > 0;) {
        facts->height_m += make_cascade(made, cascade);
        facts->compression += cascade < BREAKING_CASCADES ? facts->slope_variances[cascade] : 0;
        facts->first = facts->slope_variances[cascade] > least_slope_variance ? cascade : facts->first;
    }
    facts->height_m = sqrtf(facts->height_m);
    facts->compression = sqrtf(facts->compression);

    // Monahan and O'Muircheartaigh (1980); and about where a normal distribution's tail holds that share.
    facts->whitecaps = CLAMP(3.84e-6f * powf(cause.wind_mps, 3.41f), 1e-9f, 0.3f);
    facts->breaking = sqrtf(-2 * logf(facts->whitecaps)) - 0.75f;
}

void spectrum_free(spectrum *made)
{
    memory_free(made->instant);
    made->instant = NULL;
}
