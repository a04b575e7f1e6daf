// What the passes of fur all know of a tuft.
#include "features/fur/fur_shared.h"
#include "shading/list.glsl"
#include "shading/noise.glsl"
#include "shading/view.glsl"

PARAMETERS(fur_params);

uvec2 tuft_color_pack(vec3 color)
{
    color = min(color, LARGEST_HALF);
    return uvec2(packHalf2x16(color.rg), packHalf2x16(color.bb));
}

vec3 tuft_color(uvec2 words)
{
    return vec3(unpackHalf2x16(words.x), unpackHalf2x16(words.y).x);
}

vec3 tuft_normal(fur_tuft own)
{
    return direction_from_octahedral(unpackSnorm2x16(own.normal));
}

// From 0 to 1: how far it stands out from its neighbours.
float tuft_standing(fur_tuft own)
{
    return unit_from_bits(hash(own.seed));
}

// Along the view's axis, to what is solid.
float solid_distance_m(gpu_view view, ivec3 pixel)
{
    float solid = texelFetch(textures[params.depth], pixel, 0).x;
    return solid <= 0 ? 1e30 : params.shown == FUR_SHOWS_COLOR ? distance_from_depth(view, solid) : solid;
}
