// What a bake knows a world's contents by. The keys are stored, so the way that they are made must never change.
#pragma once

#include "asset/bake/bake_file.h"
#include "scene/scene.h"

// Whether a bake of these layers takes the instance in: it is shown, and nothing of its own moves it.
bool instance_is_still(const scene *world, uint32_t index, uint32_t layers);

// Whether its mesh has yet to be streamed in.
bool instance_is_awaited(const scene *world, uint32_t index);

uint64_t place_key(const affine *placement);

// Fills only `place` and `shape`; or all but the level and the scale.
baked_part part_outline(const scene *world, uint32_t index);
baked_part part_describe(const scene *world, uint32_t index);

// By their first three keys.
int parts_compare(const void *first, const void *second);

// False unless the slot holds a point or spot light that shines.
bool lamp_describe(const scene *world, uint32_t index, baked_lamp *lamp);
int lamps_compare(const void *first, const void *second);

// Of the terrain's heights in the index's regions. 0 if there is no terrain.
uint64_t terrain_key(const scene *world, const bake_index *index);
