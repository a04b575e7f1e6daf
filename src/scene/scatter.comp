#version 460
// Copies changed rows to their places in a table.
#include "gpu/prelude.glsl"

#include "scene/table_shared.h"

layout(local_size_x = 256) in;
PARAMETERS(scatter_params);

void main()
{
    uint pair = gl_GlobalInvocationID.x;
    if (pair < params.pair_count) {
        uint row = params.rows.at[pair / params.pairs_per_row];
        params.table.at[row * params.pairs_per_row + pair % params.pairs_per_row] = params.values.at[pair];
    }
}
