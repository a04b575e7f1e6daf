// One block of 4 x 4 texels in a BC format. The Khronos Data Format Specification defines them.
#pragma once

#include "asset/texture.h"

enum {
    BLOCK_SIDE = 4,
    BLOCK_TEXELS = 16,
};

typedef struct texel_block {
    uint8_t texels[BLOCK_TEXELS][4];
} texel_block;

uint32_t block_bytes(texture_format format);

// With a `cutoff_byte` above 0, each alpha stays on its own side of it.
void block_encode(texture_format format, const texel_block *block, uint32_t cutoff_byte, uint8_t *bytes);

// As a sampler sees it: channels that the format lacks are 0, but for alpha, which is 255.
texel_block block_decode(texture_format format, const uint8_t *bytes);

// These two are read from files, and never made.
texel_block block_decode_bc2(const uint8_t *bytes);
texel_block block_decode_bc7(const uint8_t *bytes);
