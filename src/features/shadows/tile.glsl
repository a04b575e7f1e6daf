// For the passes that give a group to each listed tile.
#include "features/shadows/shadows_shared.h"
#include "shading/list.glsl"
#include "shading/shadow_map.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
PARAMETERS(tile_params);

struct listed_tile {
    gpu_shadow_map map;
    uvec2 tile;
    uint wipe;
    ivec3 corner; // In the image. A tile never wraps.
    int size;
};

// False for a group past the end of the list.
bool open_tile(out listed_tile listed)
{
    if (list_group() >= list_length(params.jobs))
        return false;

    tile_job job = tile_job_pointer(params.jobs.at[0].items).at[list_group()];
    gpu_shadow_map map = params.maps.at[job.map];
    uvec2 tile = uvec2(job.bits, job.bits >> 8) & 255;
    listed = listed_tile(map, tile, job.bits >> 16, map_texel(map, ivec2(tile << map.tile_shift)),
                         int(min(1 << map.tile_shift, map.size)));
    return true;
}
