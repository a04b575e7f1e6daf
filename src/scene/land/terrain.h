// Terrain: a land whose regions are patches of a landform.
#pragma once

#include "asset/terrain/patch.h"
#include "base/points.h"
#include "scene/land/land_material.h"
#include "scene/scene.h"

typedef struct terrain_land {
    land base;
    ql_terrain_desc desc; // As it was given, with no layers or heights, and its own copy of the path.
    land_material surface;
    gpu_ground uploaded;
    uint32_t casts_built; // Regions, since the last frame or trim.
} terrain_land;

typedef struct patch_content {
    region_content base;
    terrain_patch patch;
    uint32_t mesh; // Or NO_INDEX.
    gpu_buffer surface;
} patch_content;

static inline affine patch_placement(const land *owner, const patch_content *made)
{
    affine placement = affine_identity();
    placement.translation = point_step(owner->ground->origin, made->patch.centre, 1);
    return placement;
}

// Its object; or NO_INDEX.
uint32_t terrain_add(scene *world, const ql_terrain_desc *desc, const importer *tools, ql_error *error);

// NULL if the object is not one.
terrain_land *terrain_of(const scene *world, uint32_t object);

bool terrain_set_layers(scene *world, terrain_land *ground, const ql_terrain_layer *layers, uint32_t count,
                        const importer *tools, ql_error *error);

// The width of the widest terrain that is not hidden; or 0.
double terrains_width_m(const scene *world);

// At full detail, building what it must.
bvh_outcome terrain_cast(scene *world, terrain_land *ground, bool two_sided, sweep *path);

// Holds every terrain that is shown, in x and z.
ql_bounds terrains_extent(const struct scene *world);
