#include "showcase/folk/buffalo.h"

#include "showcase/kit/clay.h"
#include "showcase/kit/noise.h"
#include "showcase/kit/solids.h"

static const vec3s slate = {{0.085f, 0.075f, 0.07f}};
static const vec3s ash = {{0.42f, 0.39f, 0.35f}};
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
        clay_add(clay, (clay_lump){knee, plus(knee, xyz(0, -0.43f, stride)), xy(0.055f, 0.05f), 0.03f, .color = ash});
        clay_add(clay, (clay_lump){plus(knee, xyz(0, 0.02f, 0)), knee, xy(0.085f, 0.08f), 0.015f, .color = mud});
        vec3s heel = plus(knee, xyz(0, -0.36f, stride));
        clay_add(clay, (clay_lump){heel, plus(heel, xyz(0, -0.06f, 0.04f)), xy(0.06f, 0.08f), 0.01f, .color = slate});
    }
}

// The shoulder, the hollow before the hip, the ribs, and the folds at the root of the neck.
static void sculpt_bones(clay_model *clay)
{
    clay_add_pair(
        clay, (clay_lump){xyz(0.15f, 1.24f, 0.42f), xyz(0.28f, 0.85f, 0.55f), xy(0.1f, 0.15f), 0.03f, .color = slate});
    clay_add_pair(clay, (clay_lump){xyz(0.44f, 1.28f, -0.33f), xyz(0.56f, 1.1f, -0.42f), xy(0.14f, 0.13f), 0.07f,
                                    .kind = LUMP_CARVES});
    for (int rib = 0; rib < 5; rib++) {
        float z = 0.24f - 0.1f * (float)rib;
        float x = 0.385f + 0.014f * (float)rib;
        clay_add_pair(clay, (clay_lump){xyz(x - 0.09f, 1.16f, z + 0.03f), xyz(x, 0.92f, z - 0.03f), xy(0.03f, 0.035f),
                                        0.025f, .color = slate});
    }
    for (int fold = 0; fold < 3; fold++) {
        float z = 0.7f + 0.08f * (float)fold;
        clay_add_pair(clay, (clay_lump){xyz(0.12f, 1.1f, z), xyz(0.1f, 0.68f, z + 0.02f), xy(0.1f, 0.08f), 0.01f,
                                        fold == 1 ? ash : slate, .squash = xyz(0, 0, 1.5f)});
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
    clay_add_pair(clay, (clay_lump){xyz(0.12f, 0.06f, 0.16f), xyz(0.12f, 0.06f, 0.17f), xy(0.035f, 0.035f), 0.01f,
                                    .color = grey(0.01f)});
    clay_add(clay,
             (clay_lump){xyz(0, -0.06f, 0.35f), xyz(0, -0.07f, 0.38f), xy(0.11f, 0.1f), 0.03f, ash, .kind = LUMP_DYES});
}

// Mud from a wallow has dried in flakes, up to a ragged line; above it the hide is blotched.
static void cake_with_mud(sketch_layer *hide)
{
    for (sketch_vertex *vertex = hide->vertices; vertex != hide->vertices + hide->vertex_count; vertex++) {
        vec3s at = vertex->position;
        float patches = noise_hills(at.z + at.x, at.y, 0.35f, 4, 1);
        float flakes = noise_hills(at.z - at.x, at.y + at.x, 0.06f, 2, 2);
        float caked = ramp(0.88f, 0.78f, at.y + 0.4f * patches) * ramp(-0.35f, 0.1f, flakes);
        vertex->color =
            blend(times(vertex->color, 1 + 0.7f * patches + 0.35f * flakes), times(mud, 1.3f), 0.8f * caked);
        vertex->position = plus(at, times(sketch_normal(vertex), 0.006f * flakes));
    }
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
    sculpt_bones(&clay);
    sculpt_head(&clay, grazes);

    model_sketch sketch = {.stage = stage};
    sketch_use(&sketch, hide, grey(1));
    clay_draw(&clay, &sketch, 0.018f);
    if (sketch.layer)
        cake_with_mud(sketch.layer);
    draw_horns(&sketch, &clay);
    return sketch_finish(&sketch);
}
