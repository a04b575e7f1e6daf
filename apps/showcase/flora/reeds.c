// A tuft of last year's reeds, which the wind has bent one way.
#include "showcase/flora/growth.h"
#include "showcase/flora/species.h"
#include "showcase/kit/noise.h"

static void draw_stroke(model_sketch *sketch, const vec3s path[4], float radius_m, bool swells)
{
    solid_ring rings[7];
    for (int i = 0; i < LENGTH_OF(rings); i++) {
        float along = share_of(i, LENGTH_OF(rings) - 1);
        rings[i] =
            (solid_ring){curve_at(path, along), radius_m * (swells ? 0.1f + sinf(PI * along) : 1 - 0.6f * along)};
    }
    solid_tube(sketch, rings, LENGTH_OF(rings), 3);
}

// A leaf or a plume, which starts upward and droops.
static void draw_arc(model_sketch *sketch, vec3s root, vec3s out, float radius_m)
{
    vec3s rise = xyz(0, 0.6f * glms_vec3_norm(out), 0);
    const vec3s path[] = {root, plus(root, rise), plus(plus(root, rise), times(out, 0.6f)), plus(root, out)};
    draw_stroke(sketch, path, radius_m, true);
}

model_prefab reeds_model(demo_stage *stage, surface_look look, uint32_t seed)
{
    const int stems = 22;
    model_sketch sketch = {.stage = stage};
    for (int stem = 0; stem < stems; stem++) {
        vec3s foot = times(compass(2.4f * (float)stem), 0.3f * sqrtf(share_of(stem, stems)));
        float height_m = random_between(&seed, 0.35f, 1.2f);
        vec3s top = plus(times(foot, 1.9f), xyz(0.3f * height_m * height_m, height_m, 0));
        const vec3s path[] = {minus(foot, xyz(0, 0.2f, 0)), foot, xyz(1.3f * foot.x, 0.8f * height_m, 1.3f * foot.z),
                              top};
        sketch_use(&sketch, look, times(xyz(0.26f, 0.16f, 0.07f), random_between(&seed, 0.4f, 1.2f)));
        draw_stroke(&sketch, path, 0.005f, false);
        draw_arc(&sketch, curve_at(path, 0.65f), times(compass(random_between(&seed, -2, 2)), 0.26f), 0.005f);
        sketch_use(&sketch, look, xyz(0.45f, 0.33f, 0.2f));
        for (int wisp = 0; wisp < 3 && height_m > 0.75f; wisp++)
            draw_arc(&sketch, curve_at(path, 1 - 0.02f * (float)wisp), times(compass(0.6f * (float)(wisp - 1)), 0.14f),
                     0.007f);
    }
    return sketch_finish(&sketch);
}
