// A sea's waves, as tiles that repeat. Tessendorf, "Simulating Ocean Water" (2001).
//
// Each cascade is a tile a fifth as wide as the one before, and turned from it, which holds the waves that fit into it
// from 8 to 40 times. So they span from 500 m to 3 cm, and no wave has under three texels.
#ifndef FEATURES_WAVES_SHARED_H
#define FEATURES_WAVES_SHARED_H

#include "base/shared.h"

#ifdef VULKAN
#define sinf sin
#else
#include <math.h>
#endif

#define WAVE_CASCADES 6u
#define SHAPING_CASCADES 5u  // The last only turns normals.
#define BREAKING_CASCADES 4u // Shorter waves make no foam.
#define WAVE_TEXELS 128u
#define WAVE_MIPS 4u
#define FEWEST_CYCLES 8
#define MOST_CYCLES 40
#define MODE_SIDE 81u // Cycles from -40 to 40.
#define WIDEST_TILE_M 4000.0f
#define TILE_RATIO 5.0f
#define TILE_TURN_RADIANS 0.9f
#define TILE_PERIOD 16.0f // All that is laid out by tiles repeats after so many.
#define WAVE_LOOP_S 2048  // Each wave has a whole number of periods in this time.
#define GRAVITY_MPS2 9.81f

// The last cascades each have a picture of the light that they focus, at the depth where it is sharpest.
#define CAUSTIC_CASCADES 3u
#define CAUSTIC_TEXELS 256u
#define CAUSTIC_MIPS 4u
#define PHOTON_SIDE 512u
#define PHOTON_STEPS 256.0f
#define CAUSTIC_SHIFT_TEXELS 2.2f // Of the waves': how far a usual slope has bent the light there.

// Bends the rows of tiles, so that they make no lattice. Each coordinate is moved by this of the other.
SHARED_FUNCTION float tile_warp(float other)
{
    const float turn = 6.2831853f / TILE_PERIOD;
    return 0.1f * sinf(3 * turn * other) + 0.17f * sinf(turn * other + 1);
}

// The waves that run one way and have one length.
GPU_STRUCT(wave_mode)
{
    float2 amplitude_m; // Half of it, as a complex number at time 0.
    uint periods;       // In WAVE_LOOP_S.
};
GPU_READ_ONLY_POINTER_TYPE(wave_mode, 4);

GPU_STRUCT(gpu_waves)
{
    gpu_texture shapes;   // A layer for each cascade, from the first: displacement.
    gpu_texture slopes;   // In x and z; compression; and the most of that lately.
    gpu_texture caustics; // As a share of the mean; or 0.
    uint first;           // WAVE_CASCADES if there are none.
    float slope_variances[WAVE_CASCADES];
    float height_m;    // The root of the mean square.
    float compression; // The same, over the cascades that break.
    float breaking;    // In those: how many it takes to make foam,
    float whitecaps;   // and the share of the sea that then has any.
};

// Variants of fourier.comp.
#define FOURIER_ROWS 0u
#define FOURIER_COLUMNS 1u

GPU_STRUCT(fourier_params)
{
    GPU_POINTER(wave_mode) modes;
    GPU_POINTER(float4) rows; // Two for each place in each row.
    gpu_image shapes, slopes;
    uint first;
    uint time; // As a share of WAVE_LOOP_S, times 2^32.
};

// Variants of wave_mips.comp.
#define MIPS_OF_WAVES 0u
#define MIPS_OF_CAUSTICS 1u

GPU_STRUCT(wave_mips_params)
{
    GPU_POINTER(uint) photons;
    gpu_waves waves; // Its textures have no mips yet.
    gpu_image shapes, slopes, caustics;
    float2 heading;
    uint unused;
};

#endif
