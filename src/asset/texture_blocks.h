// Block compression of whole textures.
#pragma once

#include "asset/texture.h"

enum {
    LEAST_COMPRESSED_TEXELS = 256 * 256 // Smaller textures save little, and are often palettes.
};

// Replaces the 8-bit mips that were made from `source` with blocks, unless they are small, blocks would visibly harm
// them, or memory runs out. `cutoff_byte` is the least alpha that a cutout keeps, and 0 for other kinds.
void texture_compress(const texture_source *source, uint32_t cutoff_byte, jobs *pool, asset_texture *texture);
