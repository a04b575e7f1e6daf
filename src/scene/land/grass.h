// Grass: a land whose regions are blades. Workers survey the ground, a compute pass sows blades on it, and the vertex
// function makes their shapes from meshes that every region shares. After Wohllaib 2021, "Procedural Grass in 'Ghost of
// Tsushima'".
#pragma once

#include "scene/land/land_material.h"
#include "scene/scene.h"

typedef struct lawn {
    planted_land planted;
    ql_grass_desc desc; // As it was given.
    gpu_grass record;
    uint32_t last_level; // That has blades.
    land_material surface;
    uint32_t meshes[GRASS_SHAPES], mesh_count;
    ARRAY(sow_job) unsown;
    uint32_t failures; // The graph's.
} lawn;

extern const land_kind grass_kind;

// Its object; or NO_INDEX.
uint32_t grass_add(scene *world, const ql_grass_desc *desc, uint32_t ground_object, const importer *tools,
                   ql_error *error);

ground_turf grass_turf(const lawn *grass);

// The widest pixel in which any of the world's grass casts shadows; or 0.
float grass_casting_pixel_m(const scene *world);

// About how many blades stand round the eyes.
uint32_t grass_blade_count(const scene *world, const lawn *grass);

// A region's blades, whose vertices hold a blade's number, the way along it, and -1, 0 or 1 for the side. NO_INDEX on
// failure.
uint32_t blade_mesh_add(library *assets, uint32_t shape, ql_error *error);
