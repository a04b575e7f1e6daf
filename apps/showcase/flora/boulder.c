// A lump that is split along planes, and then weathered.
#include "showcase/flora/growth.h"
#include "showcase/flora/species.h"
#include "showcase/kit/noise.h"

enum {
    SLICES = 64,
    STACKS = 32,
    UNDERSIDE_STACKS = 4,
    SPLITS = 22,
};

typedef enum skin_kind {
    SKIN_TOP,
    SKIN_UNDERSIDE,
    SKIN_SNOW,
} skin_kind;

static float radius_toward(vec3s way, uint32_t seed)
{
    uint32_t random = seed;
    float closeness = 0;
    for (int split = 0; split < SPLITS; split++) {
        float facing = glms_vec3_dot(way, any_direction(&random));
        closeness += powf(glm_max(facing, 0) / random_between(&random, 0.65f, 1), 24);
    }
    float weathering = noise_hills(way.x + 0.6f * way.y, way.z - 0.7f * way.y, 0.5f, 4, seed);
    return powf(closeness + 0.02f, -1.0f / 24) * (1 + 0.055f * weathering);
}

// The top and the underside each lay the texture by stereographic projection from their own pole, and meet at a rim
// that is mostly underground. Snow is a second skin, which comes out of the stone where that faces up.
static void draw_skin(model_sketch *sketch, uint32_t seed, skin_kind kind)
{
    const float rim = 2.2f; // In radians from the top.
    bool is_underside = kind == SKIN_UNDERSIDE;
    bool is_snow = kind == SKIN_SNOW;
    int stacks = is_underside ? UNDERSIDE_STACKS : STACKS;
    for (int stack = 0; stack <= stacks; stack++) {
        float up = share_of(stack, stacks);
        float from_top = is_underside ? rim + (TAU / 2 - rim) * (1 - up) : rim * (1 - up);
        float from_pole = is_underside ? TAU / 2 - from_top : from_top;
        for (int slice = 0; slice <= SLICES; slice++) {
            vec3s level = compass(-TAU * share_of(slice % SLICES, SLICES));
            vec3s way = plus(times(level, sinf(from_top)), xyz(0, cosf(from_top), 0));
            vec3s point = glms_vec3_mul(times(way, radius_toward(way, seed)), xyz(1.2f, 0.8f, 0.9f));
            vec3s laid = times(level, 6 * tanf(from_pole / 2));
            float capped = ramp(0.5f, 0.9f, way.y + 0.3f * noise_hills(point.x, point.z, 0.5f, 3, seed));
            vec3s shade = blend(grey(0.4f + 0.35f * ramp(-0.1f, 0.4f, way.y)), xyz(0.42f, 0.55f, 0.25f), capped);
            if (is_snow)
                point = times(point, 0.93f + 0.2f * sqrtf(capped));
            sketch_point(sketch, point, laid.x + (float)seed, laid.z, is_snow ? grey(1) : shade);
        }
    }
    sketch_stitch(sketch, SLICES + 1, stacks + 1);
}

model_prefab boulder_model(demo_stage *stage, surface_look stone, surface_look snow, uint32_t seed)
{
    model_sketch sketch = {.stage = stage};
    sketch_use(&sketch, stone, grey(1));
    draw_skin(&sketch, seed, SKIN_TOP);
    draw_skin(&sketch, seed, SKIN_UNDERSIDE);
    if (snow.material.id) {
        sketch_use(&sketch, snow, grey(1));
        draw_skin(&sketch, seed, SKIN_SNOW);
    }
    return sketch_finish(&sketch);
}
