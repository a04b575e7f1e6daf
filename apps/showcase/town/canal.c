#include "showcase/town/canal.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"
#include "showcase/kit/solids.h"

enum {
    LENGTH_M = 130,
    BEHIND_M = 10, // How much of it lies before distance 0.
};

static const float straight_m = 30;
static const float bend_per_m = 0.0042f;
static const float street_m = 14; // From the canal's middle to the paving's far edge.

static float middle_x(float distance_m)
{
    float past_m = fmaxf(distance_m - straight_m, 0);
    return bend_per_m * past_m * past_m;
}

static float heading(float distance_m)
{
    return -atanf(2 * bend_per_m * fmaxf(distance_m - straight_m, 0));
}

placement canal_place(float distance_m, float right_m, float height_m)
{
    placement middle = {xyz(middle_x(distance_m), 0, -distance_m), heading(distance_m), 1};
    return placement_within(middle, (placement){.position = xyz(right_m, height_m, 0)});
}

float canal_clearance_m(vec3s point)
{
    return fabsf(point.x - middle_x(-point.z)) * cosf(heading(-point.z));
}

// u spans the canal.
static paint_texel paint_water(float u, float v)
{
    float swell = noise_at(u, v, (noise_layers){5, 12, 2, 40});
    float ripple = noise_at(u + 0.03f * swell, v + 0.03f * swell, (noise_layers){14, 44, 2, 41});
    return (paint_texel){
        .color = xyz(0.03f, 0.06f, 0.055f),
        .height_m = 0.05f * swell + 0.022f * ripple,
        .roughness = 0.14f,

    };
}

static void draw_water(model_sketch *sketch)
{
    paint_desc ripples = {.paint = paint_water, .width = 512, .height = 512, .reach_m = 2 * CANAL_HALF_WIDTH_M};
    ql_material_desc material = paint_textures(sketch->stage, &ripples, (ql_material_desc){0});
    sketch_use(sketch, (surface_look){stage_material(sketch->stage, &material), ripples.reach_m}, grey(1));

    for (int row = 0; row <= LENGTH_M; row++) {
        float distance_m = (float)(row - BEHIND_M);
        for (int bank = -1; bank <= 1; bank += 2) {
            float right_m = (float)bank * (CANAL_HALF_WIDTH_M + 0.1f);
            sketch_point(sketch, canal_place(distance_m, right_m, WATER_LEVEL_M).position, right_m + CANAL_HALF_WIDTH_M,
                         -distance_m, grey(1));
        }
    }
    sketch_stitch(sketch, 2, LENGTH_M + 1);
}

// A point of a bank's cross-section.
typedef struct section_point {
    float out_m, height_m;
    vec3s shade;
} section_point;

// Sweeps a section, listed from the water outward, along the left (-1) or right (1) bank.
static void sweep_bank(model_sketch *sketch, int bank, const section_point *section, int count)
{
    for (int row = 0; row <= LENGTH_M; row++) {
        float distance_m = (float)(row - BEHIND_M);
        for (int i = 0; i < count; i++) {
            section_point point = section[bank > 0 ? i : count - 1 - i];
            sketch_point(sketch, canal_place(distance_m, (float)bank * point.out_m, point.height_m).position,
                         distance_m, -point.out_m - point.height_m, point.shade);
        }
    }
    sketch_stitch(sketch, count, LENGTH_M + 1);
}

static void draw_kerb(model_sketch *sketch, const town_palette *palette, int bank)
{
    const float stone_m = 1.6f;
    float right_m = (float)bank * (CANAL_HALF_WIDTH_M + 0.18f);
    for (int stone = 0; stone < (int)(LENGTH_M / stone_m); stone++) {
        float from_m = stone_m * (float)stone - BEHIND_M;
        float chance = noise_hash(stone, bank, 42);
        sketch_use(sketch, palette->stone, grey(0.6f + 0.4f * chance));
        solid_beam(sketch, canal_place(from_m + 0.015f, right_m, 0.03f * chance - 0.08f).position,
                   canal_place(from_m + stone_m - 0.015f, right_m, -0.06f).position, 0.55f, 0.26f);

        // A low seat-rail, with a gap where boats tie up.
        if (stone % 7 == 3)
            continue;
        solid_beam(sketch, canal_place(from_m, right_m, 0).position, canal_place(from_m, right_m, 0.68f).position, 0.2f,
                   0.2f);
        if (stone % 7 != 2)
            solid_beam(sketch, canal_place(from_m, right_m, 0.44f).position,
                       canal_place(from_m + stone_m, right_m, 0.44f).position, 0.13f, 0.17f);
    }
}

// Slabs that stand out from the quay, down to the water.
static void draw_landing(model_sketch *sketch, const town_palette *palette, float distance_m, int bank)
{
    const int steps = 7;
    for (int step = 0; step < steps; step++) {
        float down = share_of(step + 1, steps);
        float along_m = distance_m - 2.4f * down;
        float y = WATER_LEVEL_M * down;
        sketch_use(sketch, palette->stone, blend(grey(0.9f), xyz(0.3f, 0.36f, 0.25f), down * down));
        solid_beam(sketch, canal_place(along_m, (float)bank * CANAL_HALF_WIDTH_M, y).position,
                   canal_place(along_m, (float)bank * (CANAL_HALF_WIDTH_M - 1), y).position, 0.44f, 0.2f);
    }
}

void canal_build(const town_palette *palette)
{
    const section_point wall[] = {
        {CANAL_HALF_WIDTH_M - 0.06f, WATER_LEVEL_M - 0.1f, xyz(0.08f, 0.11f, 0.06f)},
        {CANAL_HALF_WIDTH_M - 0.04f, WATER_LEVEL_M + 0.3f, xyz(0.25f, 0.33f, 0.18f)},
        {CANAL_HALF_WIDTH_M - 0.02f, -0.6f, grey(0.8f)},
        {CANAL_HALF_WIDTH_M, -0.1f, grey(0.5f)},
    };
    const section_point street[] = {
        {CANAL_HALF_WIDTH_M + 0.2f, 0, grey(0.8f)},
        {CANAL_HALF_WIDTH_M + 1.2f, 0, grey(1)},
        {CANAL_HALF_WIDTH_M + 3.5f, 0, grey(0.6f)},
        {street_m, 0, grey(0.5f)},
    };

    model_sketch sketch = {.stage = palette->stage};
    draw_water(&sketch);
    for (int bank = -1; bank <= 1; bank += 2) {
        sketch_use(&sketch, palette->masonry, grey(1));
        sweep_bank(&sketch, bank, wall, LENGTH_OF(wall));
        sketch_use(&sketch, palette->paving, grey(1));
        sweep_bank(&sketch, bank, street, LENGTH_OF(street));
        draw_kerb(&sketch, palette, bank);
        draw_landing(&sketch, palette, 17, bank);
    }

    model_prefab canal = sketch_finish(&sketch);
    prefab_place(palette->stage, &canal, (placement){0});
}
