// What the culling passes share: their parameters, and the test of a volume.
//
// Occlusion has two phases: Haar and Aaltonen 2015, "GPU-Driven Rendering Pipelines". The first draws what the last
// frame's depth does not hide, and the second tests the rest against the depth that the first drew. Only the second
// drops anything, so a wrong guess in the first costs time and never changes the picture.
#include "features/geometry/pyramid.glsl"
#include "scene/bounds.glsl"
#include "shading/list.glsl"
#include "shading/portals.glsl"
#include "shading/shadow_map.glsl"

PARAMETERS(cull_params);
#include "features/geometry/lists.glsl"

const bool is_depth_only = (variant & VARIANT_DEPTH_ONLY) != 0;
const bool is_layered = (variant & VARIANT_LAYERS) != 0;

const uint DRAW_NEVER = 0;
const uint DRAW_LATER = 1;
const uint DRAW_NOW = 2;

// Whether a shadow view has any tile to draw such casters in.
bool has_work(uint view_index, bool is_restless)
{
    map_tiles_pointer tiles = params.maps.at[view_index].tiles;
    return (is_restless ? tiles.at[0].has_live : tiles.at[0].has_dirty) != 0;
}

uint judge_caster(uint view_index, volume bounds, bool is_restless)
{
    if (!has_work(view_index, is_restless))
        return DRAW_NEVER;

    gpu_shadow_map map = params.maps.at[view_index];
    footprint place = map_footprint(map, bounds, params.views.at[view_index].clip_from_eye);
    return !footprint_is_empty(place) && map_wants(map, place.pixels, is_restless) ? DRAW_NOW : DRAW_NEVER;
}

// `last_centre` is where the volume was in the last frame. For one that the last frame did not have in view, such as
// any after a cut, all that is known is that a large one is likely to hide others.
uint judge(uint view_index, volume bounds, vec3 last_centre, uint flags)
{
    const int large_share = 4; // Of the picture's height.
    if (is_depth_only)
        return judge_caster(view_index, bounds, (flags & INSTANCE_RESTLESS) != 0);

    if (((params.views.at[view_index].needed_flags | (is_layered ? INSTANCE_LAYERED : 0)) & ~flags) != 0)
        return DRAW_NEVER;

    uvec2 size = params.views.at[view_index].size;
    footprint place = volume_footprint(bounds, params.views.at[view_index].clip_from_eye, size);
    if (footprint_is_empty(place) || place.nearest == 0 ||
        !portals_may_show(params.views.at[view_index], bounds, place.pixels))
        return DRAW_NEVER;
    if (gpu_address(params.occluders) == 0)
        return DRAW_NOW;

    gpu_occluders occluders = params.occluders.at[view_index];
    if (is_layered)
        return pyramid_hides(occluders.pyramid, size, place) ? DRAW_NEVER : DRAW_NOW;

    footprint tested = place;
    if (params.phase == 0) {
        bounds.centre = last_centre;
        tested = volume_footprint(bounds, occluders.clip_from_eye, size);
        ivec2 span = place.pixels.zw - place.pixels.xy;
        if (footprint_is_empty(tested) || occluders.clip_from_eye[3] == vec4(0))
            return max(span.x, span.y) * large_share >= size.y ? DRAW_NOW : DRAW_LATER;
    }
    if (!pyramid_hides(occluders.pyramid, size, tested))
        return DRAW_NOW;
    return params.phase == 0 ? DRAW_LATER : DRAW_NEVER;
}

uint judge_branch(uint view_index, uint branch)
{
    gpu_box box = params.tree.boxes.at[branch];
    gpu_view view = params.views.at[view_index];
    vec3 centre = eye_from_world(view, box.cell, box.centre);
    vec3 half_size = box.half_size + VOLUME_ROUNDING * (abs(box.centre) + abs(view.offset));
    uint flags = box.flags | ((box.flags & PROGRAM_DEFORMED) != 0 ? INSTANCE_RESTLESS : 0);
    return judge(view_index, box_volume(centre, half_size), centre, flags);
}
