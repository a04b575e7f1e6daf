// Baking a world, and where baked light meets the frame.
#pragma once

#include "frame/frame.h"

#include <qianli/bake.h>

// What lights the view: dynamic light stands in for a bake that cannot be used.
static inline uint32_t view_gi_mode(const ql_view *view)
{
    uint32_t mode = view->settings.gi.mode;
    return mode == GI_BAKED && !view->world->bake.is_used ? GI_DYNAMIC : mode;
}

// What a frame of the world tells its bake. It lasts for the frame.
bake_turn bake_turn_of(graph *frame, ql_world *world);
baked_daylight daylight_of(const ql_world *world, const world_frame *updated);

// `view` is the bake's own, and is moved from region to region. The descriptor has its defaults filled in.
bool bake_world(ql_view *view, const ql_bake_desc *desc, ql_error *error);
