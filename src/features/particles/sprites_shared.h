// Parameters of the passes that draw particles.
#ifndef FEATURES_SPRITES_SHARED_H
#define FEATURES_SPRITES_SHARED_H

#include "features/particles/particles_shared.h"
#include "shading/lighting_shared.h"

#define SPRITE_TILE_PX 16u
#define SPRITE_TILE_THREADS 256u
#define MOST_TILES_ALONE 16u // A sprite that reaches more is binned by a whole group.

// A quad or a stretch of ribbon in one view. Colours are as pack_emission has them, in cd/m², with the air before them
// taken off.
//
// A quad's `shape` has in xyz the rows that take a pixel to its square from -1 to 1, and in w its distance as a plane
// over that. A ribbon's has, for each end, its pixel, its half width in pixels and its distance; and then the angle of
// the ribbon at each end, and the texture's u there.
GPU_STRUCT(gpu_sprite)
{
    float4 shape[3];
    uint4 lights;              // At a large one's corners, row by row. A ribbon runs along the rows.
    uint2 glows;               // At its ends.
    uint sunlight, sun_shares; // The first sun's, and a byte of that for each corner.
    uint haze;                 // What the air before it scatters.
    uint opacities;            // At its ends, in halves.
    uint frame_and_soft;       // The frame in 256ths, and the soft distance in a half.
    uint traits;               // Its turn in 16 bits, a byte for how large it is, and one for how restless.
};
GPU_POINTER_TYPE(gpu_sprite, 16);

#define MOST_RESTLESS 2.5f // At which TAA keeps one sample.

GPU_STRUCT(sprite_census)
{
    uint64_t wanted; // Entries in the tiles' lists.
    uint64_t capacity;
};
GPU_POINTER_TYPE(sprite_census, 8);

// Every piece of every emitter has a slot in each view, so that ties in depth are always broken in the same way.
GPU_STRUCT(sprite_bins)
{
    GPU_POINTER(gpu_sprite) sprites;
    GPU_POINTER(uint4) boxes; // The first and the last pixel in 16 bits a coordinate, its distance, and its view.
    GPU_POINTER(gpu_list) large;
    GPU_POINTER(uint2) tiles; // How many entries each has, and where they end.
    gpu_address keys, sorted; // An entry is a distance over a slot.
    GPU_POINTER(sprite_census) census;
    uint2 tile_counts;
    uint slot_count, view_count;
};

#define NO_BOX 0xffffffffu

GPU_STRUCT(make_sprites_params)
{
    emitter_run run;
    sprite_bins bins;
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_lighting) lighting;
    uint has_ambient;
    uint unused;
};

// Variants of bin_sprites.comp.
#define BIN_FILLS 1u
#define BIN_LARGE 2u

// The picture that sprites are laid on.
GPU_STRUCT(sprite_canvas)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_lighting) lighting;
    GPU_POINTER(emitter_turn) turns;
    GPU_POINTER(gpu_texture_entry) texture_table;
    GPU_POINTER(uint2) pixels;
    GPU_POINTER(uint2) layers;
    GPU_POINTER(uint2) fronts; // As in shading/fronts.glsl.
    uint samples, layer_count;
    uint is_exposed;
    gpu_image color;
    gpu_texture veil, was_restless; // Each of these may be NO_IMAGE.
    gpu_image restless, specks;
};
GPU_READ_ONLY_POINTER_TYPE(sprite_canvas, 8);

GPU_STRUCT(lay_sprites_params)
{
    sprite_bins bins;
    GPU_POINTER(sprite_canvas) canvas;
};

#define EMITTER_RAYS 64u

GPU_STRUCT(emitter_ambient_params)
{
    emitter_run run;
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_lighting) lighting;
    GPU_POINTER(gpu_rays) rays;
    uint sample_number;
    uint is_still;
};

GPU_STRUCT(show_specks_params)
{
    GPU_POINTER(gpu_view) views;
    gpu_texture specks, color;
    gpu_image result;
    float scale;
    uint2 size;
};

#endif
