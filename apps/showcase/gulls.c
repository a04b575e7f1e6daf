#include "showcase/gulls.h"

#include "showcase/kit/paint.h"

enum {
    SHEET_SIDE = 4
};

// One beat of the wings, from ahead. The outer wing lags the inner.
static paint_texel paint_gull(float u, float v)
{
    float beat = TAU * (floorf(SHEET_SIDE * u) + SHEET_SIDE * floorf(SHEET_SIDE * v)) / (SHEET_SIDE * SHEET_SIDE);
    vec2s at = xy(fabsf(fraction(SHEET_SIDE * u) - 0.5f), 0.5f - fraction(SHEET_SIDE * v));
    vec2s wrist = xy(0.2f, 0.07f + 0.08f * sinf(beat));
    vec2s tip = xy(0.46f, wrist.y - 0.05f + 0.15f * sinf(beat - 0.9f));
    float wing = fminf(distance_to_stroke(at, xy(0, 0), wrist), distance_to_stroke(at, wrist, tip));
    float outside = fminf(wing - 0.04f + 0.065f * at.x, hypotf(at.x, at.y + 0.02f) - 0.055f);
    return (paint_texel){grey(glm_lerp(0.95f, 0.08f, ramp(0.28f, 0.4f, at.x))),
                         .clearness = ramp(-0.008f, 0.008f, outside)};
}

void gulls_release(demo_stage *stage, vec3s middle)
{
    const float life_s = 24;
    stage_emitter(stage,
                  &(ql_emitter_desc){.transform.position = to_ql_point(middle),
                                     .rate_per_s = 1.2f,
                                     .start_s = -life_s,
                                     .life_s = life_s,
                                     .launch = {{50, 16, 50}, true, .speed_mps = 0.5f},
                                     .forces = {.drag_per_s = 0.5f, .turbulence = 1, 12, .attraction = 1, .swirl = 2},
                                     .size_m = 1.7f,
                                     .size_variation = 0.3f,
                                     .curves.opacity = {{0, 0}, {0.05f, 1}, {0.95f, 1}, {1, 0}},
                                     .texture = paint_picture(stage, &(paint_desc){paint_gull, 256, .height = 256}),
                                     .flipbook = {SHEET_SIDE, SHEET_SIDE, .frames_per_s = 30, .random_start = true},
                                     .turn_degrees = 28,
                                     .visible_m = 600});
}
