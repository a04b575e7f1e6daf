// Covers on the CPU, with their masks.
#pragma once

#include "asset/image.h"
#include "asset/import.h"
#include "asset/terrain/cover_shared.h"
#include "scene/library.h"

#include <qianli/terrain.h>

// Covers that name the same picture share one.
typedef struct mask_picture {
    uint32_t references;
    decoded_image image;
    uint32_t texture;            // In the library.
    const uint8_t *given_pixels; // Only to compare.
    char path[];                 // As it was given; or empty.
} mask_picture;

typedef struct cover {
    ql_cover desc; // As it was given, but that its mask points into the picture.
    ground_cover rules;
    mask_picture *picture; // Or NULL.
} cover;

// What a cover is made for.
typedef struct cover_site {
    library *assets;
    const importer *tools;
    double origin_y_m;
    float range_m; // Of the ground's heights.
    uint32_t seed;
    const cover *siblings;
    uint32_t sibling_count;
} cover_site;

// The caller frees it, whether or not this succeeds.
bool cover_create(const ql_cover *desc, const cover_site *site, cover *made, ql_error *error);
void cover_free(cover *made, library *assets);

// `uv` is the place in its mask, and `color` the vertices' there.
float cover_weight(const cover *rule, ground_place place, float2 uv, float4 color);
