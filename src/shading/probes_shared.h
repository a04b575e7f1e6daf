// Reflection probes, as shading sees them.
#ifndef SHADING_PROBES_SHARED_H
#define SHADING_PROBES_SHARED_H

#include "base/shared.h"

// A probe's maps are octahedral, in 8-byte items; probe_maps.glsl has their form. First come the quads of nearness,
// then a few blurred ones, and then the levels of light.
#define PROBE_SOFT_SIDE 32u
#define PROBE_LEAST_LEVEL_SIDE 8u
#define PROBE_QUAD_COUNT(side) (((side) + 1u) * ((side) + 1u))
#define PROBE_LIGHT_COUNT(side) ((side) * (side) / 3u * 4u + PROBE_LEAST_LEVEL_SIDE * PROBE_LEAST_LEVEL_SIDE)

// A rougher lobe is so wide, or so weak, that the light from all round serves it as well as a probe would.
#define PROBE_ROUGHEST_METAL 0.9f
#define PROBE_ROUGHEST_DIELECTRIC 0.48f
#define PROBE_DIELECTRIC_REFLECTANCE 0.125f // The most that counts as one.

// In a view's eye space. Its volume is a box with rounded edges, which makes a sphere too.
GPU_STRUCT(gpu_seen_probe)
{
    float4 rows[3]; // To metres along the box's axes.
    float3 half_size_m;
    float rounding_m;
    float3 point; // That it was captured from.
    float fade_per_m;
    GPU_POINTER(uint2) maps;
    uint side;
    float strength;
    float leeway;      // A surface is served if it is no farther than what the probe sees, by this share.
    uint is_fading_in; // The next is then its own last capture, which it does not cover.
    uint2 unused;
};
GPU_POINTER_TYPE(gpu_seen_probe, 16);

// One of the pictures that a baked probe is blended from.
GPU_STRUCT(gpu_stored_probe)
{
    GPU_POINTER(uint2) texels; // Light as a bake stores it, and nearness as a float.
    uint side;
    float weight;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_stored_probe, 16);

// As lamps are, probes are binned by strips, each with a bit mask; and a point's are those in all three of its strips.
// These lie across the axes of eye space, so that they serve what is out of the picture too, and widen from the eye.
#define PROBE_STRIPS 64u
#define PROBE_STRIPS_PER_OCTAVE 4.0f
#define PROBE_FIRST_OCTAVE_M 2.0f

GPU_STRUCT(gpu_probe_view)
{
    GPU_POINTER(gpu_seen_probe) probes; // An earlier one covers a later one.
    GPU_POINTER(uint) masks;            // For each word, axis and strip.
    uint mask_words;
    uint follows_bounce; // The pixels' own indirect light is true enough to correct the probes by.
};
GPU_READ_ONLY_POINTER_TYPE(gpu_probe_view, 8);

#endif
