// The settings of baking and of baked light.
#pragma once

#include "asset/bake/bake_file.h"
#include "base/settings.h"

enum {
    BAKE_SETS_BYTES = 512,
    MOST_BLENDED_SETS = 8,
};

typedef struct bake_settings {
#include "features/bake/settings.def"
} bake_settings;

enum {
    STALE_DYNAMIC,
    STALE_KEEP,
    STALE_FAIL,
};

#define DEFAULT_BAKE_SET "default"

// The weights add up to 1.
typedef struct set_blend {
    char names[MOST_BLENDED_SETS][BAKE_NAME_BYTES];
    float weights[MOST_BLENDED_SETS];
    uint32_t count;
} set_blend;

// Reads bake.sets.
bool set_blend_parse(const char *text, set_blend *blend, ql_error *error);
