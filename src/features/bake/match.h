// Matches a world's instances and lamps with those that a set was baked from, and names the first that differs.
#pragma once

#include "features/bake/parts.h"

// The objects and lights that were there when the bake was named, which it must have. Later ones are guests, and so is
// an object that has been seen to move. A zeroed one is empty.
typedef struct expected_contents {
    ARRAY(uint64_t) objects, lights; // For each slot, its id; or 0.
} expected_contents;

// False when memory runs out.
bool contents_expect(expected_contents *expected, const scene *world);
void contents_forget(expected_contents *expected);

typedef struct matched_instance {
    uint64_t object; // Its id.
    uint32_t part;   // Plus one; or 0.
    bool is_stranger;
} matched_instance;

// A zeroed one has not begun.
typedef struct part_match {
    bool has_begun;
    bool has_its_terrain; // When it began.
    bool has_own_uvs;     // Some instance has had a lightmap that they lay out.
    ARRAY(matched_instance) instances;
    ARRAY(bool) is_held; // For each part.
    index_list lost_parts, strangers;
    table rows;            // An instance_lightmap for each instance.
    uint32_t mapped_count; // Of those that have one.
} part_match;

// Before the table of instances is uploaded. After the first, it looks only at the rows that changed. False when
// memory runs out.
bool match_update(part_match *match, const bake_index *index, const scene *world, expected_contents *expected);
void match_free(part_match *match, gpu *device);

// These are false, with what differs, unless all agrees.
bool match_check(const part_match *match, const bake_index *index, const scene *world, ql_error *error);
bool lamps_check(const bake_index *index, const scene *world, const expected_contents *expected, ql_error *error);
bool daylight_check(const baked_daylight *baked, const baked_daylight *now, ql_error *error);
