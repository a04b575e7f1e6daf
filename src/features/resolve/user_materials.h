// The resolve's passes for materials with users' shaders.
#pragma once

#include "features/resolve/resolve.h"
#include "features/resolve/resolve_shared.h"

// Where the results go.
typedef struct user_targets {
    gbuffer surfaces;
    graph_image aov; // In place of that.
    uint32_t shown;
} user_targets;

static inline resolve_outputs resolve_bind_outputs(graph_pass *pass, const gbuffer *surfaces, graph_image aov,
                                                   uint32_t shown)
{
    return (resolve_outputs){graph_combine(pass, surfaces->depth),
                             graph_combine(pass, surfaces->normals),
                             graph_combine(pass, surfaces->material),
                             graph_combine(pass, surfaces->velocity),
                             graph_combine(pass, aov),
                             shown};
}

// Each shader runs on the tiles that it shows in.
surface_records resolve_user_materials(graph *frame, const resolve_job *job, const user_targets *targets);
