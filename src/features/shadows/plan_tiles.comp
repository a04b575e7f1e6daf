#version 460
// One group for each map, and a thread for each row of its tiles: decides which are drawn, and lists them.
#include "gpu/prelude.glsl"

#include "features/shadows/shadows_shared.h"
#include "shading/list.glsl"
#include "shading/shadow_map.glsl"
#include "shading/volume.glsl"

layout(local_size_x = MAP_MOST_TILES) in;
PARAMETERS(tile_params);

shared uint changed[MAP_MOST_TILES];

void mark_changes(gpu_shadow_map map, gpu_view view, uint count)
{
    for (uint i = gl_LocalInvocationIndex; i < count; i += MAP_MOST_TILES) {
        caster_change change = params.changes.at[i];
        volume bounds = sphere_volume(eye_from_world(view, change.cell, change.centre), change.radius);
        footprint place = map_footprint(map, bounds, view.clip_from_eye);
        ivec4 tiles = place.pixels >> map.tile_shift;
        for (int row = tiles.y; !footprint_is_empty(place) && row <= tiles.w; row++)
            atomicOr(changed[row], tile_columns(tiles.x, tiles.z));
    }
}

// A row's valid, backed, tainted and current tiles, after the map has scrolled.
uvec4 kept_tiles(map_tiles_pointer tiles, map_plan plan, int row, int across)
{
    int from = row + plan.scroll.y;
    if ((plan.flags & PLAN_IS_NEW) != 0 || from < 0 || from >= across)
        return uvec4(0);

    uvec4 kept =
        uvec4(tiles.at[0].valid[from], tiles.at[0].backed[from], tiles.at[0].tainted[from], tiles.at[0].current[from]);
    return plan.scroll.x >= 0 ? kept >> plan.scroll.x : kept << -plan.scroll.x;
}

uint needed_tiles(gpu_shadow_map map, map_plan plan, int row)
{
    int reach = map_reach(map);
    uint marked = 0;
    for (int other = max(row - reach, 0); other <= min(row + reach, MAP_MOST_TILES - 1); other++)
        marked |= map.tiles.at[0].needed[other];
    for (int i = 0; i < reach; i++)
        marked |= marked << 1 | marked >> 1;
    return (plan.flags & PLAN_NEEDS_ALL) != 0 ? ~0u : marked;
}

void list_tiles(uint live, uint cleared, uint restored)
{
    uint place = list_append(params.jobs, bitCount(live));
    for (; live != 0; live &= live - 1) {
        uint x = findLSB(live);
        uint wipe = (cleared >> x & 1) != 0 ? TILE_CLEARED : (restored >> x & 1) != 0 ? TILE_RESTORED : TILE_KEPT;
        tile_job_pointer(params.jobs.at[0].items).at[place++] =
            tile_job(gl_WorkGroupID.x, x | gl_LocalInvocationIndex << 8 | wipe << 16);
    }
}

void main()
{
    gpu_shadow_map map = params.maps.at[gl_WorkGroupID.x];
    map_plan plan = params.plans.at[gl_WorkGroupID.x];
    map_tiles_pointer tiles = map.tiles;
    int row = int(gl_LocalInvocationIndex);
    int across = int(map_tiles_across(map));
    uint within = row < across ? tile_columns(0, across - 1) : 0;

    uvec4 kept = kept_tiles(tiles, plan, row, across) & within;
    uint needed = needed_tiles(map, plan, row) & within;
    changed[row] = 0;
    if (row == 0) {
        tiles.at[0].has_dirty = tiles.at[0].has_live = 0;
        tiles.at[0].still_reach_m = plan.still_reach_m;
        tiles.at[0].restless_reach_m = plan.restless_reach_m;
    }
    memoryBarrierBuffer();
    barrier();
    mark_changes(map, params.views.at[gl_WorkGroupID.x], plan.change_count);
    barrier();

    uint valid = kept.x & ~changed[row];
    uint backed = kept.y;
    uint tainted = kept.z;
    uint current = (plan.flags & PLAN_HAS_MOVED) != 0 ? 0 : kept.w & valid;
    uint live = needed & ~current;
    uint dirty = live & (~valid | (tainted & ~backed));
    list_tiles(live, dirty, tainted);

    tiles.at[0].needed[row] = 0;
    tiles.at[0].dirty[row] = dirty;
    tiles.at[0].live[row] = live;
    tiles.at[0].valid[row] = valid | dirty;
    tiles.at[0].backed[row] = map.backing != NO_IMAGE ? backed | dirty : backed & ~dirty;
    tiles.at[0].tainted[row] = tainted & ~live;
    tiles.at[0].current[row] = current | live;
    if (dirty != 0)
        tiles.at[0].has_dirty = 1;
    if (live != 0)
        tiles.at[0].has_live = 1;
}
