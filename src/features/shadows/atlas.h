// Hands out squares of an image, whose sides are powers of two. In Morton order each is an aligned run of units.
#pragma once

#include "base/array.h"
#include "base/pool.h"
#include "base/shared.h"

enum {
    ATLAS_UNIT_PX = 32
};

typedef struct atlas {
    uint32_t size;
    ARRAY(uint64_t) taken; // A bit for each unit.
} atlas;

// Empties it. `size` is a power of two, and at least 256. False when memory runs out.
bool atlas_reset(atlas *space, uint32_t size);

// The first free block; or NO_INDEX.
uint32_t atlas_take(atlas *space, uint32_t size);
void atlas_give_back(atlas *space, uint32_t block, uint32_t size);
uint2 atlas_corner(uint32_t block);
