// The G-buffer: 24 bytes a pixel. gbuffer.glsl packs and unpacks it.
#pragma once

#include "graph/graph.h"

typedef struct gbuffer {
    graph_image depth;
    graph_image normals;
    graph_image material;
    graph_image velocity;
} gbuffer;
