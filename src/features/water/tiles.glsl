// The cascades' tiles.
#ifndef FEATURES_WATER_TILES_GLSL
#define FEATURES_WATER_TILES_GLSL

#include "features/water/waves_shared.h"
#include "shading/common.glsl"

float tile_width_m(uint cascade)
{
    return WIDEST_TILE_M * pow(TILE_RATIO, -float(cascade));
}

float wave_texel_m(uint cascade)
{
    return tile_width_m(cascade) / WAVE_TEXELS;
}

// From a tile's axes to the world's x and z.
mat2 tile_axes(uint cascade)
{
    float angle = TILE_TURN_RADIANS * cascade;
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

vec4 sample_tiled(gpu_texture source, vec2 uv, uint layer, float mip)
{
    return textureLod(nonuniformEXT(sampler2DArray(textures[nonuniformEXT(source)], samplers[SAMPLER_REPEAT])),
                      vec3(uv, layer), mip);
}

#endif
