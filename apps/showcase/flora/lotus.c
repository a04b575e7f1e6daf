// Round leaves, some afloat and some held above the water, with a flower or two among them.
#include "showcase/flora/growth.h"
#include "showcase/flora/species.h"
#include "showcase/kit/noise.h"

enum {
    LEAVES = 26,
    VEINS = 18,
    RINGS = 4,
    PETALS = 14,
};

// A shallow funnel with a wavy rim, paler along its veins.
static void draw_leaf(model_sketch *sketch, vec3s middle, float radius_m, vec3s tilt)
{
    float cupping = middle.y > 0.1f ? 1 : 0.1f;
    for (int ring = RINGS; ring >= 0; ring--) {
        for (int step = 0; step <= 2 * VEINS; step++) {
            float angle = -TAU * share_of(step % (2 * VEINS), 2 * VEINS);
            float out = glm_max(share_of(ring, RINGS), 0.01f);
            vec3s point = times(compass(angle), radius_m * out);
            point.y =
                cupping * (radius_m * out * (0.45f - 0.25f * out + 0.09f * out * sinf(5 * angle + 40 * radius_m)) +
                           glms_vec3_dot(point, tilt));
            sketch_point(sketch, plus(middle, point), 0, 0, grey(step % 2 ? 0.8f : 1.5f - 0.5f * out));
        }
    }
    sketch_stitch(sketch, 2 * VEINS + 1, RINGS + 1);
}

static void draw_flower(model_sketch *sketch, vec3s foot)
{
    for (int petal = 0; petal < PETALS; petal++) {
        placement outer = sketch_enter(sketch, (placement){foot, 2.4f * (float)petal, 1});
        float open = 0.35f + 0.65f * share_of(petal, PETALS);
        for (int row = 0; row <= RINGS; row++) {
            float along = share_of(row, RINGS);
            float half_m = 0.04f * sinf(PI * (0.08f + 0.9f * along));
            vec3s rib = xyz(0, (0.2f - 0.12f * open) * along * along, 0.14f * open * sqrtf(along));
            vec3s shade = blend(xyz(0.9f, 0.8f, 0.7f), xyz(0.85f, 0.2f, 0.38f), along);
            sketch_point(sketch, plus(rib, xyz(-half_m, 0, 0)), 0, 0, shade);
            sketch_point(sketch, plus(rib, xyz(half_m, 0, 0)), 0, 0, shade);
        }
        sketch_stitch(sketch, 2, RINGS + 1);
        sketch->frame = outer;
    }
}

model_prefab lotus_model(demo_stage *stage, surface_look look, uint32_t seed)
{
    model_sketch sketch = {.stage = stage};
    for (int leaf = 0; leaf < LEAVES; leaf++) {
        vec3s top =
            times(compass(2.4f * (float)leaf), 1.5f * sqrtf(share_of(leaf, LEAVES)) + random_between(&seed, 0, 0.3f));
        top.y = leaf < LEAVES / 2 ? random_between(&seed, 0.15f, 0.7f) : 0.015f + 0.001f * (float)leaf;
        sketch_use(&sketch, look,
                   blend(xyz(0.04f, 0.13f, 0.04f), xyz(0.13f, 0.2f, 0.04f), random_between(&seed, 0, 1)));
        bool is_flower = leaf % 5 == 1 && leaf < LEAVES / 2;
        top.y += is_flower ? 0.3f : 0;
        solid_rod(&sketch, xyz(0.85f * top.x, -0.3f, 0.85f * top.z), top, 0.008f, 4);
        if (is_flower) {
            sketch_use(&sketch, look, grey(1));
            draw_flower(&sketch, top);
        } else {
            draw_leaf(&sketch, top, random_between(&seed, 0.17f, 0.32f), times(any_direction(&seed), 0.45f));
        }
    }
    return sketch_finish(&sketch);
}
