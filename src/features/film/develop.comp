#version 460
// Scene light to display sRGB.
//
// The tone map is built as Sobotka's AgX is: the primaries are pulled toward white, each channel goes through one
// S-curve, and the primaries are let out again. So a bright colour pales to white as it does on film, and does not
// slide to yellow, cyan or magenta.
#include "gpu/prelude.glsl"

#include "features/film/film_shared.h"
#include "shading/common.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(develop_params);

const float CONTRAST = 1.45; // The curve's slope in the shadows, in stops out for a stop in.
const float INSET = 0.12;
const float SHOWN_GREY = 0.214; // Half way up the sRGB scale.

// The Naka-Rushton curve, placed so that it takes mid-grey to SHOWN_GREY.
vec3 tone_map(vec3 color)
{
    color = mix(color, vec3(dot(color, vec3(1.0 / 3))), INSET);
    vec3 response = pow(clamp(color / MID_GREY, 1e-9, 1e9), vec3(CONTRAST));
    color = response / (response + (1 - SHOWN_GREY) / SHOWN_GREY);

    // Contrast adds saturation of its own, so only a part of the inset is undone.
    return clamp(mix(color, vec3(dot(color, vec3(1.0 / 3))), -0.25 * INSET), 0, 1);
}

// Triangular noise one step wide each way hides banding without showing the signal in its own strength.
vec3 dither(vec3 encoded, uvec2 pixel)
{
    uint random = hash(pixel.x | pixel.y << 16);
    float noise = (float(random & 0xffff) - float(random >> 16)) / 65536;
    vec3 room = clamp(min(encoded, 1 - encoded) * 255, 0, 1); // Black and white stay clean.
    return encoded + noise * room / 255;
}

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    gpu_exposure exposure = view.exposure.at[0];
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    vec4 color = texelFetch(textures[params.color], pixel, 0);
    vec3 exposed = color.rgb * (exposure.next / (params.is_exposed != 0 ? exposure.used : color.a));
    imageStore(images[view.target], ivec3(pixel.xy, 0), vec4(dither(srgb_from_linear(tone_map(exposed)), pixel.xy), 1));
}
