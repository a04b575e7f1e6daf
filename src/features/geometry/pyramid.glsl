// The layout of a view's depth pyramid, and the test against it. Greene, Kass and Miller 1993, "Hierarchical Z-Buffer
// Visibility".
#include "features/geometry/geometry_shared.h"
#include "shading/volume.glsl"

uint pyramid_place(uvec2 size, uint level, uvec2 texel)
{
    uvec2 tiles = (size + PYRAMID_TILE_PX - 1) / PYRAMID_TILE_PX;
    uint side = PYRAMID_TILE_PX / 2 >> level;
    uint coarser_texels = (side * side - 1) / 3; // The coarsest level comes first.
    return tiles.x * (tiles.y * coarser_texels + texel.y * side) + texel.x;
}

// Looks at the finest level at which the footprint spans at most 4 x 4 texels, or else at whole tiles.
bool pyramid_hides(uint_pointer pyramid, uvec2 size, footprint place)
{
    const float interpolation = 1.0001; // A rasteriser's depth can stray a little outside those of the corners.
    const int most_texels = 4096;

    ivec2 span = place.pixels.zw - place.pixels.xy;
    uint level = clamp(findMSB(max(span.x, span.y) / 3), 0, int(PYRAMID_LEVELS) - 1);
    ivec4 texels = place.pixels >> level + 1;
    if (place.nearest >= 1 || (texels.z - texels.x) * (texels.w - texels.y) > most_texels)
        return false;

    uint nearest = floatBitsToUint(place.nearest * interpolation);
    uint farthest = ~0u;
    for (int y = texels.y; y <= texels.w && farthest > nearest; y++) {
        uint row = pyramid_place(size, level, uvec2(0, y));
        for (int x = texels.x; x <= texels.z; x++)
            farthest = min(farthest, pyramid.at[row + x]);
    }
    return farthest > nearest;
}
