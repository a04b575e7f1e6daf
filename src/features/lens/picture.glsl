// Reading the picture and its G-buffer, whose sizes may differ.
#ifndef FEATURES_LENS_PICTURE_GLSL
#define FEATURES_LENS_PICTURE_GLSL

#include "features/lens/lens_shared.h"
#include "shading/view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ivec3 texel_within(ivec2 texel, uvec2 size)
{
    return ivec3(clamp(texel, ivec2(0), ivec2(size) - 1), gl_WorkGroupID.z);
}

vec4 color_at(lens_picture picture, ivec2 pixel)
{
    return finite_or_zero(texelFetch(textures[picture.color], texel_within(pixel, picture.size), 0));
}

ivec3 surface_texel(lens_picture picture, gpu_view view, ivec2 pixel)
{
    return texel_within(ivec2((vec2(pixel) + 0.5 - 0.5 * picture.size) * picture.scale + 0.5 * view.size), view.size);
}

float depth_at(lens_picture picture, gpu_view view, ivec2 pixel)
{
    return texelFetch(textures[picture.depth], surface_texel(picture, view, pixel), 0).x;
}

#endif
