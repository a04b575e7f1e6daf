#version 460
// Copies a probe's light and nearness out, for a bake.
#include "gpu/prelude.glsl"

#include "features/probes/capture.glsl"

layout(local_size_x = CAPTURE_TILE * CAPTURE_TILE) in;

void main()
{
    probe_capture capture = params.captures.at[0];
    uint index = gl_GlobalInvocationID.x;
    params.copy.at[index] = vec4(map_light_unpack(capture.means.at[index]).rgb, capture.hits.at[index].nearness);
}
