// The depths in each square of a picture, which tell fog and clouds how far they can be seen.
#ifndef SHADING_AIR_TILES_SHARED_H
#define SHADING_AIR_TILES_SHARED_H

// A texel has the bits of the farthest depth, with its pixel's place in the square for the lowest four; and the same
// of the nearest.
#define AIR_TILE_PX 4u
#define AIR_TILE_PLACES 15u

#endif
