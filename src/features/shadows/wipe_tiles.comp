#version 460
// Empties the tiles that are to be drawn again, and wipes what has moved from the others.
#include "gpu/prelude.glsl"

#include "features/shadows/tile.glsl"

void main()
{
    listed_tile listed;
    if (!open_tile(listed) || listed.wipe == TILE_KEPT)
        return;

    gpu_shadow_map map = listed.map;
    for (uint y = gl_LocalInvocationID.y; y < listed.size; y += gl_WorkGroupSize.y) {
        for (uint x = gl_LocalInvocationID.x; x < listed.size; x += gl_WorkGroupSize.x) {
            ivec3 texel = listed.corner + ivec3(x, y, 0);
            uvec4 depth = uvec4(0);
            if (listed.wipe == TILE_RESTORED)
                depth = imageLoad(atomic_images[map.backing], texel);
            else if (map.backing != NO_IMAGE)
                imageStore(atomic_images[map.backing], texel, depth);
            imageStore(atomic_images[map.depth], texel, depth);
        }
    }
}
