#include "showcase/town/props.h"

#include "showcase/kit/solids.h"
#include "showcase/town/roof.h"

model_prefab jars_model(const town_palette *palette)
{
    static const vec2s body[] = {
        {{0.16f, 0}}, {{0.25f, 0.2f}}, {{0.3f, 0.42f}}, {{0.27f, 0.56f}}, {{0.13f, 0.66f}}, {{0.12f, 0.72f}},
    };
    static const vec2s cloth[] = {{{0.2f, 0.63f}}, {{0.13f, 0.69f}}, {{0.15f, 0.76f}}, {{0, 0.79f}}};
    static const placement jars[] = {
        {{{0, 0, 0}}, 0, 1.25f},
        {{{0.2f, 0, 0.66f}}, 1, 0.95f},
        {{{-0.1f, 0, -0.68f}}, 2, 1},
        {{{0.55f, 0, -0.25f}}, 3, 0.7f},
    };

    model_sketch sketch = {.stage = palette->stage};
    for (int i = 0; i < LENGTH_OF(jars); i++) {
        sketch.frame = jars[i];
        sketch_use(&sketch, palette->tile, i % 2 ? xyz(0.4f, 0.75f, 0.65f) : xyz(0.6f, 0.42f, 0.26f));
        solid_turned(&sketch, grey(0), body, LENGTH_OF(body), 14);
        sketch_use(&sketch, palette->plaster, xyz(0.32f, 0.035f, 0.03f));
        solid_turned(&sketch, grey(0), cloth, LENGTH_OF(cloth), 9);
    }
    return sketch_finish(&sketch);
}

// Its top is a square of boards, and its legs splay.
static void draw_table(model_sketch *sketch, vec3s foot, float half_m, float height_m)
{
    for (int leg = 0; leg < 4; leg++) {
        vec3s corner = times(compass(TAU * ((float)leg + 0.5f) / 4), 1.15f * half_m);
        solid_beam(sketch, plus(foot, times(corner, 1.1f)), plus(plus(foot, corner), xyz(0, height_m, 0)), 0.05f,
                   0.05f);

        float z = half_m * ((float)leg - 1.5f) / 2;
        solid_beam(sketch, plus(foot, xyz(-half_m, height_m, z)), plus(foot, xyz(half_m, height_m, z)), half_m / 2,
                   0.05f);
    }
}

static void draw_parasol(model_sketch *sketch, const town_palette *palette)
{
    const int ribs = 16;
    const vec3s crown = xyz(0, 2.55f, 0);
    const vec2s paper[] = {{{0, 2.5f}}, {{1.15f, 2.13f}}, {{1.15f, 2.15f}}, {{0.6f, 2.38f}}, {{0, crown.y}}};
    sketch_use(sketch, palette->plaster, xyz(0.75f, 0.3f, 0.1f));
    solid_turned(sketch, grey(0), paper, LENGTH_OF(paper), ribs);

    sketch_use(sketch, palette->timber, DARK_WOOD);
    solid_rod(sketch, grey(0), plus(crown, xyz(0, 0.12f, 0)), 0.025f, 6);
    for (int rib = 0; rib < ribs; rib++) {
        vec3s out = compass(TAU * share_of(rib, ribs));
        const solid_ring path[] = {
            {crown, 0.012f},
            {plus(times(out, 0.6f), xyz(0, 2.38f, 0)), 0.012f},
            {plus(times(out, 1.2f), xyz(0, 2.13f, 0)), 0.012f},
        };
        solid_tube(sketch, path, LENGTH_OF(path), 3);
    }
    sketch_hook(sketch, xyz(0.6f, 2.2f, 0.5f), 0.7f);
}

model_prefab tea_table_model(const town_palette *palette)
{
    static const vec2s teapot[] = {{{0.05f, 0}}, {{0.09f, 0.06f}}, {{0.05f, 0.13f}}, {{0, 0.16f}}};
    static const vec2s bowl[] = {{{0.025f, 0}}, {{0.06f, 0.05f}}, {{0, 0.02f}}};
    static const vec2s steamer[] = {{{0.12f, 0}}, {{0.135f, 0.015f}}, {{0.135f, 0.055f}}, {{0, 0.075f}}};

    model_sketch sketch = {.stage = palette->stage};
    draw_parasol(&sketch, palette);

    sketch_use(&sketch, palette->timber, WARM_WOOD);
    draw_table(&sketch, grey(0), 0.45f, 0.76f);
    for (int stool = 0; stool < 3; stool++)
        draw_table(&sketch, times(compass(PI / 2 * (float)(stool - 1) + 0.15f), 0.8f), 0.17f, 0.44f);

    sketch_use(&sketch, palette->plaster, xyz(0.7f, 0.9f, 0.85f));
    solid_turned(&sketch, xyz(0.15f, 0.785f, 0.2f), teapot, LENGTH_OF(teapot), 8);
    for (int stool = 0; stool < 3; stool++)
        solid_turned(&sketch, plus(times(compass(PI / 2 * (float)(stool - 1)), 0.34f), xyz(0, 0.785f, 0)), bowl,
                     LENGTH_OF(bowl), 8);

    // A stack of steamers.
    sketch_use(&sketch, palette->timber, xyz(1, 0.8f, 0.4f));
    for (int tier = 0; tier < 3; tier++)
        solid_turned(&sketch, xyz(-0.18f, 0.785f + 0.06f * (float)tier, -0.1f), steamer, LENGTH_OF(steamer), 12);
    return sketch_finish(&sketch);
}

// It rises from the post, and curls under the crossbar.
static void draw_scroll(model_sketch *sketch, vec3s corner, float way)
{
    solid_ring rings[12];
    for (int i = 0; i < LENGTH_OF(rings); i++) {
        float along = share_of(i, LENGTH_OF(rings) - 1);
        vec3s out = times(compass(-1.9f + 8 * along), 0.15f * (1 - 0.8f * along));
        rings[i] = (solid_ring){plus(corner, xyz(way * (0.1f + out.x), out.z - 0.13f, 0)), 0.018f - 0.006f * along};
    }
    solid_tube(sketch, rings, LENGTH_OF(rings), 4);
}

model_prefab lantern_post_model(const town_palette *palette)
{
    static const vec2s drum[] = {{{0.24f, 0}},     {{0.24f, 0.07f}}, {{0.15f, 0.11f}}, {{0.2f, 0.2f}},
                                 {{0.195f, 0.3f}}, {{0.13f, 0.39f}}, {{0.14f, 0.44f}}, {{0, 0.45f}}};
    const float bar_y = 3.5f;
    model_sketch sketch = {.stage = palette->stage};
    sketch_use(&sketch, palette->stone, grey(0.9f));
    solid_turned(&sketch, grey(0), drum, LENGTH_OF(drum), 12);

    sketch_use(&sketch, palette->timber, times(RED_LACQUER, 0.6f));
    solid_rod(&sketch, grey(0), xyz(0, bar_y + 0.3f, 0), 0.055f, 10);
    solid_beam(&sketch, xyz(-0.55f, bar_y, 0), xyz(0.55f, bar_y, 0), 0.07f, 0.08f);
    sketch_use(&sketch, palette->timber, xyz(0.9f, 0.6f, 0.2f));
    for (int end = -1; end <= 1; end += 2) {
        draw_scroll(&sketch, xyz(0, bar_y, 0), (float)end);
        for (int link = 0; link < 3; link++)
            sketch_hook(&sketch, xyz(0.42f * (float)end, bar_y - 0.48f * (float)link, 0), 0.75f);
    }
    roof_gabled(&sketch, palette, &(roof_slope){0.66f, 0.56f, 0.3f, 0, bar_y + 0.14f, 0.2f, 0.1f, 0.6f});
    return sketch_finish(&sketch);
}
