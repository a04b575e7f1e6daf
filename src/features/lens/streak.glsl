// How far a surface moves while the shutter is open.
#ifndef FEATURES_LENS_STREAK_GLSL
#define FEATURES_LENS_STREAK_GLSL

#include "features/lens/picture.glsl"

PARAMETERS(motion_params);

// From the middle of the streak to its end.
vec2 streak_px(gpu_view view, ivec2 pixel)
{
    vec2 velocity_px = texelFetch(textures[params.velocity], surface_texel(params.picture, view, pixel), 0).xy;
    vec2 reach_px = velocity_px * (params.shutter_s / (2 * view.elapsed_s * params.picture.scale));
    return reach_px * min(params.picture.most_radius_px / max(length(reach_px), 1e-6), 1);
}

#endif
