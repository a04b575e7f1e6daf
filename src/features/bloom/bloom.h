// Bloom: the light that a lens scatters. It has no threshold, and moves light without adding any.
#pragma once

#include "base/settings.h"
#include "graph/graph.h"

typedef struct bloom_settings {
#include "features/bloom/settings.def"
} bloom_settings;

enum {
    BLOOM_TEXEL_PX = 4
};

// The picture with all its light scattered, in texels of BLOOM_TEXEL_PX from the top left. None if bloom is off.
graph_image bloom_scatter(graph *frame, const bloom_settings *settings, graph_image color);
