// Anti-aliasing of real-time frames.
#pragma once

#include "base/settings.h"

typedef struct antialiasing_settings {
#include "features/antialiasing/settings.def"
} antialiasing_settings;

enum {
    AA_TAA,
    AA_FXAA,
    AA_MSAA,
    AA_NONE,
};
