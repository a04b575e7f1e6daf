#version 460
// Lays a pixel's hairs over the picture. Those behind its layers take the colour of the last few, a little darker.
#include "gpu/prelude.glsl"

#include "features/fur/fur_shared.h"
#include "features/fur/layer.glsl"
#include "shading/fur_cover.glsl"
#include "shading/view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(show_fur_params);

// Nearest first.
void sort_layers(inout uint64_t layers[FUR_LAYERS])
{
    [[unroll]] for (uint end = FUR_LAYERS - 1; end > 0; end--) [[unroll]] for (uint i = 0; i < end; i++)
    {
        uint64_t nearer = max(layers[i], layers[i + 1]);
        layers[i + 1] = min(layers[i], layers[i + 1]);
        layers[i] = nearer;
    }
}

vec3 data_shown(gpu_view view, uvec2 nearest)
{
    vec3 root_albedo = unpackUnorm4x8(nearest.x).rgb;
    switch (params.shown) {
    case FUR_SHOWS_DEPTH:
        return vec3(distance_from_depth(view, uintBitsToFloat(nearest.y)));
    case FUR_SHOWS_NORMAL:
        return direction_from_octahedral(unpackSnorm2x16(nearest.x));
    case FUR_SHOWS_ALBEDO:
        return root_albedo * root_albedo;
    case FUR_SHOWS_VELOCITY:
        return vec3(unpackHalf2x16(nearest.x), 0);
    default:
        return vec3(nearest.x);
    }
}

void main()
{
    const float behind_shade = 0.85;
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    fur_pixel_pointer hairs =
        SKIP(fur_pixel, params.pixels, (uint64_t(pixel.z) * view.size.y + pixel.y) * view.size.x + pixel.x);
    if (hairs.at[0].optical_depth == 0) {
        if (params.cover != NO_IMAGE)
            imageStore(uint_images[params.cover], pixel, uvec4(0));
        return;
    }

    uint64_t layers[FUR_LAYERS] = hairs.at[0].layers;
    sort_layers(layers);
    vec3 color = vec3(0);
    float passed = 1;
    vec4 deeper = vec4(0);
    float furthest = 1;
    [[unroll]] for (uint i = 0; i < FUR_LAYERS; i++)
    {
        vec4 layer = layer_unpack(layers[i]);
        color += passed * layer.a * layer.rgb;
        passed *= 1 - layer.a;
        deeper += vec4(layer.rgb, 1) * layer.a * (i + 1);
        furthest = layer.a > 0 ? min(furthest, layer_depth(layers[i])) : furthest;
    }
    float through = min(exp(-min(hairs.at[0].optical_depth / FUR_DEPTH_STEPS, FUR_OPAQUE_DEPTH)), passed);
    uvec2 nearest = unpackUint2x32(hairs.at[0].nearest);
    bool is_covered = through < 0.5 && nearest.y != 0;
    if (params.shown != FUR_SHOWS_COLOR) {
        if (is_covered)
            imageStore(images[params.color], pixel, vec4(data_shown(view, nearest), 0));
        return;
    }

    color += (passed - through) * behind_shade * deeper.rgb / max(deeper.a, 1e-6);
    color /= params.is_exposed != 0 ? 1 : view.exposure.at[0].next;
    if (params.cover != NO_IMAGE)
        imageStore(uint_images[params.cover], pixel, uvec4(fur_cover_pack(furthest, 1 - through)));

    // Alpha is for metering, and is 0 on the sky.
    vec4 behind = texelFetch(textures[params.behind], pixel, 0);
    imageStore(images[params.color], pixel,
               vec4(color + through * behind.rgb, is_covered && behind.a <= 0 ? 1 : behind.a));
    if (is_covered) {
        imageStore(images[params.velocity], pixel, unpackHalf2x16(nearest.x).xyxy);
        imageStore(images[params.depth], pixel, vec4(uintBitsToFloat(nearest.y)));
    }
}
