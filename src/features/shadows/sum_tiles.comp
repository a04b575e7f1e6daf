#version 460
// Makes what a filter needs of each tile that has changed: its nearest depth, or its moments. The variant is the
// filter.
#include "gpu/prelude.glsl"

#include "features/shadows/tile.glsl"
#include "shading/shadow_filter.glsl"

shared uint nearest_in_tile;

void main()
{
    listed_tile listed;
    if (!open_tile(listed))
        return;

    gpu_shadow_map map = listed.map;
    if (listed.wipe == TILE_KEPT && (map.tiles.at[0].tainted[listed.tile.y] >> listed.tile.x & 1) == 0)
        return;
    if (gl_LocalInvocationIndex == 0)
        nearest_in_tile = 0;
    barrier();

    float nearest = 0;
    for (uint y = 2 * gl_LocalInvocationID.y; y < listed.size; y += 2 * gl_WorkGroupSize.y) {
        for (uint x = 2 * gl_LocalInvocationID.x; x < listed.size; x += 2 * gl_WorkGroupSize.x) {
            vec2 middle = (listed.tile << map.tile_shift) + uvec2(x, y) + 1;
            vec4 depths = MAP_GATHER(map, map.depth, middle, 0);
            nearest = max(nearest, max(largest(depths.xyz), depths.w));
            if (variant == FILTER_VARIANCE) {
                float mean = dot(depths, vec4(0.25));
                imageStore(uint_images[map.moments], ivec3(listed.corner.xy + uvec2(x, y) >> 1, map.layer),
                           floatBitsToUint(vec4(mean, length(depths - mean) / 2, 0, 0)));
            }
        }
    }

    nearest = subgroupMax(nearest);
    if (subgroupElect())
        atomicMax(nearest_in_tile, floatBitsToUint(nearest));
    barrier();
    if (gl_LocalInvocationIndex == 0)
        map.tiles.at[0].nearest[map_tile_place(map, listed.tile)] = uintBitsToFloat(nearest_in_tile);
}
