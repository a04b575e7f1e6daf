#include "showcase/homestead/seats.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"
#include "showcase/kit/solids.h"

static const vec3s weathered = {{0.3f, 0.22f, 0.17f}};

// Stoneware with the potter's rings, under a green glaze that has run down from its shoulder.
static paint_texel paint_glaze(float u, float v)
{
    float runs = noise_at(u, v, (noise_layers){26, 2, 3, 441});
    float specks = noise_at(u, v, (noise_layers){70, 70, 2, 442});
    float glazed = ramp(0.03f, -0.03f, v - 0.05f - 0.55f * runs);
    vec3s clay = blend(xyz(0.035f, 0.018f, 0.012f), xyz(0.13f, 0.06f, 0.025f), runs * specks + 0.2f);
    vec3s glaze = blend(xyz(0.02f, 0.08f, 0.07f), xyz(0.13f, 0.3f, 0.25f), 2.2f * v + 0.5f * specks - 0.3f);
    return (paint_texel){.color = blend(clay, glaze, glazed),
                         .height_m = 0.0005f * sinf(44 * TAU * v) + 0.0012f * glazed + 0.0006f * specks,
                         .roughness = 0.42f - 0.22f * glazed};
}

// Granite that the chisel has furrowed, with lichen.
static paint_texel paint_granite(float u, float v)
{
    float grains = noise_at(u, v, (noise_layers){64, 64, 2, 443});
    float stains = noise_at(u, v, (noise_layers){4, 4, 5, 444});
    float furrow = fabsf(sinf(PI * (14 * u + 4 * v + 0.8f * stains)));
    vec3s color = blend(xyz(0.27f, 0.25f, 0.23f), xyz(0.13f, 0.16f, 0.07f), ramp(0.52f, 0.66f, stains));
    return (paint_texel){.color = times(color, (0.3f + grains) * (0.7f + 0.3f * furrow)),
                         .height_m = 0.005f * furrow + 0.003f * grains,
                         .roughness = 0.9f};
}

static surface_look close_grained(const town_palette *palette)
{
    return (surface_look){palette->timber.material, 0.6f};
}

// Planks on stone piers. It is deeper at its right end.
static void draw_bench(model_sketch *sketch, const town_palette *palette)
{
    const float plank_m = 0.19f;
    const float thickness_m = 0.07f;
    for (int plank = 0; plank < 6; plank++) {
        float chance = noise_hash(plank, 0, 440);
        vec3s end = xyz(1.75f + 0.06f * chance, BENCH_TOP_M - thickness_m / 2, 0.68f - plank_m * (float)plank);
        sketch_use(sketch, close_grained(palette), times(weathered, 0.6f + 0.5f * chance));
        solid_beam(sketch, xyz(plank < 4 ? -1.6f - 0.06f * chance : 0.62f, end.y, end.z), end, plank_m - 0.008f,
                   thickness_m);
    }

    sketch_use(sketch, palette->stone, grey(0.8f));
    for (int pier = 0; pier < 4; pier++) {
        vec3s front = xyz(-1.35f + 0.97f * (float)pier, (BENCH_TOP_M - thickness_m) / 2, 0.7f);
        solid_beam(sketch, front, xyz(front.x, front.y, pier < 3 ? 0.05f : -0.35f), 0.24f, BENCH_TOP_M - thickness_m);
    }
}

static void draw_jar(model_sketch *sketch, const town_palette *palette)
{
    const int rings = 32;
    const int sides = 48;
    const float lid_m = 0.04f;
    sketch_use(sketch,
               paint_surface(sketch->stage, &(paint_desc){paint_glaze, 384, 384, .reach_m = 1}, (ql_material_desc){0}),
               grey(1));
    for (int ring = 0; ring <= rings; ring++) {
        float up = share_of(ring, rings);
        float radius_m = 0.18f + 0.16f * sinf(PI * powf(fminf(1.06f * up, 1), 2)) + 0.04f * ramp(0.93f, 0.98f, up);
        for (int side = 0; side <= sides; side++) {
            vec3s point = plus(xyz(JAR_TOP.x, up * (JAR_TOP.y - lid_m), JAR_TOP.z),
                               times(compass(-TAU * share_of(side, sides)), radius_m));
            sketch_point(sketch, point, 2 * share_of(side, sides), 1 - up, grey(1));
        }
    }
    sketch_stitch(sketch, sides + 1, rings + 1);

    for (int board = -2; board <= 2; board++) {
        vec3s middle = plus(JAR_TOP, xyz(0, -lid_m / 2, 0.105f * (float)board));
        vec3s half = xyz(0.255f - 0.022f * (float)(board * board), 0, 0);
        sketch_use(sketch, close_grained(palette), times(weathered, 0.6f + 0.5f * noise_hash(board, 1, 440)));
        solid_beam(sketch, minus(middle, half), plus(middle, half), 0.1f, lid_m);
    }
}

static void draw_millstones(model_sketch *sketch)
{
    const int stones = 3;
    const float height_m = MILLSTONE_TOP.y / (float)stones;
    surface_look granite =
        paint_surface(sketch->stage, &(paint_desc){paint_granite, 256, 256, .reach_m = 0.45f}, (ql_material_desc){0});
    for (int stone = 0; stone < stones; stone++) {
        float radius_m = 0.43f + 0.035f * (float)(stone % 2);
        const vec2s wheel[] = {{{0.2f, -height_m}},  {{radius_m - 0.03f, -height_m}}, {{radius_m, 0.03f - height_m}},
                               {{radius_m, -0.03f}}, {{radius_m - 0.03f, 0}},         {{0, 0}}};
        sketch_use(sketch, granite, grey(1 - 0.15f * (float)stone));
        placement outer = sketch_enter(
            sketch, (placement){minus(MILLSTONE_TOP, xyz(0, height_m * (float)stone, 0)), .yaw = 1 + (float)stone / 2});
        solid_turned(sketch, grey(0), wheel, LENGTH_OF(wheel), 48);
        sketch->frame = outer;
    }
}

void seats_draw(model_sketch *sketch, const town_palette *palette)
{
    draw_bench(sketch, palette);
    draw_jar(sketch, palette);
    draw_millstones(sketch);
}
