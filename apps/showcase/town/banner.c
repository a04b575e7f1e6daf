#include "showcase/town/banner.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"
#include "showcase/kit/solids.h"

static const float cloth_width_m = 0.8f;
static const float cloth_length_m = 2.4f;
static const float arm_y = 5.2f;

// The brush strokes of the characters for "qianli". Each runs from x, y to z, w, in cloth widths from the top left.
static const vec4s strokes[] = {
    {{0.68f, 0.42f, 0.32f, 0.54f}}, {{0.2f, 0.76f, 0.8f, 0.72f}},   {{0.5f, 0.49f, 0.5f, 1.18f}},
    {{0.29f, 1.45f, 0.33f, 1.81f}}, {{0.29f, 1.46f, 0.71f, 1.43f}}, {{0.71f, 1.43f, 0.67f, 1.8f}},
    {{0.32f, 1.63f, 0.68f, 1.61f}}, {{0.33f, 1.79f, 0.67f, 1.77f}}, {{0.5f, 1.45f, 0.5f, 2.14f}},
    {{0.31f, 1.97f, 0.69f, 1.95f}}, {{0.2f, 2.16f, 0.8f, 2.13f}},
};

static paint_texel paint_cloth(float u, float v, vec3s ground, vec3s ink)
{
    vec2s point = xy(u, v * cloth_length_m / cloth_width_m);
    float nearest = 1;
    for (int i = 0; i < LENGTH_OF(strokes); i++)
        nearest =
            fminf(nearest, distance_to_stroke(point, xy(strokes[i].x, strokes[i].y), xy(strokes[i].z, strokes[i].w)));

    float wear = noise_at(u, v, (noise_layers){4, 10, 4, 60});
    float to_tail = 2.62f + 0.76f * fabsf(u - 0.5f) - point.y; // The foot is cut like a swallow's tail.
    float to_edge = fminf(fminf(point.y, to_tail), 0.5f - fabsf(u - 0.5f));
    bool is_inked = nearest < 0.012f + 0.05f * wear || to_edge < 0.07f;
    return (paint_texel){
        .color = times(is_inked ? ink : ground, 0.7f + 0.5f * wear),
        .roughness = 0.9f,
        .is_hole = to_tail < 0,
    };
}

static paint_texel paint_pale_cloth(float u, float v)
{
    return paint_cloth(u, v, xyz(0.8f, 0.68f, 0.45f), xyz(0.2f, 0.015f, 0.01f));
}

static paint_texel paint_blue_cloth(float u, float v)
{
    return paint_cloth(u, v, xyz(0.04f, 0.1f, 0.3f), xyz(0.85f, 0.8f, 0.65f));
}

// It hangs from its origin, which the wave leaves still.
static model_prefab cloth_model(demo_stage *stage, paint_texel (*paint)(float, float))
{
    const int columns = 6;
    const int rows = 18;
    ql_material_desc material = {
        .alpha_cutoff = 0.5f,
        .double_sided = true,
        .wave = {.amplitude = {0.06f, 0, 0.2f},
                 .waves_per_unit = {0.5f, -0.6f, 0},
                 .frequency_hz = 0.5f,
                 .reach = 2.4f},
    };
    material =
        paint_textures(stage, &(paint_desc){.paint = paint, .width = 96, .height = 288, .clamp = true}, material);

    model_sketch sketch = {.stage = stage};
    sketch_use(&sketch, (surface_look){stage_material(stage, &material), 1}, grey(1));
    for (int row = rows; row >= 0; row--) {
        for (int column = 0; column <= columns; column++) {
            float u = share_of(column, columns);
            float v = share_of(row, rows);
            float fold_m = 0.05f * v * sinf(9 * u + 5 * v);
            sketch_point(&sketch, xyz(cloth_width_m * (u - 0.5f), -cloth_length_m * v, fold_m), u, v, grey(1));
        }
    }
    sketch_stitch(&sketch, columns + 1, rows + 1);
    return sketch_finish(&sketch);
}

banner_kit banners_make(const town_palette *palette)
{
    model_sketch sketch = {.stage = palette->stage};
    sketch_use(&sketch, palette->timber, DARK_WOOD);
    solid_tube(&sketch,
               (solid_ring[]){{grey(0), 0.07f}, {xyz(0, arm_y + 0.4f, 0), 0.045f}, {xyz(0, arm_y + 0.6f, 0), 0}}, 3, 7);
    solid_beam(&sketch, xyz(-0.75f, arm_y, 0), xyz(1.1f, arm_y, 0), 0.05f, 0.06f);
    for (int i = 0; i < 3; i++)
        sketch_hook(&sketch, xyz(-0.55f, arm_y - 0.56f * (float)i, 0.1f), 0.9f);

    banner_kit kit = {.pole = sketch_finish(&sketch)};
    kit.cloths[0] = cloth_model(palette->stage, paint_pale_cloth);
    kit.cloths[1] = cloth_model(palette->stage, paint_blue_cloth);
    return kit;
}

void banner_place(const banner_kit *kit, const lantern_kit *lanterns, placement where, int kind)
{
    place_with_lanterns(lanterns, &kit->pole, where);
    prefab_place(lanterns->palette->stage, &kit->cloths[kind % 2],
                 placement_within(where, (placement){.position = xyz(0.6f, arm_y, 0)}));
}
