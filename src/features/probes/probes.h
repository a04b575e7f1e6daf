// Reflection probes. docs/probes.md describes them.
#pragma once

#include "features/probes/placed.h"

// A world's. A zeroed one is empty.
typedef struct probe_set {
    placed_probes placed;
} probe_set;
