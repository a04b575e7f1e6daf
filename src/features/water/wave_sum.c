// The waves at one place, summed directly. Interpolation between texels is linear, so it is applied to each axis's
// phases, and the sum is then just what the GPU's transform and sampler give.
#include "base/memory.h"
#include "features/water/spectrum.h"

enum {
    ROWS = MOST_CYCLES, // The other half of a real field's spectrum mirrors these.
    COLUMNS = 84,       // MODE_SIDE, padded for the vectoriser.
};

typedef struct wave_instant {
    uint32_t time;
    float2 turns[WAVE_TEXELS];
    float per_cycle[ROWS][COLUMNS];
    float real[SHAPING_CASCADES][ROWS][COLUMNS], imaginary[SHAPING_CASCADES][ROWS][COLUMNS];
} wave_instant;

static float2 turned_by(float turns)
{
    return (float2){{cosf(2 * GLM_PIf * turns), sinf(2 * GLM_PIf * turns)}};
}

static float2 times(float2 a, float2 b)
{
    return (float2){{a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}};
}

static void advance(const spectrum *sea, wave_instant *now, uint32_t time)
{
    now->time = time;
    for (uint32_t cascade = sea->facts.first; cascade < SHAPING_CASCADES; cascade++) {
        for (uint32_t i = 0; i < ROWS * MODE_SIDE; i++) {
            uint32_t row = i / MODE_SIDE;
            uint32_t column = i % MODE_SIDE;
            const wave_mode *with = &sea->modes[cascade][MOST_CYCLES + row][column];
            const wave_mode *against = &sea->modes[cascade][MOST_CYCLES - row][MODE_SIDE - 1 - column];
            if (with->periods == 0)
                continue;

            float2 phase = turned_by(-0x1p-32f * (float)(with->periods * time));
            float2 first = times(with->amplitude_m, phase);
            float2 second = times(against->amplitude_m, phase);
            now->real[cascade][row][column] = (first.x + second.x) * (row > 0 ? 2.0f : 1.0f);
            now->imaginary[cascade][row][column] = (first.y - second.y) * (row > 0 ? 2.0f : 1.0f);
        }
    }
}

static wave_instant *instant_at(spectrum *sea, uint32_t time)
{
    wave_instant *now = sea->instant;
    if (!now && (now = sea->instant = memory_zeroed(1, sizeof *now)) != NULL) {
        now->time = ~time;
        for (uint32_t i = 0; i < WAVE_TEXELS; i++)
            now->turns[i] = turned_by((float)i / WAVE_TEXELS);
        for (int row = 0; row < ROWS; row++)
            for (int column = 0; column < COLUMNS; column++)
                now->per_cycle[row][column] = 1 / MAX(hypotf((float)row, (float)(column - MOST_CYCLES)), 1);
    }
    if (now && now->time != time)
        advance(sea, now, time);
    return now;
}

static float2 phase_at(const wave_instant *now, int cycles, float texel)
{
    float before = floorf(texel);
    uint32_t turn = (uint32_t)(cycles * (int)before);
    return glms_vec2_lerp(now->turns[turn % WAVE_TEXELS], now->turns[(turn + (uint32_t)cycles) % WAVE_TEXELS],
                          texel - before);
}

// Along the tile's own axes.
static float3 sum_cascade(const wave_instant *now, uint32_t cascade, float2 texel)
{
    // Each column's heights, and those over the wave's number, and those times its row.
    float real[3][COLUMNS] = {0};
    float imaginary[3][COLUMNS] = {0};
    for (int row = 0; row < ROWS; row++) {
        float2 phase = phase_at(now, row, texel.y);
        for (int column = 0; column < COLUMNS; column++) {
            float2 term =
                times((float2){{now->real[cascade][row][column], now->imaginary[cascade][row][column]}}, phase);
            const float weights[] = {1, now->per_cycle[row][column], now->per_cycle[row][column] * (float)row};
            for (int i = 0; i < 3; i++) {
                real[i][column] += weights[i] * term.x;
                imaginary[i][column] += weights[i] * term.y;
            }
        }
    }

    float3 sum = GLMS_VEC3_ZERO;
    for (int column = 0; column < (int)MODE_SIDE; column++) {
        float2 phase = phase_at(now, column - MOST_CYCLES, texel.x);
        sum.y += times((float2){{real[0][column], imaginary[0][column]}}, phase).x;
        sum.x -= times((float2){{real[1][column], imaginary[1][column]}}, phase).y * (float)(column - MOST_CYCLES);
        sum.z -= times((float2){{real[2][column], imaginary[2][column]}}, phase).y;
    }
    return sum;
}

float3 spectrum_displacement_m(spectrum *sea, double time_s, double x_m, double z_m)
{
    float3 sum = GLMS_VEC3_ZERO;
    const wave_instant *now = instant_at(sea, wave_time(time_s));
    for (uint32_t cascade = sea->facts.first; now && cascade < SHAPING_CASCADES; cascade++) {
        float2 place = tile_place(cascade, x_m, z_m);
        float2 bent = {{place.x + tile_warp(place.y), place.y + tile_warp(place.x)}};
        float3 own = sum_cascade(now, cascade, glms_vec2_subs(glms_vec2_scale(bent, WAVE_TEXELS), 0.5f));
        float2 across = glms_vec2_rotate((float2){{own.x, own.z}}, TILE_TURN_RADIANS * (float)cascade);
        sum = glms_vec3_add(sum, (float3){{across.x, own.y, across.y}});
    }
    return now ? sum : glms_vec3_broadcast(NAN);
}
