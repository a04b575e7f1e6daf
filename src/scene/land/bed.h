// A bed is what plants grow on: a terrain's shape and layers, or a copy of an object's triangles.
//
// Places are from its origin. Workers may read it, so its layers change only while none does.
#pragma once

#include "asset/terrain/landform.h"
#include "scene/land/cover.h"
#include "scene/land/mesh_bed.h"

#include <qianli/terrain.h>

enum {
    MOST_SURVEY_SIDE = 17
};

typedef struct bed_layers {
    uint32_t count;
    cover covers[MOST_LAYERS];
    ql_terrain_layer descs[MOST_LAYERS]; // As they were given, but for their covers.
    uint32_t materials[MOST_LAYERS];
} bed_layers;

typedef struct bed {
    uint32_t references;
    ql_point origin, size_m;
    float range_m;  // Of its heights, roughly.
    landform *form; // Or NULL, and then there is a mesh.
    mesh_bed mesh;
    bed_layers layers;
} bed;

// Both return NULL on failure.
bed *bed_of_terrain(const ql_terrain_desc *desc, const importer *tools, ql_error *error);
bed *bed_of_object(struct scene *world, uint32_t object, ql_error *error);
void bed_release(bed *ground, library *assets);

// The caller frees them, whether or not this succeeds.
bool bed_layers_create(const bed *ground, const ql_terrain_layer *descs, uint32_t count, cover_site site,
                       bed_layers *made, ql_error *error);
void bed_layers_free(bed_layers *layers, library *assets);

// A square of spots, row by row, from no more detail than their spacing needs.
typedef struct bed_survey {
    double x, z, spacing_m;
    uint32_t side;
} bed_survey;

void bed_read(const bed *ground, const bed_survey *survey, bed_spot *spots);

// At full detail.
bed_spot bed_spot_at(const bed *ground, double x, double z);

// A spot, as covers see it.
typedef struct bed_place {
    ground_place place;
    float2 uv;
    float4 color;
} bed_place;

bed_place bed_locate(const bed *ground, double x, double z, const bed_spot *spot, float blur_m);
void bed_weigh_layers(const bed *ground, const bed_place *at, float weights[MOST_LAYERS]);

// How thickly plants of a cover grow there, from 0 to 1.
float bed_growth(const bed *ground, const cover *plants, const bed_place *at);
