// What the sky, shadow and lamp features make, gathered for the passes that shade.
#pragma once

#include "graph/graph.h"
#include "shading/lighting_shared.h"

enum {
    MOST_SUNS = 64,
    MOST_SHADOWED_SUNS = 4,
};

typedef struct sun_list {
    gpu_sun suns[MOST_SUNS]; // Those that cast shadows come first.
    uint32_t count, shadowed_count;
} sun_list;

typedef struct sky_light {
    gpu_sky sky;
    graph_image backdrop, reflections, ambient;
} sky_light;

typedef struct shadow_set {
    gpu_shadows shadows;
    const graph_image *images; // Those of every view's maps.
    uint32_t image_count;
    graph_buffer tiles; // Stands for every map's.
    bool has_lamps;
    bool cascades_fall_short; // In some view, of the far side of the world.
} shadow_set;

// Declares that a pass reads the maps.
gpu_shadows shadows_bind(graph_pass *pass, const shadow_set *set);

typedef struct lamp_grid {
    gpu_lamp_grid grid;
    graph_buffer views, lamps, masks, indices;
} lamp_grid;

// Reflection probes. Zeroed, there are none.
typedef struct probe_bins {
    gpu_address views;
    graph_buffer maps; // Stands for every probe's.
} probe_bins;

// A reflection probe's picture from one of a bake's sets.
typedef struct stored_probe {
    ql_point point;
    uint32_t hidden_layers;
    gpu_stored_probe picture;
} stored_probe;

// Zeroed, there are none.
typedef struct stored_probes {
    const stored_probe *items;
    uint32_t count;
} stored_probes;

// As gloss.glsl has them. Zeroed, there are none.
typedef struct gloss_images {
    graph_image lobes, stand_ins;
    float roughest;
} gloss_images;

// Zeroed, it is clear.
typedef struct air_light {
    gpu_address air;
    const graph_image *images; // All that its look-up reads.
    uint32_t image_count;
    bool is_seen; // It changes some solid pixel, or the sky.
    bool is_only_haze;
} air_light;

typedef struct lighting {
    const sun_list *suns;
    sky_light sky;
    shadow_set shadows;
    lamp_grid lamps;
    probe_bins probes;
    air_light air;
    graph_image reflectance_table;
    graph_image indirect;     // May be none.
    graph_image traced_lamps; // With FILTER_TRACED.
    gloss_images gloss;       // The pass fills these.
    bool is_for_display;
    bool has_other_models; // Some surface is thin or unlit.
} lighting;

// The filter that shading applies to lamps' shadows.
static inline uint32_t lighting_filter(const lighting *light)
{
    bool is_traced = light->traced_lamps.resource && light->shadows.shadows.method == FILTER_PCSS;
    return is_traced ? FILTER_TRACED : light->shadows.shadows.method;
}

// A lit picture. With `exposures` it is pre-exposed half floats; with none, cd/m² in whole floats. Alpha is 0 on sky;
// on a surface, it is what metering multiplies the luminance by.
graph_image lit_picture_create(graph *frame, uint3 size, graph_buffer exposures);

// Declares the pass's use of it all, and returns the address of a gpu_lighting.
gpu_address lighting_bind(graph *frame, graph_pass *pass, const lighting *light);

// The BRDF's table, which is worked out once and kept.
typedef struct reflectance_table {
    gpu_bitmap *bitmap;
    uint32_t failures;
} reflectance_table;

graph_image reflectance_table_use(graph *frame, reflectance_table *kept);
