// The town's plan: where each thing stands.
#include "showcase/town/town.h"

#include "showcase/kit/noise.h"
#include "showcase/town/banner.h"
#include "showcase/town/bridge.h"
#include "showcase/town/canal.h"
#include "showcase/town/great_hall.h"
#include "showcase/town/ground.h"
#include "showcase/town/props.h"

enum {
    LEFT = -1,
    RIGHT = 1,
};

// A house that fronts the canal.
typedef struct waterfront_plot {
    house_kind kind;
    int bank;
    float distance_m; // Down the canal, to its middle.
    float quay_m;     // From the water to its front.
} waterfront_plot;

static const waterfront_plot waterfront[] = {
    {BALCONIED, LEFT, 5, 3.6f},      {LOW_SHOP, LEFT, 13.5f, 3.4f},  {TALL_STEPPED, LEFT, 21.6f, 4.2f},
    {BALCONIED, LEFT, 34, 3.2f},     {WIDE_STEPPED, LEFT, 43, 2.2f}, {LOW_SHOP, LEFT, 52, 2},
    {TALL_STEPPED, LEFT, 60, 2.2f},  {TEAHOUSE, LEFT, 73, 2.5f},     {WIDE_STEPPED, LEFT, 82, 2},
    {BALCONIED, LEFT, 89, 2},        {TALL_STEPPED, LEFT, 95.5f, 2}, {WIDE_STEPPED, LEFT, 102, 2},
    {WIDE_STEPPED, RIGHT, 6, 4.5f},  {LOW_SHOP, RIGHT, 20.5f, 5.6f}, {GRAND_TEAHOUSE, RIGHT, 35, 3.4f},
    {TALL_STEPPED, RIGHT, 49.5f, 2}, {BALCONIED, RIGHT, 57.5f, 2},   {WIDE_STEPPED, RIGHT, 73, 2},
};

static placement turned(placement where, float yaw, float scale)
{
    return placement_within(where, (placement){.yaw = yaw, .scale = scale});
}

static void build_waterfront(const town_kit *kit)
{
    for (const waterfront_plot *plot = waterfront; plot < waterfront + LENGTH_OF(waterfront); plot++) {
        float out_m = CANAL_HALF_WIDTH_M + plot->quay_m + house_plans[plot->kind].depth_m / 2;
        placement where = canal_place(plot->distance_m, (float)plot->bank * out_m, 0);
        place_with_lanterns(&kit->lanterns, &kit->houses[plot->kind], turned(where, (float)-plot->bank * PI / 2, 1));
    }
}

// A house, or a tree, in each cell of a loose grid behind the waterfront. The hilltop is wooded.
static void build_back_plot(const town_kit *kit, float x, float z, uint32_t *random)
{
    placement where = {.position.x = x + random_between(random, -1.5f, 1.5f)};
    where.position.z = z + random_between(random, -1.5f, 1.5f);
    where.position.y = ground_height_m(where.position.x, where.position.z);

    float from_pagoda_m = hypotf(x - HILLTOP_X_M, z - HILLTOP_Z_M);
    if (canal_clearance_m(where.position) < 18.5f || from_pagoda_m < 10)
        return;

    float chance = random_between(random, 0, 1);
    where.scale = random_between(random, 0.9f, 1.15f);
    bool has_room = canal_clearance_m(where.position) > 25;
    if ((chance < 0.2f && has_room) || from_pagoda_m < 22 || z < HILLTOP_Z_M) {
        where.yaw = random_between(random, 0, TAU);
        where.scale *= chance < 0.06f ? 1.3f : 0.8f;
        prefab_place(kit->palette.stage, chance < 0.06f ? &kit->trees->blossom : &kit->trees->camphors[0], where);
        return;
    }

    house_kind kind = chance > 0.94f ? DISTANT_HALL : DISTANT_STEPPED + (int)random_between(random, 0, 2.6f);
    where.yaw = random_between(random, -0.2f, 0.2f) + (chance < 0.35f ? copysignf(PI / 2, -x) : 0);
    place_with_lanterns(&kit->lanterns, &kit->houses[kind], where);
}

static void build_back_streets(const town_kit *kit)
{
    const float plot_m = 9.6f;
    uint32_t random = 7;
    for (int row = 2; row <= 16; row++)
        for (int column = -3 - row / 4; column <= 2 + row / 4; column++)
            build_back_plot(kit, plot_m * (float)column, -plot_m * (float)row, &random);

    // Low trees close the gaps on the knoll.
    for (int i = 0; i < 26; i++) {
        vec3s at = plus(xyz(HILLTOP_X_M, 0, HILLTOP_Z_M), times(compass(2.4f * (float)i), 11 + 0.6f * (float)i));
        at.y = ground_height_m(at.x, at.z) - 3;
        prefab_place(kit->palette.stage, &kit->trees->camphors[0], (placement){at, (float)i, 0.9f});
    }

    place_with_lanterns(&kit->lanterns, &kit->pagoda,
                        (placement){xyz(HILLTOP_X_M, ground_height_m(HILLTOP_X_M, HILLTOP_Z_M), HILLTOP_Z_M), 0.2f, 1});
}

static void build_crossings(const town_kit *kit)
{
    place_with_lanterns(&kit->lanterns, &kit->bridge, canal_place(27.3f, 0, 0));
    place_with_lanterns(&kit->lanterns, &kit->bridge, canal_place(66, 0, 0));

    // How far down the canal each rope leaves the left bank, and reaches the right.
    static const vec2s ropes[] = {{{36, 32}}, {{41, 39}}, {{46, 50}}, {{60, 58}}, {{72, 73}}};
    for (int i = 0; i < LENGTH_OF(ropes); i++)
        lanterns_string(&kit->lanterns, canal_place(ropes[i].x, -7.6f, 7.4f).position,
                        canal_place(ropes[i].y, 7.6f, 7.4f).position, 16, true);
}

static void plant_quays(const town_kit *kit)
{
    demo_stage *stage = kit->palette.stage;
    prefab_place(stage, &kit->trees->willow, turned(canal_place(30.5f, -7.9f, 0), 0.3f, 0.95f));
    prefab_place(stage, &kit->trees->willow, turned(canal_place(54, 6.2f, 0), PI, 1));
    prefab_place(stage, &kit->trees->blossom, turned(canal_place(14.5f, 9.6f, 0), PI, 1.05f));
    prefab_place(stage, &kit->trees->blossom, turned(canal_place(42, 6.6f, 0), 2.5f, 1.15f));
}

static void dress_quays(const town_kit *kit)
{
    banner_kit banners = banners_make(&kit->palette);
    banner_place(&banners, &kit->lanterns, canal_place(14, -6.3f, 0), 0);
    banner_place(&banners, &kit->lanterns, canal_place(23.5f, 6.6f, 0), 1);
    banner_place(&banners, &kit->lanterns, canal_place(46, -5.8f, 0), 0);

    // Ropes over the quays: through the blossom, and before the white gable.
    lanterns_string(&kit->lanterns, canal_place(13.6f, 9.4f, 3.4f).position, canal_place(22.4f, 7.9f, 4.2f).position, 6,
                    true);
    lanterns_string(&kit->lanterns, canal_place(18.15f, -14.5f, 6.2f).position,
                    canal_place(18.15f, -8.9f, 6.2f).position, 5, false);

    for (int i = 0; i < 12; i++)
        place_with_lanterns(&kit->lanterns, &kit->post, canal_place(33 + 4 * (float)i, i % 2 ? -5.7f : 5.7f, 0));

    model_prefab table = tea_table_model(&kit->palette);
    place_with_lanterns(&kit->lanterns, &table, turned(canal_place(12.4f, 7, 0), -1.6f, 1));
    place_with_lanterns(&kit->lanterns, &table, turned(canal_place(18, 7.3f, 0), -1.2f, 1));

    model_prefab jars = jars_model(&kit->palette);
    prefab_place(kit->palette.stage, &jars, canal_place(12.2f, -7.7f, 0));
    prefab_place(kit->palette.stage, &jars, turned(canal_place(19, -8.3f, 0), 0.5f, 1));
}

static void dress_water(const town_kit *kit)
{
    place_with_lanterns(&kit->lanterns, &kit->boat, turned(canal_place(16.5f, 1.9f, WATER_LEVEL_M), -0.55f, 1));
    place_with_lanterns(&kit->lanterns, &kit->boat, turned(canal_place(21.5f, -4, WATER_LEVEL_M), 0.04f, 1));
    place_with_lanterns(&kit->lanterns, &kit->boat, turned(canal_place(38, -0.5f, WATER_LEVEL_M), 2.8f, 1));

    uint32_t random = 21;
    for (int i = 0; i < 60; i++) {
        float distance_m = random_between(&random, 11, 44);
        float drift_m = 1.6f * sinf(0.3f * distance_m) + random_between(&random, -2.4f, 1.4f);
        lantern_float(&kit->lanterns, turned(canal_place(distance_m, drift_m, WATER_LEVEL_M), (float)i, 1));
    }
}

static void bring_out_townsfolk(const town_kit *kit)
{
    const struct {
        villager_kind kind;
        float distance_m, right_m, yaw;
    } folk[] = {{LADY_IN_JADE, 26.5f, -0.9f, 0.3f}, {SCHOLAR, 26.6f, 0.1f, -0.6f}, {PORTER, 27, 5.2f, -PI / 2},
                {LADY_IN_RED, 26.7f, -5.4f, 1.2f},  {PORTER, 16.8f, -7.2f, 0.25f}, {SCHOLAR, 15.2f, 6.5f, -2.4f},
                {LADY_IN_JADE, 16, 5.9f, 0.5f},     {LADY_IN_RED, 65.4f, 1, 0},    {SAILOR, 21, -7.4f, 1}};
    for (int i = 0; i < LENGTH_OF(folk); i++) {
        float height_m = folk[i].distance_m > 25 ? bridge_deck_y(folk[i].right_m) : 0;
        prefab_place(kit->palette.stage, &kit->villagers[folk[i].kind],
                     turned(canal_place(folk[i].distance_m, folk[i].right_m, height_m), folk[i].yaw, 1));
    }
}

// They rise from behind the bridge, and the wind takes them to the right.
static void release_sky_lanterns(const town_kit *kit)
{
    uint32_t random = 4;
    for (int i = 0; i < 70; i++) {
        float age = random_between(&random, 0, 1);
        float aside_m = (8 + 26 * age) * random_between(&random, -1, 1);
        float distance_m = random_between(&random, 70, 150);
        vec3s at = xyz(2 + 14 * age * age + aside_m, 3 + distance_m * (0.11f + 0.36f * age), -distance_m);
        lantern_fly(&kit->lanterns, (placement){at, (float)i, 1.5f});
    }
}

void town_build(const town_kit *kit)
{
    ground_build(kit->palette.stage);
    canal_build(&kit->palette);
    build_waterfront(kit);
    great_hall_build(kit);
    build_back_streets(kit);
    build_crossings(kit);
    plant_quays(kit);
    dress_quays(kit);
    dress_water(kit);
    bring_out_townsfolk(kit);
    release_sky_lanterns(kit);
}
