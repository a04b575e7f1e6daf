#include "showcase/homestead/seats.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"
#include "showcase/kit/solids.h"

static const vec3s weathered = {{0.3f, 0.22f, 0.17f}};

// Stoneware under a crackled green glaze, which has run down from a band of waves on its shoulder.
static paint_texel paint_glaze(float u, float v)
{
    float runs = noise_at(u, v, (noise_layers){26, 2, 3, 441});
    float specks = noise_at(u, v, (noise_layers){70, 70, 2, 442});
    noise_cell craze = noise_cell_at(u, v, (noise_layers){34, 40, 1, 447});
    float glazed = ramp(0.03f, -0.03f, v - 0.25f - 0.5f * runs);
    float wave = hypotf(fraction(10 * u) - 0.5f, (v - 0.27f) * 11);
    float cut = v > 0.17f && v < 0.27f ? ramp(0, 0.8f, sinf(34 * wave))
                                       : ramp(0.006f, 0.002f, fabsf(fabsf(v - 0.22f) - 0.062f));
    vec3s clay = blend(xyz(0.035f, 0.018f, 0.012f), xyz(0.13f, 0.06f, 0.025f), runs * specks + 0.2f);
    vec3s glaze = blend(xyz(0.04f, 0.11f, 0.09f), xyz(0.17f, 0.31f, 0.25f), 1.4f * v + 0.7f * runs - 0.3f);
    glaze = times(glaze, (1 - 0.65f * cut) * (0.6f + 0.4f * ramp(0, 0.09f, craze.second - craze.nearest)));
    return (paint_texel){.color = blend(clay, glaze, glazed),
                         .height_m = 0.0012f * (glazed - cut) + 0.0004f * specks,
                         .roughness = 0.5f - 0.28f * glazed};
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
               paint_surface(sketch->stage, &(paint_desc){paint_glaze, 512, 512, .reach_m = 1}, (ql_material_desc){0}),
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

    // A rope of straw holds down the rim of its lid.
    const vec2s lid[] = {{{0.2f, -lid_m}}, {{0.255f, -lid_m}}, {{0.262f, -0.012f}}, {{0.25f, 0}}, {{0, 0}}};
    sketch_use(sketch, close_grained(palette), weathered);
    solid_turned(sketch, JAR_TOP, lid, LENGTH_OF(lid), sides);
    sketch_use(sketch, close_grained(palette), xyz(0.8f, 0.58f, 0.28f));
    for (int strand = 0; strand < 2; strand++) {
        solid_ring rope[121];
        for (int i = 0; i < LENGTH_OF(rope); i++) {
            float angle = TAU * share_of(i, LENGTH_OF(rope) - 1);
            vec3s twist = times(compass(20 * angle + PI * (float)strand), 0.007f);
            rope[i] = (solid_ring){
                plus(plus(JAR_TOP, xyz(0, twist.z - 0.115f, 0)), times(compass(angle), 0.205f + twist.x)), 0.008f};
        }
        solid_tube(sketch, rope, LENGTH_OF(rope), 5);
    }
}

static void draw_millstones(model_sketch *sketch, const town_palette *palette)
{
    const int stones = 3;
    const float height_m = MILLSTONE_TOP.y / (float)stones;
    const surface_look granite = {palette->stone.material, 0.9f};
    for (int stone = 0; stone < stones; stone++) {
        float radius_m = 0.43f + 0.035f * (float)(stone % 2);
        const vec2s wheel[] = {{{0.2f, -height_m}},  {{radius_m - 0.03f, -height_m}}, {{radius_m, 0.03f - height_m}},
                               {{radius_m, -0.03f}}, {{radius_m - 0.03f, 0}},         {{0, 0}}};
        sketch_use(sketch, granite, grey(0.7f - 0.12f * (float)stone));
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
    draw_millstones(sketch, palette);
}
