// Parameters of the lens's shaders.
#ifndef FEATURES_LENS_SHARED_H
#define FEATURES_LENS_SHARED_H

#include "shading/view_shared.h"

#define LENS_TILE_PX 16 // A group of 8 x 8 threads covers one, at 2 x 2 pixels each.
#define LENS_SENSOR_HEIGHT_M 0.024f
#define DEFOCUS_MIPS 4
#define DEFOCUS_GAUSSIAN 1u // A variant of defocus_gather.comp. Otherwise it is the number of blades, or 0.
#define RADIAL_TAPS 6

// The picture, and the G-buffer under it.
GPU_STRUCT(lens_picture)
{
    GPU_POINTER(gpu_view) views;
    uint2 size;
    gpu_texture color;
    gpu_texture depth;
    float scale;          // G-buffer texels for a pixel.
    float most_radius_px; // Of any blur.
};

GPU_STRUCT(lens_view)
{
    float focus_m; // 0 is automatic.
    gpu_texture nearness;
};
GPU_READ_ONLY_POINTER_TYPE(lens_view, 4);

GPU_STRUCT(defocus_params)
{
    lens_picture picture;
    GPU_POINTER(lens_view) lenses;
    uint has_nearness;
    float autofocus_s;
    float f_number;
    float reach_texels; // The widest gather, in texels of the mip that it reads.
    uint halved;        // Colour, and the signed radius of the circle of confusion. It has DEFOCUS_MIPS mips.
    uint tiles;
    uint blurred;
    gpu_image result;
};

GPU_STRUCT(motion_params)
{
    lens_picture picture;
    float shutter_s;
    float noise_turns;
    uint most_pairs; // Of taps.
    gpu_texture velocity;
    uint streaks; // Each pixel's reach and nearness.
    uint tiles;
    gpu_image result;
    uint padding;
};

GPU_STRUCT(spread_params)
{
    uint2 size;
    int reach_tiles;
    uint is_round; // Blurs reach all round, and not only along their vectors.
    gpu_texture tiles;
    gpu_image result;
};

GPU_STRUCT(radial_params)
{
    uint2 size;
    float2 centre_uv;
    float step;   // Each tap is this many times as far from the centre as the last.
    float jitter; // In steps.
    gpu_texture color;
    gpu_image result;
};

#endif
