#version 460
// Averages the bounce light of what lies under the water, a group to each texel, so that a pool in a cave is not lit by
// the sky. It is blurred widely, or the bed's shapes would show on water too deep to see through.
#include "gpu/prelude.glsl"

#include "features/water/water_layer.glsl"
#include "shading/indirect.glsl"
#include "shading/sky.glsl"

const uint THREADS = BLOCK_CELLS * BLOCK_CELLS;

shared vec4 lights[THREADS];
shared float weights[THREADS];

void main()
{
    const float dry_weight = 0.01, window_texels = 3;
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    gpu_lighting light = params.lighting.at[0];
    vec2 offset = (gl_LocalInvocationID.xy + 0.5) / BLOCK_CELLS - 0.5;
    bool is_eye_in_it =
        params.waters.at[gl_WorkGroupID.z].count > 0 && water_at(gl_WorkGroupID.z, 0).at[0].eye_side != EYE_OUTSIDE;
    vec2 uv = is_eye_in_it ? 0.5 + offset : (gl_WorkGroupID.xy + 0.5 + window_texels * offset) / AMBIENCE_SIDE;
    ivec3 pixel = ivec3(clamp(uv * view.size, vec2(0), view.size - 1), gl_WorkGroupID.z);

    vec4 found = vec4(sky_ambient(light.sky, vec3(0, 1, 0)), 1);
    if (light.indirect != NO_INDIRECT && solid_depth(view, pixel) > 0) {
        ambience around = ambience_unpack(texelFetch(uint_textures[light.indirect], pixel, 0).xy);
        found = around.is_known ? vec4(around.diffuse, around.sky_share) : found;
    }
    water_pixel top = water_of_pixel(view, pixel);
    bool is_submerged = top.is_there ? !top.is_underside : is_eye_in_it;
    float weight = (is_submerged ? 1 : dry_weight) * (0.5 - abs(offset.x)) * (0.5 - abs(offset.y));
    lights[gl_LocalInvocationIndex] = found * weight;
    weights[gl_LocalInvocationIndex] = weight;
    barrier();
    if (gl_LocalInvocationIndex > 0)
        return;

    vec4 sum = vec4(0);
    float total = 0;
    for (uint i = 0; i < THREADS; i++) {
        sum += lights[i];
        total += weights[i];
    }
    imageStore(images[params.ambience], ivec3(gl_WorkGroupID), sum / total);
}
