// Loads an equirectangular panorama, and takes its sun out.
//
// The top row is +Y. The middle column is -Z, and +X lies to the right of it:
//     u = 0.5 + atan2(x, -z) / 2 pi,  v = acos(y) / pi
#pragma once

#include "asset/import.h"
#include "asset/texture.h"
#include "base/shared.h"

typedef struct asset_panorama {
    asset_texture texture; // Half floats, with mips, and without the sun.
    float scale;           // Times a texel is cd/m². Chosen so that texels suit a half float.
    float3 mean_texel;     // Over all directions.
    float3 toward_sun;
    float3 sun_lux; // Zero if no small part of the picture gives a large share of its light.
    bool is_painted;
} asset_panorama;

// Reads .hdr and .exr, whose values are cd/m², and .png and .jpg, whose white is 1 cd/m² and which have no sun. A path
// with {face} in it is a cube map's six files, and panorama_cube.h has the layouts of one in a single file.
bool panorama_load(const char *path, const importer *tools, asset_panorama *panorama, ql_error *error);
void panorama_free(asset_panorama *panorama);
