// Presets: named values for the settings that trade quality for time. Each preset sets the same keys.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define PRESET_NAMES "high|low|medium|ultra|reference" // The first is the default.

typedef struct preset_value {
    const char *key, *value;
} preset_value;

// False past the last key. `preset` is a place in PRESET_NAMES.
bool preset_at(uint32_t preset, uint32_t index, preset_value *result);
