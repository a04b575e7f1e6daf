// A first-fit allocator over a bitmap of units.
#include "features/shadows/atlas.h"

#include "base/maths.h"

#include <string.h>

enum {
    WORD_BITS = 64
};

static uint32_t units_in(uint32_t size)
{
    return (size / ATLAS_UNIT_PX) * (size / ATLAS_UNIT_PX);
}

// A block's bits in each of its words.
static uint64_t bits_of(uint32_t block, uint32_t units)
{
    return units >= WORD_BITS ? UINT64_MAX : ((1ULL << units) - 1) << block % WORD_BITS;
}

bool atlas_reset(atlas *space, uint32_t size)
{
    uint32_t words = units_in(size) / WORD_BITS;
    if (!ARRAY_RESERVE(space->taken, words))
        return false;

    memset(space->taken.items, 0, words * sizeof(uint64_t));
    space->taken.count = words;
    space->size = size;
    return true;
}

static void flip(atlas *space, uint32_t block, uint32_t units)
{
    for (uint32_t i = 0; i < divide_up(units, WORD_BITS); i++)
        space->taken.items[block / WORD_BITS + i] ^= bits_of(block, units);
}

uint32_t atlas_take(atlas *space, uint32_t size)
{
    uint32_t units = units_in(size);
    for (uint32_t block = 0; block + units <= space->taken.count * WORD_BITS; block += units) {
        uint64_t taken = 0;
        for (uint32_t i = 0; i < divide_up(units, WORD_BITS) && !taken; i++)
            taken = space->taken.items[block / WORD_BITS + i] & bits_of(block, units);
        if (!taken) {
            flip(space, block, units);
            return block;
        }
    }
    return NO_INDEX;
}

void atlas_give_back(atlas *space, uint32_t block, uint32_t size)
{
    flip(space, block, units_in(size));
}

uint2 atlas_corner(uint32_t block)
{
    uint2 corner = {0, 0};
    for (uint32_t side = ATLAS_UNIT_PX; block != 0; block >>= 2U, side *= 2) {
        corner.x += (block & 1U) * side;
        corner.y += (block >> 1U & 1U) * side;
    }
    return corner;
}
