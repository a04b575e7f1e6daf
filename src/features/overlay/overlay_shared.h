// The overlay's triangles, as its shaders see them. Lengths are in pixels, and colours are sRGB.
#ifndef FEATURES_OVERLAY_SHARED_H
#define FEATURES_OVERLAY_SHARED_H

#include "base/shared.h"

// What a triangle's `uv` means.
#define BRUSH_PLAIN 0u
#define BRUSH_BOX 1u            // The offset from the middle of a rounded box.
#define BRUSH_GLYPH 2u          // A place among a glyph's bytes of coverage.
#define BRUSH_TEXTURE 3u        // A place in a texture that holds the values to be shown,
#define BRUSH_LINEAR_TEXTURE 4u // or in one that samples as linear light.

GPU_STRUCT(overlay_brush)
{
    float4 clip; // Left, top, right and bottom.

    // A box's half width, half height, radius and border; a glyph's width; or the least and most uv of a texture.
    float4 shape;
    uint kind;
    uint source; // A glyph's first byte. For a texture, its index in the library, and on the GPU its slot.
    uint sampling;
};
GPU_READ_ONLY_POINTER_TYPE(overlay_brush, 4);

GPU_STRUCT(overlay_vertex)
{
    float2 position;
    float2 uv;
    uint color;
    uint brush;
};
GPU_READ_ONLY_POINTER_TYPE(overlay_vertex, 8);

GPU_STRUCT(overlay_params)
{
    GPU_POINTER(overlay_vertex) vertices;
    GPU_POINTER(overlay_brush) brushes;
    GPU_POINTER(uint) coverage;
    float2 size;
};

#endif
