#version 460
// Adds the bounced light to a traced probe, and makes its means. A thread takes 2 x 2
// texels.
#include "gpu/prelude.glsl"

#include "features/probes/capture.glsl"

layout(local_size_x = CAPTURE_TILE, local_size_y = CAPTURE_TILE) in;

shared vec4 means[CAPTURE_TILE][CAPTURE_TILE];

// From the patches round a texel, each weighed by how like the texel's own surface it is.
vec3 bounced_onto(probe_capture capture, uvec2 texel, captured_hit hit)
{
    vec2 place = (texel + 0.5) * PATCHES_ACROSS / capture.side - 0.5;
    vec3 normal = hit_normal(hit);
    vec4 sum = vec4(0);
    for (int i = 0; i < 16; i++) {
        ivec2 corner = ivec2(floor(place)) + ivec2(i % 4, i / 4) - 1;
        capture_patch near = capture.patches.at[map_index(corner, PATCHES_ACROSS)];
        vec2 closeness = 2 - abs(place - corner);
        float depths = min(near.nearness, hit.nearness) / max(near.nearness, hit.nearness);
        float alike = square(square(depths * (0.55 + 0.45 * dot(near.normal, normal))));
        sum += vec4(near.around, 1) * (closeness.x * closeness.y * (square(alike) + 1e-9));
    }
    return sum.rgb / sum.a;
}

vec4 light_texel(probe_capture capture, uvec2 texel)
{
    captured_hit hit = hit_at(capture, texel);
    if (hit.nearness == 0)
        return vec4(0, 0, 0, 1);

    vec3 around = params.bounces != 0 ? bounced_onto(capture, texel, hit)
                                      : sky_ambient(params.lighting.at[0].sky, hit_normal(hit));
    return vec4(unpack_emission(hit.light) + hit_albedo(hit) * around, 0);
}

void main()
{
    probe_capture capture = params.captures.at[gl_WorkGroupID.z];
    uint side = capture.side;
    if (any(greaterThanEqual(gl_WorkGroupID.xy * CAPTURE_TILE * 2, uvec2(side))))
        return;

    vec4 mean = vec4(0);
    for (uint i = 0; i < 4; i++) {
        uvec2 texel = 2 * gl_GlobalInvocationID.xy + uvec2(i % 2, i / 2);
        vec4 light = light_texel(capture, texel);
        capture.means.at[texel.y * side + texel.x] = map_light_pack(light);
        mean += light / 4;
    }

    // The thread at each square's corner takes in the other three quarters.
    uvec2 own = gl_LocalInvocationID.xy;
    for (uint level = 1; level <= last_mean_level(side); level++) {
        uint apart = 1u << level - 1;
        if (((own.x | own.y) & apart - 1) == 0) {
            uvec2 far = own + apart / 2;
            if (level > 1)
                mean = (mean + means[own.y][far.x] + means[far.y][own.x] + means[far.y][far.x]) / 4;
            means[own.y][own.x] = mean;
            uvec2 texel = gl_GlobalInvocationID.xy / apart;
            capture.means.at[map_level_start(side, level) + texel.y * (side >> level) + texel.x] = map_light_pack(mean);
        }
        barrier();
    }
}
