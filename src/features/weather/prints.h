// A world's footprints and trails.
#pragma once

#include "base/roster.h"
#include "scene/scene.h"

#include <qianli/weather.h>

// What leaves prints, and where it is in its stride.
typedef struct gait {
    ql_print_desc desc; // With its defaults.
    ql_point place;     // Of its last print.
    bool is_placed, is_left;
} gait;

typedef struct walker {
    uint64_t object;
    ql_print_desc given;
    gait steps;
} walker;

typedef struct trail {
    ql_trail_desc desc; // Its points are a copy.
    index_list prints;
} trail;

// A zeroed one is empty.
typedef struct print_set {
    pool slots;
    table prints, buckets;
    index_list fading; // The oldest first, from `first_fading` on.
    uint32_t first_fading, lasting_count;
    pool trails;
    ROSTER(walker) walkers;
    double clock_s, time_s; // The clock runs faster while snow or rain fills them in.
    bool has_run;
} print_set;

// NULL if it is sound.
const char *print_desc_fault(const ql_print_desc *desc);

// These two are false when memory runs out. A NULL `desc` takes the walker away.
bool prints_add(print_set *set, ql_point place, float3 heading, const ql_print_desc *desc);
bool prints_set_walker(print_set *set, uint64_t object, const ql_print_desc *desc);

// NULL unless it is one.
const ql_print_desc *prints_walker_desc(const print_set *set, uint64_t object);

// NO_INDEX on failure.
uint32_t prints_add_trail(print_set *set, const ql_trail_desc *desc, ql_error *error);
void prints_remove_trail(print_set *set, uint32_t index);

// Once a frame, after the scene's moves are applied. False when memory runs out.
bool prints_update(print_set *set, const scene *world, float pace, float life_s);

bool prints_exist(const print_set *set);
void prints_free(print_set *set, gpu *device);
