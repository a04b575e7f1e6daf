// Where a shadow map's texels and tiles are.
#ifndef SHADING_SHADOW_MAP_GLSL
#define SHADING_SHADOW_MAP_GLSL

#include "shading/shadow_map_shared.h"
#include "shading/volume.glsl"

ivec3 map_texel(gpu_shadow_map map, ivec2 texel)
{
    return ivec3(texel + map.offset & map.image_size - 1, map.layer);
}

uint map_tiles_across(gpu_shadow_map map)
{
    return max(map.size >> map.tile_shift, 1);
}

// How far round a point that is looked up the map is drawn, in tiles.
int map_reach(gpu_shadow_map map)
{
    return max(int(min(64, map.size / 8) >> map.tile_shift), 1);
}

uint map_tile_place(gpu_shadow_map map, uvec2 tile)
{
    uvec2 stored = tile + (map.offset >> map.tile_shift) & map_tiles_across(map) - 1;
    return stored.y * MAP_MOST_TILES + stored.x;
}

// The texels that a caster may cover. `rows` take eye space to the map's clip space.
footprint map_footprint(gpu_shadow_map map, volume bounds, vec4 rows[4])
{
    footprint place = volume_footprint(bounds, rows, uvec2(map.size));
    if (place.nearest == 0 || (map.range_m > 0 && length(bounds.centre) - bounds.radius > map.range_m))
        place.pixels.zw = ivec2(-1);
    return place;
}

// The bits from `first` to `last`.
uint tile_columns(int first, int last)
{
    return (2u << last) - (1u << first);
}

// Whether a caster that lies within a box of texels has anything to draw in this frame.
bool map_wants(gpu_shadow_map map, ivec4 texels, bool is_restless)
{
    ivec4 tiles = texels >> map.tile_shift;
    uint columns = tile_columns(tiles.x, tiles.z);
    uint wanted = 0;
    for (int row = tiles.y; row <= tiles.w && wanted == 0; row++)
        wanted = columns & (is_restless ? map.tiles.at[0].live[row] : map.tiles.at[0].dirty[row]);
    return wanted != 0;
}

void map_taint(gpu_shadow_map map, ivec4 texels)
{
    ivec4 tiles = texels >> map.tile_shift;
    uint columns = tile_columns(tiles.x, tiles.z);
    for (int row = tiles.y; row <= tiles.w; row++)
        if ((columns & ~map.tiles.at[0].tainted[row]) != 0)
            atomicOr(map.tiles.at[0].tainted[row], columns);
}

#endif
