#version 460
// Fills a baked probe's hits from the pictures that are stored for it, as though rays had met black things that glow.
#include "gpu/prelude.glsl"

#include "features/probes/capture.glsl"
#include "shading/indirect.glsl"

layout(local_size_x = CAPTURE_TILE, local_size_y = CAPTURE_TILE) in;

void main()
{
    probe_capture capture = params.captures.at[gl_WorkGroupID.z];
    uvec2 texel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(texel, uvec2(capture.side))))
        return;

    vec4 sum = vec4(0);
    for (uint i = 0; i < capture.stored_count; i++) {
        gpu_stored_probe stored = capture.stored.at[i];
        uvec2 place = (2 * texel + 1) * stored.side / (2 * capture.side);
        uvec2 words = stored.texels.at[place.y * stored.side + place.x];
        sum += vec4(baked_light_unpack(words.x), uintBitsToFloat(words.y)) * stored.weight;
    }
    capture.hits.at[texel.y * capture.side + texel.x] = hit_pack(sum.rgb, vec3(0), vec3(0, 1, 0), sum.a);
}
