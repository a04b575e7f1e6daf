// The circle of confusion of a thin lens.
#ifndef FEATURES_LENS_CONFUSION_GLSL
#define FEATURES_LENS_CONFUSION_GLSL

#include "features/lens/picture.glsl"

PARAMETERS(defocus_params);

// In 1 / metres.
float nearness_at(gpu_view view, ivec2 pixel)
{
    if (params.has_nearness == 0)
        return depth_at(params.picture, view, pixel) / view.depth_at_eye;

    gpu_texture nearness = params.lenses.at[gl_WorkGroupID.z].nearness;
    return abs(texelFetch(textures[nearness], ivec3(texel_within(pixel, params.picture.size).xy, 0), 0).x);
}

// The circle's radius in pixels is x - y * nearness: negative in front of the focus. Its diameter on the sensor is
// f² / (N (s - f)) * (1 - s / d), for a focal length f, an f-number N, a focus at s and a surface at d.
vec2 confusion_terms(gpu_view view)
{
    float focus_m = params.lenses.at[gl_WorkGroupID.z].focus_m;
    float focus_per_m = 1 / (focus_m > 0 ? focus_m : view.exposure.at[0].focus_m);
    float focal_px = view.focal_px / params.picture.scale;
    float focal_m = LENS_SENSOR_HEIGHT_M * focal_px / params.picture.size.y;
    float radius_px_m = focal_px * focal_m / (2 * params.f_number * max(1 - focal_m * focus_per_m, 0.5));
    return view.perspective > 0 ? radius_px_m * vec2(focus_per_m, 1) : vec2(0);
}

float confusion_px(gpu_view view, vec2 terms, ivec2 pixel)
{
    float most_px = params.picture.most_radius_px;
    return clamp(terms.x - terms.y * nearness_at(view, pixel), -most_px, most_px);
}

#endif
