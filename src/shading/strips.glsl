// Binning by strips. Space is cut into strips along each of three axes, each strip has a bit mask of the things that
// reach it, and a point's things are those in all three of its strips. gpu_lamp_grid describes the masks' index.
//
// A `grid` here is any struct with that one's `masks`, `indices`, `mask_words`, `index_words` and `top_words`.
#ifndef SHADING_STRIPS_GLSL
#define SHADING_STRIPS_GLSL

// Where three strips have their indices and masks.
struct strip_cell {
    uvec3 indices, masks;
    uint seen_count;
};

// The bits that one word of three strips has in common.
uint common_bits(uint_pointer words, uvec3 places)
{
    return words.at[places.x] & words.at[places.y] & words.at[places.z];
}

// `mask` is not zero, and the index started as zeros.
void store_strip_word(uint_pointer masks, uint_pointer index, uint top_words, uint word, uint mask)
{
    masks.at[word] = mask;
    atomicOr(index.at[top_words + word / 32], 1u << word % 32);
    atomicOr(index.at[word / 1024], 1u << word / 32 % 32);
}

// clang-format off
#define STORE_IN_STRIP(grid, strip, word, mask)                                                                   \
    store_strip_word(SKIP(uint, grid.masks, (strip) * grid.mask_words),                                           \
                     SKIP(uint, grid.indices, (strip) * grid.index_words), grid.top_words, word, mask)

#define FOR_EACH_BIT(place, first, word) \
    for (uint place##_bits = word, place = 32 * (first) + findLSB(place##_bits); place##_bits != 0; \
         place##_bits &= place##_bits - 1, place = 32 * (first) + findLSB(place##_bits))

// Runs a statement with `index` as the place of each thing that reaches a cell, in their order.
#define FOR_EACH_IN_CELL(index, grid, cell) \
    for (uint top = 0; top * 32 * 32 * 32 < cell.seen_count; top++) \
        FOR_EACH_BIT(run, top, common_bits(grid.indices, cell.indices + top)) \
            FOR_EACH_BIT(word, run, common_bits(grid.indices, cell.indices + grid.top_words + run)) \
                FOR_EACH_BIT(index, word, common_bits(grid.masks, cell.masks + word))
// clang-format on

#endif
