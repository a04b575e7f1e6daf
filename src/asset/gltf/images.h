// Textures: asked for on the reader's thread, then decoded in parallel.
#pragma once

#include "asset/gltf/reader.h"

enum {
    TEXTURE_KIND_COUNT = QL_TEXTURE_DATA + 1,
    PLACEHOLDER_SIZE = 64,
};

typedef struct alpha_range {
    float least, most;
} alpha_range;

typedef struct gltf_image {
    const char *external_uri; // NULL if the image is inside the file.
    bool is_wanted;           // One that was opened may have given way to its fallback.
    bool is_exact;            // Its texels are shown as squares, so it is never compressed.
    byte_span bytes;
    uint32_t key; // A hash of those.
    uint64_t texel_count;
    ql_error *fault;                       // Why there are no pixels; NULL until it is opened.
    uint32_t textures[TEXTURE_KIND_COUNT]; // The model's, for each kind; or GLTF_NONE.
    float alpha_cutoff;                    // That of the first material to cut it out.
    alpha_range alpha;                     // Known once it is decoded,
    texture_swatch *swatch;                // and so is this, if it cuts holes.
    const gltf_reader *reader;             // While it is built.
} gltf_image;

// Fills the use's `present`, `texture` and `sampler` from the file's texture. Returns its image; NULL if it has none.
const gltf_image *gltf_want_texture(gltf_reader *reader, uint32_t texture, ql_texture_kind kind, float alpha_cutoff,
                                    texture_use *use);

// The work of building a wanted image's textures, which the model must have room for.
import_item gltf_image_item(const gltf_reader *reader, uint32_t index);

// Once that is done, gives its faults to the reader as errors or warnings.
void gltf_report_images(gltf_reader *reader);
