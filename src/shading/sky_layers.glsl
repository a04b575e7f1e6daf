// Pictures that are laid over the sky.
#ifndef SHADING_SKY_LAYERS_GLSL
#define SHADING_SKY_LAYERS_GLSL

#include "shading/air_shared.h"
#include "shading/common.glsl"

// Where a direction is in a layer's picture, how far that moves in a radian, and how much the layer shows there.
vec4 place_in_layer(gpu_sky_layer layer, vec3 direction)
{
    vec3 local = direction * mat3(layer.axes[0], layer.axes[1], layer.axes[2]);
    if (layer.kind == SKY_LAYER_CEILING) {
        float rise = max(local.y, 1e-3);
        return vec4(0.5 + local.xz / rise * layer.scale, layer.scale.y / (rise * sqrt(rise)),
                    smoothstep(0.01, 0.2, local.y));
    }

    vec2 angles = vec2(atan(local.x + 1e-20, local.z), layer.elevation - asin(clamp(local.y, -1, 1)));
    if (layer.kind == SKY_LAYER_SPRITE)
        angles = local.xy * vec2(1, -1) * (2 / (1 + max(local.z, -0.99)));
    vec2 uv = 0.5 + angles * layer.scale;
    bool is_inside = abs(uv.y - 0.5) < 0.5 && (layer.kind == SKY_LAYER_BAND || abs(uv.x - 0.5) < 0.5);
    return vec4(uv, layer.scale.y, is_inside);
}

// `white` is the radiance of a white texel.
vec3 with_sky_layers(gpu_sky_layers layers, vec3 radiance, vec3 white, vec3 direction, float pixel_radians)
{
    for (uint i = 0; i < layers.count; i++) {
        gpu_sky_layer layer = layers.items.at[i];
        vec4 place = place_in_layer(layer, direction);
        if (place.w == 0)
            continue;

        float mip = log2(max(pixel_radians * place.z * textureSize(plain_textures[layer.picture], 0).y, 1));
        vec4 texel = textureLod(sampler2D(plain_textures[layer.picture], samplers[layer.picture_sampler]),
                                place.xy - layer.scrolled, mip) *
                     layer.tint;
        float opacity = texel.a * place.w;
        radiance = radiance * (layer.is_additive != 0 ? 1 : 1 - opacity) + texel.rgb * white * opacity;
    }
    return radiance;
}

#endif
