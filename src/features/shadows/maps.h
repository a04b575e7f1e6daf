// Gathers the maps of a batch of views, for the cascades and the lamps alike.
#pragma once

#include "features/shadows/shadows.h"

enum {
    IMAGES_IN_A_VIEW = 6
};

typedef struct map_batch {
    graph *frame;
    const shadows_job *job;
    uint64_t epoch;
    uint32_t hidden_layers; // Of the view that is being planned.
    graph_image *images;
    uint32_t image_count;
    bool cascades_fall_short;

    // The maps that may be stale.
    ARRAY(gpu_view) views;
    ARRAY(gpu_shadow_map) maps;
    ARRAY(map_plan) plans;
    uint32_t tile_count, most_changes;
} map_batch;

typedef struct map_request {
    const view_shape *shape;
    gpu_shadow_map map;
    const map_store *store;
    map_record *record;
    uint64_t key; // Of its projection, but for its place.
    int64_t place[2];
    bool is_sparse; // mark_needed says which tiles to draw.
    bool is_frozen; // Restless casters stay where they were drawn.
    uint64_t finer; // Changes when the next finer cascade moves, if that holds grass in this one's place.
    float reach_m;  // Along a cascade's axis, past which nothing in view lies.
} map_request;

uint32_t cascade_size(const shadows_settings *settings, uint2 view_size);
uint32_t cascades_used(const scene *world);
uint32_t atlas_size(const shadows_settings *settings, uint2 view_size);

// Readies a store's images and the tiles of `map_count` maps. Returns its first map, as wide as the image.
gpu_shadow_map maps_open(map_batch *batch, map_store *store, uint3 size, uint32_t map_count, const char *name);
void maps_free(map_store *store, gpu *device);

// Lists the map, unless it is known to be up to date.
void maps_add(map_batch *batch, const map_request *request);

// These two return the address of what the view's shading reads.
gpu_address cascades_plan(map_batch *batch, const shadowed_view *view);
gpu_address lamp_shadows_plan(map_batch *batch, const shadowed_view *view, uint32_t *count, sparse_lamps *sparse);
