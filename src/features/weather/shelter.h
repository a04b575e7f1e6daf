// Maps of the world from above, which say where rain and snow reach.
#pragma once

#include "scene/scene.h"
#include "shading/view.h"
#include "shading/visibility.h"

enum {
    MOST_SHELTERS = 64,
};

typedef struct shelter_map {
    ql_point middle; // y is its top.
    float width_m;
    uint32_t side;
    gpu_buffer drops;
    uint64_t change_count; // Of the casters' log, when it was drawn.
    uint64_t waters;       // Their signature, then.
    uint32_t drawn_frame, failures;
    uint32_t overflows; // Of the rasteriser's lists, when it was drawn.
    bool is_drawn, is_wanted, is_due;
} shelter_map;

// A zeroed one is empty.
typedef struct shelter_set {
    shelter_map maps[MOST_SHELTERS]; // The finest first.
    uint32_t count;

    // Of all that shelters, and a signature of the waters among it. The caller keeps them up to date.
    ql_bounds bounds;
    uint64_t waters;
} shelter_set;

typedef struct shelter_eye {
    ql_point position;
    uint32_t height_px;
} shelter_eye;

// Keeps the maps that the eyes need, and marks those that are to be drawn. Returns them all, for gpu_weather.
gpu_address shelters_plan(graph *frame, shelter_set *set, scene *world, const shelter_eye *eyes, uint32_t eye_count);

// What a map that is due is drawn from, and how it then takes that in. Unless it is `whole`, it is soon drawn again.
view_shape shelter_shape(const shelter_set *set, const shelter_map *map);
view_array shelter_view(graph *frame, const view_shape *shape, const scene *world);
void shelter_take(graph *frame, shelter_map *map, const scene_frame *drawn, view_array view, visibility seen,
                  bool is_whole);

void shelters_free(shelter_set *set, gpu *device);
