#include "showcase/homestead/supper.h"

#include "showcase/flora/growth.h"
#include "showcase/homestead/seats.h"
#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"

// Porcelain, with a scroll in cobalt between two lines.
static paint_texel paint_porcelain(float u, float v)
{
    vec2s at = xy(fraction(3 * u) - 0.5f, fraction(3 * v) - 0.5f);
    float scroll = sinf(34 * glms_vec2_norm(at) + atan2f(at.y, at.x)) + noise_at(u, v, (noise_layers){20, 20, 2, 445});
    float cobalt = fabsf(at.y) > 0.4f ? ramp(0.44f, 0.46f, fabsf(at.y)) : ramp(0.6f, 0.9f, scroll);
    return (paint_texel){blend(xyz(0.72f, 0.76f, 0.76f), xyz(0.03f, 0.08f, 0.36f), cobalt), .roughness = 0.15f};
}

static void draw_leaf(model_sketch *sketch, vec3s root, vec3s along, float width_m)
{
    const int rows = 6;
    vec3s aside = unit(glms_vec3_cross(along, xyz(0, 0.5f, 1)));
    for (int row = 0; row < rows; row++) {
        float out = share_of(row, rows - 1);
        vec3s rib = plus(plus(root, times(along, out)), xyz(0, -0.3f * glms_vec3_norm(along) * out * out, 0));
        float half_m = width_m / 2 * sinf(PI * powf(out, 0.7f)) + 0.001f;
        for (int side = -1; side <= 1; side++)
            sketch_point(sketch,
                         plus(rib, plus(times(aside, (float)side * half_m), xyz(0, 0, side ? 0.4f * half_m : 0))), 0, 0,
                         grey(side ? 1 : 0.6f));
    }
    sketch_stitch(sketch, 3, rows);
}

static void draw_bamboo(model_sketch *sketch, surface_look waxy, vec3s from, vec3s to)
{
    const int joints = 6;
    uint32_t random = 3;
    for (int joint = 0; joint < joints; joint++) {
        vec3s low = blend(from, to, share_of(joint, joints));
        vec3s high = blend(from, to, share_of(joint + 1, joints));
        float radius_m = 0.014f - 0.0015f * (float)joint;
        const solid_ring rings[] = {{low, 1.3f * radius_m},
                                    {blend(low, high, 0.07f), radius_m},
                                    {blend(low, high, 0.93f), 0.9f * radius_m},
                                    {high, 1.2f * radius_m}};
        sketch_use(sketch, waxy, xyz(0.2f, 0.3f, 0.05f));
        solid_tube(sketch, rings, LENGTH_OF(rings), 8);
        for (int leaf = 0; leaf < 3 * joint - 8; leaf++) {
            sketch_use(sketch, waxy, times(xyz(0.09f, 0.24f, 0.04f), random_between(&random, 0.7f, 1.4f)));
            draw_leaf(sketch, high, times(unit(plus(any_direction(&random), unit(minus(to, from)))), 0.17f), 0.028f);
        }
    }
}

static void draw_persimmon(model_sketch *sketch, surface_look waxy, vec3s foot, float ripeness)
{
    static const vec2s fruit[] = {{{0, 0}},         {{0.022f, 0.003f}}, {{0.035f, 0.016f}}, {{0.038f, 0.032f}},
                                  {{0.03f, 0.05f}}, {{0.014f, 0.056f}}, {{0, 0.052f}}};
    sketch_use(sketch, waxy, blend(xyz(0.8f, 0.28f, 0.02f), xyz(0.7f, 0.12f, 0.01f), ripeness));
    solid_turned(sketch, foot, fruit, LENGTH_OF(fruit), 12);
    sketch_use(sketch, waxy, xyz(0.08f, 0.1f, 0.025f));
    for (int sepal = 0; sepal < 4; sepal++)
        draw_leaf(sketch, plus(foot, xyz(0, 0.06f, 0)), times(compass(9 * ripeness + PI / 2 * (float)sepal), 0.026f),
                  0.02f);
}

// It is coiled from a single rope of straw.
static void draw_basket(model_sketch *sketch, const town_palette *palette, surface_look waxy, vec3s foot)
{
    solid_ring coil[130];
    for (int i = 0; i < LENGTH_OF(coil); i++) {
        float up = share_of(i, LENGTH_OF(coil));
        vec3s out = times(compass(6.5f * TAU * up), 0.07f + 0.06f * sqrtf(up));
        coil[i] = (solid_ring){plus(plus(foot, out), xyz(0, 0.085f * up, 0)), i % 2 ? 0.0095f : 0.0075f};
    }
    sketch_use(sketch, palette->timber, xyz(0.9f, 0.62f, 0.26f));
    solid_tube(sketch, coil, LENGTH_OF(coil), 5);

    for (int i = 0; i < 9; i++) {
        vec3s heaped =
            plus(times(compass(2.4f * (float)i), 0.03f * sqrtf((float)i)), xyz(0, 0.11f - 0.008f * (float)i, 0));
        draw_persimmon(sketch, waxy, plus(foot, heaped), noise_hash(i, 0, 446));
    }
    draw_persimmon(sketch, waxy, plus(foot, xyz(0.15f, 0, 0.09f)), 0.2f);
}

static void draw_tea(model_sketch *sketch, vec3s foot)
{
    static const vec2s pot[] = {{{0.035f, 0}},      {{0.056f, 0.018f}}, {{0.066f, 0.05f}},
                                {{0.058f, 0.082f}}, {{0.032f, 0.1f}},   {{0.035f, 0.105f}},
                                {{0.008f, 0.116f}}, {{0.012f, 0.128f}}, {{0, 0.134f}}};
    static const vec2s cup[] = {{{0.014f, 0}}, {{0.027f, 0.016f}}, {{0.033f, 0.04f}}, {{0.03f, 0.04f}}, {{0, 0.012f}}};
    const vec3s spout[] = {xyz(0.055f, 0.04f, 0), xyz(0.11f, 0.04f, 0), xyz(0.08f, 0.09f, 0), xyz(0.12f, 0.105f, 0)};
    const vec3s handle[] = {xyz(-0.055f, 0.08f, 0), xyz(-0.13f, 0.12f, 0), xyz(-0.12f, 0.03f, 0),
                            xyz(-0.055f, 0.03f, 0)};
    sketch_use(
        sketch,
        paint_surface(sketch->stage, &(paint_desc){paint_porcelain, 256, 256, .reach_m = 0.2f}, (ql_material_desc){0}),
        grey(1));
    solid_turned(sketch, foot, pot, LENGTH_OF(pot), 20);
    solid_turned(sketch, plus(foot, xyz(0.13f, 0, 0.08f)), cup, LENGTH_OF(cup), 14);
    for (int limb = 0; limb < 2; limb++) {
        solid_ring rings[9];
        for (int i = 0; i < LENGTH_OF(rings); i++) {
            float along = share_of(i, LENGTH_OF(rings) - 1);
            rings[i] = (solid_ring){plus(foot, curve_at(limb ? handle : spout, along)),
                                    limb ? 0.006f : 0.014f - 0.008f * along};
        }
        solid_tube(sketch, rings, LENGTH_OF(rings), 6);
    }
}

void supper_draw(model_sketch *sketch, const town_palette *palette)
{
    surface_look waxy = {stage_material(sketch->stage, &(ql_material_desc){.roughness = 0.4f, .double_sided = true}),
                         1};
    draw_bamboo(sketch, waxy, placement_point(PANDA_SEAT, xyz(0, 0.635f, 0.2f)),
                placement_point(PANDA_SEAT, xyz(0.24f, 0.17f, 0.38f)));
    draw_basket(sketch, palette, waxy, xyz(0.4f, BENCH_TOP_M, 0.52f));
    draw_tea(sketch, xyz(-0.12f, BENCH_TOP_M, 0.62f));
}
