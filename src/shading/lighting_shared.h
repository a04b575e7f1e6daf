// All that lights a surface: the sky, suns with their cascades, and lamps binned by tile and depth.
#ifndef SHADING_LIGHTING_SHARED_H
#define SHADING_LIGHTING_SHARED_H

#include "shading/air_shared.h"
#include "shading/probes_shared.h"
#include "shading/shadow_map_shared.h"

// The table has a layer for each strength of anisotropy, and within that for each bearing of the eye from the grain.
#define REFLECTANCE_TABLE_SIZE 32u
#define REFLECTANCE_STRENGTHS 7u
#define REFLECTANCE_BEARINGS 3u

#define SKY_IS_COLOR 0u
#define SKY_IS_PANORAMA 1u
#define SKY_IS_PHYSICAL 2u
#define SKY_REFLECTION_MIPS 6u
#define SUN_RADIUS_RADIANS 0.00465f

GPU_STRUCT(gpu_sky)
{
    float3 scale; // From texels to cd/m²; a plain colour's radiance itself.
    uint kind;
    float3 toward_sun;
    gpu_texture backdrop; // The panorama, or the physical sky's table.
    float3 sun_lux;       // From its disc.
    gpu_texture reflections;
    float2 turn; // Cosine and sine of a panorama's rotation.
    gpu_texture ambient;
    float backdrop_texels_per_radian;
    float sun_radius; // In radians.
    uint revision;    // Changes with the cubes.
};

#define CASCADE_COUNT 7u // Only terrain needs more than the first four.

GPU_STRUCT(gpu_sun)
{
    float3 toward;
    uint first_cascade; // Among each view's; past the last of them if it casts no shadow.
    float3 lux;
    float spread; // The tangent of its disc's radius.
    uint casts_shadow;
    uint unused[3];
};
GPU_READ_ONLY_POINTER_TYPE(gpu_sun, 16);

GPU_STRUCT(gpu_cascade)
{
    float4 map_from_eye[3]; // Rows, to texels from the corner and to depth.
    gpu_shadow_map map;
    float texel_m;            // 0 if an earlier cascade already holds the whole scene.
    float penumbra_per_depth; // A penumbra's half width in texels, over the depth from its caster.
    float2 unused;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_cascade, 16);

#define CUBE_FACES 6u

// A lamp's maps. A narrow spot has one, which looks along the last axis. Otherwise the axes are the world's: face 2a
// looks along axis a, and face 2a + 1 against it. Right and down are the next two axes in turn.
GPU_STRUCT(gpu_lamp_shadow)
{
    gpu_shadow_map map;       // The first face's. The others' tiles follow its own.
    uint offsets[CUBE_FACES]; // 16 bits each for x and y.
    float3 axes[3];
    float3 position; // In eye space.
    float near_m;
    float focal_px;
    float penumbra_per_depth;
    float blur;     // Hides that the map has more texels than the lamp has earned, so that a change of size is smooth.
    float strength; // Below 1 while it fades in or out.
    uint lamp;      // In the world's table.
    uint face_count;
    float range_m;
    uint2 unused;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_lamp_shadow, 16);

#define NO_SHADOW 0xffffffffu

GPU_STRUCT(gpu_view_shadows)
{
    GPU_POINTER(gpu_cascade) cascades;
    GPU_POINTER(gpu_lamp_shadow) lamps; // In the order of the world's table.
    uint lamp_count;

    float pixel_m, pixel_per_m; // A pixel's width: a constant, and a share of the distance.
    float gap; // How far a level of detail may lie from the true surface, in the camera's pixels or a map's texels.
    uint hidden_layers; // That cast nothing in it.
    uint unused[3];
};
GPU_READ_ONLY_POINTER_TYPE(gpu_view_shadows, 16);

// In the order of the setting.
#define FILTER_PCSS 0u
#define FILTER_PCF 1u
#define FILTER_VARIANCE 2u
#define FILTER_TRACED 3u // Not in the setting: rays, and FILTER_PCSS where they cannot tell.

GPU_STRUCT(gpu_shadows)
{
    GPU_POINTER(gpu_view_shadows) views; // 0 if nothing casts any.
    uint cascades_per_view;
    uint method;
    float bleed_cut;
    float noise_turns; // Changes from one sample of a picture to the next.
};

// A point or spot light that a view can see, in its eye space. Most pixels need only the first 16 or 32 bytes.
GPU_STRUCT(gpu_seen_lamp)
{
    float3 position;
    float inverse_range_squared; // Negated for a spot.
    float3 candela;
    float radius_m;
    float4 cone; // A spot's fade is the dot product of this with the direction to it, and 1.
    uint3 spans; // The columns, rows and slices that it reaches: 16 bits for the first, and 16 for the last.
    uint shadow; // Among its view's, or NO_SHADOW.
};
GPU_POINTER_TYPE(gpu_seen_lamp, 16);

#define LAMP_TILE_PX 16u

GPU_STRUCT(gpu_lamp_view)
{
    float2 slicing; // Slice = log2(distance) * x + y.
    uint seen_count;
    uint unused;
};
GPU_POINTER_TYPE(gpu_lamp_view, 16);

// A view is cut into strips: columns and rows of tiles, and slices of depth. Each strip has a bit mask of the seen
// lamps that reach it, and a point's lamps are those in all three of its strips.
//
// A strip's index has a bit for each word of its mask that is not zero; no other word is written. It starts with
// `top_words` words that have a bit for each of its own later words, in the same way.
GPU_STRUCT(gpu_lamp_grid)
{
    GPU_POINTER(gpu_lamp_view) views;
    GPU_POINTER(gpu_seen_lamp) lamps; // 32 * mask_words for each view.
    GPU_POINTER(uint) masks;
    GPU_POINTER(uint) indices;
    uint3 size;
    uint mask_words; // 0 if there are no lamps.
    uint index_words, top_words;
};

#define NO_INDIRECT 0xffffffffu

// Where shading leaves each pixel's glossy lobe, as gloss.glsl has it.
GPU_STRUCT(gpu_gloss)
{
    gpu_image lobes, stand_ins;
    float roughest;          // 0 leaves none.
    float roughest_replaced; // The same, even where another sample leaves the pixel's.
};

GPU_STRUCT(gpu_lighting)
{
    gpu_sky sky;
    gpu_lamp_grid grid;
    GPU_POINTER(gpu_sun) suns;
    gpu_shadows shadows;
    uint sun_count;
    gpu_texture reflectance_table;
    uint is_for_display;  // Unlit surfaces then undo the exposure.
    gpu_texture indirect; // As indirect.glsl has it; or NO_INDIRECT.
    gpu_gloss gloss;
    GPU_POINTER(gpu_probe_view) probes; // 0 if there are none.
    gpu_texture traced_lamps; // With FILTER_TRACED: two lamps for each pixel, each a word as in chief_lamp.glsl.
    uint unused[3];
    GPU_POINTER(gpu_air) air; // 0 if it is clear. air.glsl looks it up.
};
GPU_READ_ONLY_POINTER_TYPE(gpu_lighting, 16);

#endif
