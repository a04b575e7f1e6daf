#include "showcase/folk/buffalo.h"

#include "showcase/kit/clay.h"
#include "showcase/kit/solids.h"

static const vec3s slate = {{0.085f, 0.075f, 0.07f}};
static const vec3s mud = {{0.2f, 0.16f, 0.115f}};

static void sculpt_body(clay_model *clay)
{
    clay_add(clay, (clay_lump){xyz(0, 0.98f, -0.6f), xyz(0, 0.9f, -0.1f), xy(0.37f, 0.46f), .color = slate});
    clay_add(clay, (clay_lump){xyz(0, 0.9f, 0), xyz(0, 0.98f, 0.5f), xy(0.44f, 0.36f), 0.08f, .color = slate});
    clay_add(clay, (clay_lump){xyz(0, 1.27f, -0.75f), xyz(0, 1.28f, 0.5f), xy(0.07f, 0.11f), 0.14f, .color = mud});
    clay_add(clay,
             (clay_lump){xyz(0, 1.2f, -0.93f), xyz(0.08f, 0.5f, -1.06f), xy(0.035f, 0.04f), 0.03f, .color = slate});
    clay_add_pair(
        clay, (clay_lump){xyz(0.22f, 1.22f, -0.55f), xyz(0.2f, 0.9f, -0.72f), xy(0.09f, 0.2f), 0.07f, .color = slate});
    for (int leg = 0; leg < 4; leg++) {
        bool is_fore = leg < 2;
        float stride = leg % 3 ? 0.1f : -0.08f;
        vec3s top = xyz(leg % 2 ? 0.23f : -0.23f, 0.95f, is_fore ? 0.5f : -0.66f);
        vec3s knee = plus(top, xyz(0, -0.52f, stride - (is_fore ? 0 : 0.14f)));
        clay_add(clay, (clay_lump){top, knee, xy(0.19f, 0.075f), 0.06f, .color = slate});
        clay_add(clay, (clay_lump){knee, plus(knee, xyz(0, -0.43f, stride)), xy(0.06f, 0.07f), 0.03f, .color = mud});
    }
}

// It leaves the clay in the head's frame.
static void sculpt_head(clay_model *clay, bool grazes)
{
    vec3s poll = grazes ? xyz(0, 0.68f, 1.15f) : xyz(0.08f, 1.2f, 1.15f);
    clay_add(clay, (clay_lump){xyz(0, 1, 0.6f), poll, xy(0.32f, 0.18f), 0.08f, slate, .squash = xyz(0.3f, 0, 0)});
    clay_enter(clay, poll, grazes ? xyz(58, 0, 0) : xyz(24, 30, 0), 1);
    clay_add(clay, (clay_lump){xyz(0, 0, 0.05f), xyz(0, -0.02f, 0.42f), xy(0.17f, 0.095f), 0.04f, .color = slate});
    clay_add(clay, (clay_lump){xyz(-0.02f, -0.02f, 0.46f), xyz(0.02f, -0.02f, 0.46f), xy(0.09f, 0.09f), 0.02f,
                               .color = grey(0.02f)});
    clay_add_pair(clay, (clay_lump){xyz(0.15f, 0, 0), xyz(0.33f, -0.05f, 0), xy(0.04f, 0.06f), 0.02f, .color = mud});
}

// Each sweeps out and back, in a ridged crescent.
static void draw_horns(model_sketch *sketch, const clay_model *head)
{
    sketch->tint = xyz(0.34f, 0.3f, 0.24f);
    for (int side = -1; side <= 1; side += 2) {
        float x = (float)side;
        const vec3s path[] = {xyz(0.07f * x, 0.1f, 0.06f), xyz(0.55f * x, 0.14f, 0.04f), xyz(0.62f * x, 0.3f, -0.3f),
                              xyz(0.3f * x, 0.42f, -0.42f)};
        solid_ring rings[24];
        for (int i = 0; i < LENGTH_OF(rings); i++) {
            float along = share_of(i, LENGTH_OF(rings) - 1);
            rings[i] =
                (solid_ring){clay_point(head, curve_at(path, along)), (i % 2 ? 0.06f : 0.066f) * (1 - along * along)};
        }
        solid_tube(sketch, rings, LENGTH_OF(rings), 7);
    }
}

model_prefab buffalo_model(demo_stage *stage, surface_look hide, bool grazes)
{
    clay_model clay = {.mottle = 0.04f};
    clay_enter(&clay, grey(0), grey(0), 1);
    sculpt_body(&clay);
    sculpt_head(&clay, grazes);

    model_sketch sketch = {.stage = stage};
    sketch_use(&sketch, hide, grey(1));
    clay_draw(&clay, &sketch, 0.035f);
    draw_horns(&sketch, &clay);
    return sketch_finish(&sketch);
}
