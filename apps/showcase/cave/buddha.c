#include "showcase/cave/buddha.h"

#include "showcase/kit/clay.h"

// What is left of his paint.
static const vec3s stone = {{0.95f, 0.88f, 0.76f}};
static const vec3s ochre = {{0.8f, 0.4f, 0.25f}};
static const vec3s azurite = {{0.2f, 0.3f, 0.4f}};

static void add_pair(clay_model *clay, vec3s from, vec3s to, vec2s radii, vec3s color)
{
    clay_add_pair(clay, (clay_lump){from, to, radii, 0.3f * radii.y, .color = color});
}

static void sculpt_throne(clay_model *clay)
{
    const int petals = 14;
    clay_add(clay,
             (clay_lump){xyz(0, 0.2f, 0), xyz(0, 0.5f, 0), xy(1.7f, 1.6f), .color = stone, .squash = xyz(0, 3, 0)});
    for (int petal = 0; petal < petals; petal++) {
        vec3s out = compass(TAU * share_of(petal, petals));
        clay_add(clay, (clay_lump){plus(times(out, 1.45f), xyz(0, 0.35f, 0)), plus(times(out, 1.9f), xyz(0, 0.95f, 0)),
                                   xy(0.42f, 0.12f), 0.02f, stone, .squash = times(out, 1.2f)});
    }

    // The halo's rings stand out of a slab.
    const vec3s middle = xyz(0, 3.85f, -0.75f);
    for (int ring = 0; ring < 3; ring++) {
        vec3s at = plus(middle, xyz(0, 0, 0.07f * (float)ring));
        clay_add(clay, (clay_lump){at, at, xy(1.35f - 0.27f * (float)ring, 0), 0.01f,
                                   ring == 1 ? ochre : times(stone, 0.6f), .squash = xyz(0, 0, 7)});
    }
}

static void sculpt_body(clay_model *clay)
{
    add_pair(clay, xyz(0.4f, 1.35f, -0.1f), xyz(1.25f, 1.25f, 0.6f), xy(0.55f, 0.38f), ochre);
    add_pair(clay, xyz(1.25f, 1.22f, 0.65f), xyz(-0.2f, 1.2f, 1), xy(0.36f, 0.24f), ochre);
    add_pair(clay, xyz(0.12f, 1.7f, -0.1f), xyz(0.25f, 2.7f, -0.1f), xy(0.6f, 0.56f), ochre);
    add_pair(clay, xyz(0.72f, 2.85f, -0.1f), xyz(1, 1.95f, 0.1f), xy(0.33f, 0.28f), ochre);
    add_pair(clay, xyz(1, 1.95f, 0.1f), xyz(0.4f, 1.66f, 0.75f), xy(0.28f, 0.18f), ochre);
    add_pair(clay, xyz(0.35f, 1.64f, 0.8f), xyz(0, 1.6f, 0.9f), xy(0.14f, 0.13f), stone);

    // The robe hangs from his shoulders in loops.
    for (int fold = 0; fold < 4; fold++) {
        float drop = 0.24f * (float)fold;
        vec3s bend = xyz(0.3f + 0.04f * (float)fold, 2.78f - drop, 0.46f);
        add_pair(clay, xyz(0.36f + 0.5f * drop, 3.15f - 0.3f * drop, 0.17f), bend, xy(0.055f, 0.06f), stone);
        add_pair(clay, bend, xyz(0, 2.62f - drop, 0.45f), xy(0.06f, 0.06f), stone);
    }
}

static void sculpt_head(clay_model *clay)
{
    add_pair(clay, xyz(0, 3.1f, -0.05f), xyz(0, 3.5f, 0), xy(0.28f, 0.25f), stone);
    add_pair(clay, xyz(0, 3.62f, 0.12f), xyz(0, 3.88f, 0.06f), xy(0.36f, 0.43f), stone);
    add_pair(clay, xyz(0, 4.04f, -0.02f), xyz(0, 4.08f, -0.02f), xy(0.45f, 0.43f), azurite);
    add_pair(clay, xyz(0, 4.45f, -0.05f), xyz(0, 4.52f, -0.05f), xy(0.2f, 0.18f), azurite);
    add_pair(clay, xyz(0.45f, 3.85f, 0), xyz(0.42f, 3.38f, 0.05f), xy(0.08f, 0.06f), stone);
    add_pair(clay, xyz(0, 3.9f, 0.46f), xyz(0.02f, 3.68f, 0.5f), xy(0.04f, 0.07f), stone);
    add_pair(clay, xyz(0, 3.52f, 0.46f), xyz(0.1f, 3.54f, 0.43f), xy(0.04f, 0.025f), ochre);
    clay_add_pair(clay, (clay_lump){xyz(0.1f, 3.81f, 0.5f), xyz(0.28f, 3.83f, 0.41f), xy(0.035f, 0.03f), 0.03f,
                                    grey(0.2f), .kind = LUMP_CARVES});
}

model_prefab buddha_model(demo_stage *stage, surface_look rock)
{
    clay_model clay = {0};
    clay_enter(&clay, grey(0), grey(0), 1);
    sculpt_throne(&clay);
    sculpt_body(&clay);
    sculpt_head(&clay);

    model_sketch sketch = {.stage = stage};
    sketch_use(&sketch, rock, grey(1));
    clay_draw(&clay, &sketch, 0.045f);

    // Clay lays its texture for fur, so the rock's is laid from the front.
    for (uint32_t i = 0; i < sketch.layer->vertex_count; i++) {
        vec3s at = times(sketch.layer->vertices[i].position, 1 / rock.repeat_m);
        sketch.layer->vertices[i].uv = xy(at.x + 0.5f * at.z, 0.5f * at.z - at.y);
    }
    return sketch_finish(&sketch);
}
