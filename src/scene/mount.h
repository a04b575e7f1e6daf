// Things that are not objects, but may ride on one.
#pragma once

#include "base/maths.h"

struct scene;

typedef struct mount {
    ql_object parent; // May be the zero id.
    affine parent_from_own;
} mount;

typedef struct mounted {
    affine world_from_own;
    uint32_t object; // Or NO_INDEX.
    bool is_hidden;
    bool is_lost; // Its parent is gone, and the rest means nothing.
} mounted;

// As of the last scene_apply_moves.
mounted mount_locate(const struct scene *world, const mount *held);
