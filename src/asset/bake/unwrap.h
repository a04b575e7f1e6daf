// Unwraps a region's triangles onto sheets, and finds a point of the surface for each texel.
#pragma once

#include "asset/bake/bake_file.h"
#include "asset/bake/sample_shared.h"

enum {
    // A region also samples this many steps round itself, so that its neighbours are denoised to the same light.
    APRON_STEPS = 7,
    REGION_MARGIN_TEXELS = 10, // Triangles that are this near concern it.
};

// Its front is counter-clockwise.
typedef struct bake_triangle {
    float3 corners[3]; // In texels from the region's corner.
    float3 normals[3];
    float2 columns[3]; // Only on a sheet of UVs,
    uint32_t uv_sheet; // which is this; or 0.
    uint32_t level;    // BAKE_LEVELS if it needs only probes round it.
} bake_triangle;

// Where a sample's texel is.
typedef struct texel_site {
    uint64_t column; // The sheet, the tile's place, and the column in the tile, from the highest bits down.
    float height;
    float3 centre, axes[3]; // From the sheet's coordinates about the texel to a place. A surface's last axis is zero.
    uint32_t family;        // Only those of one family are denoised together.
    bool is_stored;         // Otherwise it is in the apron.
} texel_site;

#define COLUMN_SHEET(column) ((uint32_t)((column) >> 36U))
#define COLUMN_TILE(column) ((uint32_t)((column) >> 4U))

// In the order of their columns, and then of their heights. A zeroed one is empty.
typedef struct region_samples {
    ARRAY(bake_sample) points;
    ARRAY(texel_site) sites;
} region_samples;

static inline bool sample_is_probe(const bake_sample *point)
{
    return glms_vec3_norm2(point->face_normal) == 0;
}

// Each probe has one sample so far. The caller frees them, also after a failure.
bool unwrap_region(const bake_triangle *triangles, uint32_t count, int3 place, region_samples *samples,
                   ql_error *error);

// Gives each probe a sample for each side. False when memory runs out.
bool samples_face_probes(region_samples *samples);
void samples_free(region_samples *samples);

// Whether a triangle may pass within `margin` of a cube whose least corner is `corner`.
bool triangle_nears_cube(const float3 corners[3], float3 corner, float side, float margin);
