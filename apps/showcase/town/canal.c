#include "showcase/town/canal.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/solids.h"
#include "showcase/town/balustrade.h"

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

// It reaches under the quays.
static void fill(demo_stage *stage)
{
    enum {
        BANK_CORNERS = 14
    };
    ql_vec2 outline[2 * BANK_CORNERS];
    for (int i = 0; i < 2 * BANK_CORNERS; i++) {
        bool is_left = i < BANK_CORNERS;
        float distance_m = LENGTH_M * share_of(is_left ? i : 2 * BANK_CORNERS - 1 - i, BANK_CORNERS - 1) - BEHIND_M;
        vec3s corner = canal_place(distance_m, (is_left ? -1.0f : 1.0f) * (CANAL_HALF_WIDTH_M + 1), 0).position;
        outline[i] = (ql_vec2){corner.x, corner.z};
    }
    stage_water(stage, &(ql_water_desc){{0, WATER_LEVEL_M, 0},
                                        .outline = outline,
                                        .outline_count = 2 * BANK_CORNERS,
                                        .color = {0.02f, 0.045f, 0.04f},
                                        .clarity_m = 0.6f,
                                        .foam = QL_NONE,
                                        .wind_mps = 1.2f,
                                        .fetch_m = 100});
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
    const float rail_m = 0.54f;
    float right_m = (float)bank * (CANAL_HALF_WIDTH_M + 0.18f);
    for (int stone = 0; stone < (int)(LENGTH_M / stone_m); stone++) {
        float from_m = stone_m * (float)stone - BEHIND_M;
        float chance = noise_hash(stone, bank, 42);
        sketch_use(sketch, palette->stone, grey(0.6f + 0.4f * chance));
        solid_beam(sketch, canal_place(from_m + 0.015f, right_m, 0.03f * chance - 0.08f).position,
                   canal_place(from_m + stone_m - 0.015f, right_m, -0.06f).position, 0.55f, 0.26f);

        // The balustrade has a gap where boats tie up.
        if (stone % 7 == 3)
            continue;
        vec3s foot = canal_place(from_m, right_m, 0).position;
        balustrade_post(sketch, palette, foot, rail_m);
        if (stone % 7 != 2)
            balustrade_panel(sketch, palette, foot, canal_place(from_m + stone_m, right_m, 0).position, rail_m);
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
        {CANAL_HALF_WIDTH_M - 0.06f, WATER_LEVEL_M - 0.9f, xyz(0.08f, 0.11f, 0.06f)},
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

    fill(palette->stage);
    model_sketch sketch = {.stage = palette->stage};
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
