#version 460
// Smooths the colour of the marched fog among rays that went about as far. Each keeps its own optical depth.
#include "gpu/prelude.glsl"

#include "features/fog/columns.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main()
{
    const int reach = 2;
    ivec3 own = ivec3(gl_GlobalInvocationID.xy, 2 * gl_WorkGroupID.z);
    if (any(greaterThanEqual(own.xy, params.size)))
        return;

    float depth = texelFetch(textures[params.source], own, 0).a;
    vec4 spans = texelFetch(textures[params.source], own + ivec3(0, 0, 1), 0);
    vec4 sum = vec4(0);
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach; x <= reach; x++) {
            ivec3 other = ivec3(clamp(own.xy + ivec2(x, y), ivec2(0), ivec2(params.size) - 1), own.z);
            vec4 light = texelFetch(textures[params.source], other, 0);
            float reached = texelFetch(textures[params.source], other + ivec3(0, 0, 1), 0).x;
            float weight = saturate(1 - 3 * abs(reached - spans.x) / max(spans.x, 1e-6));
            sum += vec4(light.rgb, opacity_of(light.a)) *
                   (weight * (abs(x) == reach ? 0.5 : 1) * (abs(y) == reach ? 0.5 : 1));
        }
    }
    imageStore(images[params.result], own, vec4(sum.rgb * (opacity_of(depth) / max(sum.a, 1e-30)), depth));
    imageStore(images[params.result], own + ivec3(0, 0, 1), spans);
}
