// The physical sky's tables: those that a world keeps, and one for each view that is high above the ground.
#pragma once

#include "features/sky/sky_shared.h"
#include "graph/graph.h"

// A table, and a hash of what it was made from. Starts zeroed.
typedef struct sky_table {
    gpu_bitmap *bitmap;
    uint64_t key;
} sky_table;

typedef struct atmosphere_tables {
    sky_table kept[ATMOSPHERE_SKY + 1];
} atmosphere_tables;

// The tables in one frame.
typedef struct atmosphere_frame {
    gpu_atmosphere air;
    graph_image tables[ATMOSPHERE_SKY + 1];
    uint64_t key;
} atmosphere_frame;

typedef struct sky_eye {
    double height_m;
    sky_table *kept;
    graph_image table; // The result: its own, or the world's.
} sky_eye;

atmosphere_frame atmosphere_update(graph *frame, atmosphere_tables *tables, const gpu_atmosphere *air);
void atmosphere_follow_eyes(graph *frame, const atmosphere_frame *world, sky_eye *eyes, uint32_t count);
void sky_table_free(sky_table *table, gpu *device);
