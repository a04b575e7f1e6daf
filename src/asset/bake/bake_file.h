// A bake's files: an index for each lighting set, and a file for each of its regions. docs/baking.md gives the format.
//
// The structs here are stored as they are, so none may ever change. Readers trust nothing, and errors name the file.
#pragma once

#include "asset/bake/texel_shared.h"
#include "base/array.h"
#include "base/maths.h"
#include "base/system.h"

enum {
    BAKE_NAME_BYTES = 33,
    MOST_BAKED_REGIONS = 1 << 16,
    MOST_BAKED_PARTS = 1 << 22,
    MOST_REGION_TEXELS = 1 << 23,
    MOST_REGION_PICTURES = 4096,
    MOST_PICTURE_TEXELS = 1 << 25, // In a region.
    FARTHEST_REGION = 1 << 20,
};

// What the sky and the suns were.
typedef struct baked_daylight {
    float3 toward_sun, sun_lux; // The first sun's way, and all the suns' light.
    float3 sky_scale;           // For a panorama, its mean radiance.
    float2 sky_turn;
    uint32_t sky_kind; // In the lowest byte. The rest are a physical sky's sky.ground_color.
    float cloud_cover, haze;
} baked_daylight;

typedef struct bake_head {
    uint64_t key; // Of all that the bake was made from.
    uint64_t terrain_key;
    ql_point origin; // The least corner of region 0, 0, 0.
    float texel_m;
    uint32_t layers;
    baked_daylight daylight;
} bake_head;

static inline ql_point region_corner(const bake_head *head, int3 place)
{
    return point_add_scaled(head->origin, (float3){{(float)place.x, (float)place.y, (float)place.z}},
                            (double)head->texel_m * REGION_TEXELS);
}

// A still instance. Parts are in the order of their first three keys.
typedef struct baked_part {
    uint64_t place, shape, look;
    uint64_t object; // Of its object's place.
    ql_point centre;
    uint32_t level; // BAKE_LEVELS if probes light it.
    float uv_scale; // From its own UVs to columns; or 0, if it was unwrapped.
    char name[64];
} baked_part;

// In the order of their keys.
typedef struct baked_lamp {
    uint64_t key;
    ql_point position;
} baked_lamp;

typedef struct region_entry {
    int3 place;
    uint32_t bytes; // On the GPU.
} region_entry;

// What a reflection probe saw.
typedef struct baked_picture {
    ql_point point;
    uint32_t hidden_layers;
    uint32_t side; // Of its octahedral map.
} baked_picture;

// A zeroed one is empty.
typedef struct bake_index {
    bake_head head;
    ARRAY(baked_part) parts;
    ARRAY(baked_lamp) lamps;
    ARRAY(region_entry) regions;
} bake_index;

// The same.
typedef struct baked_region {
    ARRAY(uint2) tiles;     // The sheet and the place, as in tile_slot.
    ARRAY(uint16_t) counts; // Of texels, for each column of each tile.
    ARRAY(baked_texel) texels;
    ARRAY(baked_picture) pictures;
    ARRAY(uint2) picture_texels; // Light as a baked_texel has it; and a float, 1 / distance or 0 for the sky.
} baked_region;

// Where a set's files are.
typedef struct bake_place {
    const ql_files *hooks; // For reading. It may be NULL.
    const char *folder, *set;
} bake_place;

// Whether it has 1 to 32 letters, digits, hyphens and underscores, and nothing else.
bool bake_name_is_valid(const char *name);

// After a failure, what these read is empty.
bool bake_index_read(const bake_place *place, bake_index *index, ql_error *error);
bool baked_region_read(const bake_place *place, uint64_t key, int3 at, baked_region *region, ql_error *error);

// Makes the folder, and checks that the set's index could be written there.
bool bake_prepare_folder(const bake_place *place, ql_error *error);

// Each file appears whole or not at all.
bool bake_index_write(const bake_place *place, const bake_index *index, ql_error *error);
bool baked_region_write(const bake_place *place, uint64_t key, int3 at, const baked_region *region, ql_error *error);

// Deletes the set's regions that have any other key, and the drafts that killed bakes have left.
void bake_delete_others(const bake_place *place, uint64_t key);

void bake_index_free(bake_index *index);
void baked_region_free(baked_region *region);

// A region as shaders read it: the slots, then where each column's texels start, then the texels, and then
// those of its pictures.
typedef struct region_layout {
    uint32_t slot_count;
    uint32_t columns_at, texels_at, pictures_at, bytes;
} region_layout;

region_layout baked_region_layout(const baked_region *region);

// Fills the layout's bytes, which start zeroed. False if the tiles crowd the table, as no real bake's do.
bool baked_region_lay_out(const baked_region *region, void *memory);
