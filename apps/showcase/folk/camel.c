#include "showcase/folk/camel.h"

#include "showcase/kit/clay.h"

static const vec3s coat = {{0.36f, 0.23f, 0.12f}};
static const vec3s mane = {{0.16f, 0.09f, 0.045f}};

static void add_part(clay_model *clay, vec3s from, vec3s to, vec2s radii, vec3s color)
{
    clay_add(clay, (clay_lump){from, to, radii, 0.5f * fminf(radii.x, radii.y), .color = color});
}

static void sculpt_body(clay_model *clay)
{
    add_part(clay, xyz(0, 1.45f, -0.6f), xyz(0, 1.38f, 0.45f), xy(0.36f, 0.44f), coat);
    add_part(clay, xyz(0, 1.7f, 0.42f), xyz(0, 2.1f, 0.4f), xy(0.3f, 0.13f), mane);
    add_part(clay, xyz(0, 1.7f, -0.48f), xyz(0, 2.06f, -0.52f), xy(0.3f, 0.13f), mane);
    add_part(clay, xyz(0, 1.55f, -0.95f), xyz(0, 0.98f, -1.08f), xy(0.045f, 0.05f), mane);

    // Wool hangs in locks from its throat.
    for (int lock = 0; lock < 7; lock++) {
        float along = share_of(lock, 6);
        vec3s root = xyz(lock % 2 ? 0.06f : -0.06f, 1.2f + 0.6f * along * along * along, 0.9f + 0.8f * along);
        add_part(clay, root, plus(root, xyz(0, lock % 3 ? -0.24f : -0.33f, -0.03f)), xy(0.11f, 0.035f), mane);
    }

    // The neck dips before it rises.
    add_part(clay, xyz(0, 1.4f, 0.75f), xyz(0, 1.32f, 1.25f), xy(0.26f, 0.2f), coat);
    add_part(clay, xyz(0, 1.32f, 1.25f), xyz(0, 1.6f, 1.52f), xy(0.21f, 0.18f), mane);
    add_part(clay, xyz(0, 1.6f, 1.52f), xyz(0, 2, 1.58f), xy(0.16f, 0.125f), coat);
    add_part(clay, xyz(0, 2.05f, 1.62f), xyz(0, 2, 1.98f), xy(0.15f, 0.095f), coat);
    clay_add_pair(clay,
                  (clay_lump){xyz(0.1f, 2.12f, 1.55f), xyz(0.16f, 2.22f, 1.5f), xy(0.045f, 0.03f), .color = mane});
}

static void sculpt_legs(clay_model *clay, bool kneels)
{
    for (int leg = 0; leg < 4; leg++) {
        bool is_fore = leg < 2;
        float stride = leg % 3 ? 0.14f : -0.12f;
        vec3s top = xyz(leg % 2 ? 0.22f : -0.22f, 1.3f, is_fore ? 0.55f : -0.68f);
        vec3s knee =
            plus(top, kneels ? xyz(0.5f * top.x, -0.26f, 0.55f) : xyz(0, -0.68f, stride - (is_fore ? 0 : 0.16f)));
        vec3s foot = plus(knee, kneels ? xyz(0.4f * top.x, -0.04f, -0.6f) : xyz(0, -0.6f, stride));
        add_part(clay, top, knee, xy(0.23f, 0.085f), is_fore ? mane : coat);
        add_part(clay, knee, foot, xy(0.075f, 0.05f), coat);
        add_part(clay, foot, plus(foot, xyz(0, 0, 0.09f)), xy(0.08f, 0.07f), coat);
    }
}

// Rolls of silk, on a rug between its humps.
static void sculpt_load(clay_model *clay)
{
    const vec3s silks[] = {xyz(0.5f, 0.43f, 0.3f), xyz(0.08f, 0.12f, 0.17f), xyz(0.42f, 0.27f, 0.1f)};
    clay_add_pair(clay, (clay_lump){xyz(0.2f, 1.72f, -0.05f), xyz(0.4f, 1.3f, -0.05f), xy(0.38f, 0.46f), 0.02f,
                                    xyz(0.42f, 0.04f, 0.03f), .kind = LUMP_DYES});
    for (int roll = 0; roll < LENGTH_OF(silks); roll++) {
        vec3s middle = xyz(0.5f - 0.035f * (float)(roll * roll), 1.42f + 0.19f * (float)roll, -0.05f);
        clay_add_pair(clay, (clay_lump){plus(middle, xyz(0, 0, -0.36f)), plus(middle, xyz(0, 0.03f, 0.36f)),
                                        xy(0.105f, 0.105f), 0.01f, .color = silks[roll]});
    }
}

model_prefab camel_model(demo_stage *stage, surface_look hide, bool kneels)
{
    clay_model clay = {.mottle = 0.035f};
    clay_enter(&clay, xyz(0, kneels ? -0.98f : -0.04f, 0), grey(0), 1);
    sculpt_body(&clay);
    sculpt_legs(&clay, kneels);
    sculpt_load(&clay);

    model_sketch sketch = {.stage = stage};
    sketch_use(&sketch, hide, grey(1));
    clay_draw(&clay, &sketch, 0.04f);
    return sketch_finish(&sketch);
}
