// Tone maps: from exposed light to the display's, both linear with sRGB's primaries.
#ifndef FEATURES_FILM_TONE_GLSL
#define FEATURES_FILM_TONE_GLSL

#include "features/film/film_shared.h"
#include "shading/common.glsl"

// Built as AgX is, with more contrast and colour: the primaries are pulled toward white, each channel goes through the
// Naka-Rushton curve, and the primaries are let out again. So a bright colour pales to white as it does on film, and
// does not slide to yellow, cyan or magenta.
vec3 tone_filmic(vec3 color)
{
    const float contrast = 1.45; // The curve's slope in the shadows, in stops out for a stop in.
    const float inset = 0.12;
    const float shown_grey = 0.214; // Half way up the sRGB scale.
    color = mix(color, vec3(dot(color, vec3(1.0 / 3))), inset);
    vec3 response = pow(clamp(color / MID_GREY, 1e-9, 1e9), vec3(contrast));
    color = response / (response + (1 - shown_grey) / shown_grey);

    // Contrast adds saturation of its own, so only a part of the inset is undone.
    return mix(color, vec3(dot(color, vec3(1.0 / 3))), -0.25 * inset);
}

// Sobotka's AgX, with Wrensch's polynomial for its curve, over 10 stops below mid-grey and 6.5 above.
vec3 tone_agx(vec3 color)
{
    const mat3 inset = mat3(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
    vec3 x = clamp((log2(max(inset * color, 1e-9) / MID_GREY) + 10) / 16.5, 0, 1);
    vec3 encoded = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(inverse(inset) * encoded, 1e-9), vec3(2.2));
}

// Khronos PBR Neutral: base colours come out as they went in, under white light of unit strength.
vec3 tone_neutral(vec3 color)
{
    const float fresnel = 0.04;
    const float knee = 0.8 - fresnel;
    const float desaturation = 0.15;
    float least = min(-largest(-color), 2 * fresnel);
    color -= least - least * least / (4 * fresnel);

    float peak = max(largest(color), knee);
    float new_peak = 1 - square(1 - knee) / (peak + 1 - 2 * knee);
    return mix(vec3(new_peak), color * new_peak / peak, 1 / (desaturation * (peak - new_peak) + 1));
}

// Hill's fit of the ACES 1 reference rendering and sRGB output transforms.
vec3 tone_aces(vec3 color)
{
    const mat3 into = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 back = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    const float grey_gain = 1 / 0.6; // ACES shows mid-grey at 10%; this brings it near the others'.
    vec3 x = into * min(color, LARGEST_HALF) * grey_gain;
    return back * ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081));
}

vec3 tone_map(vec3 color, uint method)
{
    if (method == TONE_FILMIC)
        color = tone_filmic(color);
    else if (method == TONE_AGX)
        color = tone_agx(color);
    else if (method == TONE_NEUTRAL)
        color = tone_neutral(color);
    else if (method == TONE_ACES)
        color = tone_aces(color);
    return clamp(color, 0, 1);
}

#endif
