#include "showcase/town/terrace.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/solids.h"
#include "showcase/town/balustrade.h"

// Here and below, `half` is along the side and out to it.
static void draw_wall(model_sketch *sketch, const town_palette *palette, terrace_plan plan, vec2s half)
{
    const float batter = 0.07f;
    const float drops_m[] = {plan.depth_m, plan.dry_m, 0.55f * plan.dry_m, 0};
    const vec3s shades[] = {xyz(0.12f, 0.16f, 0.09f), xyz(0.25f, 0.32f, 0.18f), grey(0.9f), grey(0.65f)};
    sketch_use(sketch, palette->masonry, grey(1));
    for (int row = 0; row < LENGTH_OF(drops_m); row++) {
        for (int end = -1; end <= 1; end += 2) {
            float x = (float)end * (half.x + batter * drops_m[row]);
            sketch_point(sketch, xyz(x, -drops_m[row], half.y + batter * drops_m[row]), x, drops_m[row], shades[row]);
        }
    }
    sketch_stitch(sketch, 2, LENGTH_OF(drops_m));
}

static void draw_edge(model_sketch *sketch, const town_palette *palette, vec2s half, bool has_rail)
{
    const float rail_m = 0.54f;
    int stones = (int)ceilf(half.x / 0.8f);
    for (int stone = 0; stone <= stones; stone++) {
        float chance = noise_hash(stone, (int)(10 * half.y), 43);
        vec3s foot = xyz((half.x - 0.1f) * (2 * share_of(stone, stones) - 1), 0, half.y - 0.12f);
        vec3s step = xyz(2 * (half.x - 0.1f) / (float)stones - 0.02f, 0, 0);
        vec3s kerb = plus(foot, xyz(0, 0.03f * chance - 0.09f, 0));
        sketch_use(sketch, palette->stone, grey(0.6f + 0.4f * chance));
        if (stone < stones)
            solid_beam(sketch, kerb, plus(kerb, step), 0.5f, 0.26f);
        if (stone < stones && has_rail)
            balustrade_panel(sketch, palette, foot, plus(foot, step), rail_m);
        if (has_rail)
            balustrade_post(sketch, palette, foot, rail_m);
    }
}

model_prefab terrace_model(const town_palette *palette, terrace_plan plan)
{
    vec2s half = plan.half_size_m;
    model_sketch sketch = {.stage = palette->stage};
    sketch_use(&sketch, palette->paving, grey(0.85f));
    for (int corner = 0; corner < 4; corner++) {
        vec3s at = xyz(corner % 2 ? half.x : -half.x, 0, corner / 2 ? -half.y : half.y);
        sketch_point(&sketch, at, at.x, at.z, grey(1));
    }
    sketch_stitch(&sketch, 2, 2);

    for (uint32_t side = 0; side < 4; side++) {
        sketch.frame.yaw = PI / 2 * (float)side;
        draw_wall(&sketch, palette, plan, half);
        draw_edge(&sketch, palette, half, plan.rails >> side & 1U);
        half = xy(half.y, half.x);
    }
    return sketch_finish(&sketch);
}
