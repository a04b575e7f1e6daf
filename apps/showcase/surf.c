#include "showcase/surf.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"

// Four torn plumes, which fray into drops.
static paint_texel paint_spray(float u, float v)
{
    float out = 2 * hypotf(fraction(2 * u) - 0.5f, fraction(2 * v) - 0.5f);
    float drops = noise_at(u, v, (noise_layers){14, 14, 4, 170});
    return (paint_texel){.color = grey(1),
                         .clearness = 1 - ramp(0, 0.7f, 2.6f * drops - 0.75f - out) * ramp(1, 0.7f, out)};
}

void surf_break(demo_stage *stage, const vec3s *places, int count)
{
    const uint32_t plumes = 40;
    ql_texture spray = paint_picture(stage, &(paint_desc){paint_spray, 256, .height = 256});
    uint32_t random = 17;
    for (int i = 0; i < count; i++) {
        float period_s = random_between(&random, 1.9f, 3.1f);
        stage_emitter(stage, &(ql_emitter_desc){
                                 .transform.position = to_ql_point(places[i]),
                                 .rate_per_s = (float)plumes / period_s,
                                 .burst = plumes,
                                 .start_s = -random_between(&random, 5, 10),
                                 .life_s = 2.6f,
                                 .life_variation = 0.4f,
                                 .launch = {{6, 0, 1.5f}, true, .speed_mps = random_between(&random, 5, 11), 0.8f, 22},
                                 .forces = {{0, -3.5f, 0}, .drag_per_s = 1},
                                 .size_m = 1.9f,
                                 .size_variation = 0.5f,
                                 .color = {0.9f, 0.96f, 1, 0.4f},
                                 .curves = {.size = {{0, 0.4f}, {1, 1.3f}},
                                            .opacity = {{0, 0}, {0.06f, 1}, {0.4f, 0.7f}, {1, 0}}},
                                 .texture = spray,
                                 .flipbook = {2, 2, .frames_per_s = QL_NONE, .random_start = true},
                                 .stretch_s = 0.45f,
                                 .soft_m = 0.5f,
                                 .visible_m = 600});
    }
}
