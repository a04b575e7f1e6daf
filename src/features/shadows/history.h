// What a view keeps of its shadows between frames. All of it starts zeroed.
#pragma once

#include "features/shadows/atlas.h"
#include "shading/lighting.h"
#include "shading/view.h"

// The images and tiles of a set of maps.
typedef struct map_store {
    gpu_bitmap *depth, *backing, *moments;
    gpu_buffer tiles;
    uint64_t generation; // Changes when their contents are lost.
} map_store;

// What a map was last planned from.
typedef struct map_record {
    uint64_t key;   // A hash of all that, by changing, leaves nothing to keep. 0 before the first time.
    uint64_t epoch; // A hash of all that moves restless casters.
    uint64_t changes_seen;
    int64_t place[2]; // Of a cascade, in tiles.
    float reach_m;
    bool is_whole; // Every tile was drawn.
    bool was_new;
    bool is_fleeting; // It lacks the still casters past its reach, so it cannot be kept.
} map_record;

typedef struct cascade {
    view_shape shape; // Of size 0 if an earlier one holds the whole scene.
    ql_point anchor;  // A corner of its tiles, which are fixed in the world.
    int64_t place[3]; // From the anchor: in tiles across and down, and in steps of depth.
    map_record record;
} cascade;

// A lamp that has a shadow, or is about to gain or lose one.
typedef struct shadowed_lamp {
    uint32_t light, first_frame; // Together they name it.
    uint32_t slot;               // For its faces' tiles.
    float score;
    float strength;
    ql_point position; // In the last frame.
    float earned_px;   // The width that its maps would have, if any were allowed.
    uint32_t size, face_count;
    uint32_t blocks[CUBE_FACES]; // In the atlas, if it has a size.
    map_record records[CUBE_FACES];
} shadowed_lamp;

typedef struct lamp_history {
    ARRAY(shadowed_lamp) lamps; // In the order of the world's table.
    index_list free_slots;
    uint32_t slot_count;
    uint32_t next_scanned;
    atlas space;
} lamp_history;

typedef struct shadow_history {
    map_store sun_maps, lamp_maps;
    cascade cascades[MOST_SHADOWED_SUNS][CASCADE_COUNT];
    lamp_history lamps;
} shadow_history;
