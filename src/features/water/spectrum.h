// The waves that a wind raises, and their sum at a place, on the CPU.
#pragma once

#include "base/maths.h"
#include "features/water/waves_shared.h"

typedef struct sea_cause {
    float wind_mps, wind_degrees, fetch_m;
    float swell_m, swell_period_s;
} sea_cause;

typedef struct spectrum {
    sea_cause cause;
    gpu_waves facts; // With no textures.
    float2 heading;
    wave_mode modes[WAVE_CASCADES][MODE_SIDE][MODE_SIDE];
    struct wave_instant *instant; // Made by the first query.
} spectrum;

// Rounds it, so that bodies of water share spectra, and a gusting wind seldom needs a new one.
sea_cause sea_cause_rounded(sea_cause cause);

// Fills a zeroed one.
void spectrum_make(spectrum *made, sea_cause cause);
void spectrum_free(spectrum *made);

float tile_width_m(uint32_t cascade);

// Where a place lies in a cascade's tiles, before they are bent, and within their period.
float2 tile_place(uint32_t cascade, double x_m, double z_m);

// As fourier_params has it.
uint32_t wave_time(double time_s);

// What the GPU's textures hold for the water whose place of rest is given. NaN when memory runs out.
float3 spectrum_displacement_m(spectrum *sea, double time_s, double x_m, double z_m);
