// The town's plan: where each thing stands, the light and the camera.
#include "showcase/town/town.h"

#include "showcase/kit/noise.h"
#include "showcase/town/banner.h"
#include "showcase/town/boat.h"
#include "showcase/town/bridge.h"
#include "showcase/town/canal.h"
#include "showcase/town/house.h"
#include "showcase/town/land.h"
#include "showcase/town/pagoda.h"
#include "showcase/town/trees.h"

enum {
    LEFT = -1,
    RIGHT = 1,
};

typedef enum house_kind {
    TALL_STEPPED,
    WIDE_STEPPED,
    BALCONIED,
    LOW_SHOP,
    TEAHOUSE,
    DISTANT_STEPPED,
    DISTANT_GABLED,
    DISTANT_COTTAGE,
    DISTANT_HALL,
    HOUSE_KINDS,
} house_kind;

static const house_plan house_plans[HOUSE_KINDS] = {
    [TALL_STEPPED] = {HOUSE_STEPPED, 6.4f, 7, 2, false}, [WIDE_STEPPED] = {HOUSE_STEPPED, 8.4f, 6.4f, 2, false},
    [BALCONIED] = {HOUSE_GABLED, 6.6f, 6, 2, false},     [LOW_SHOP] = {HOUSE_GABLED, 7, 5.4f, 1, false},
    [TEAHOUSE] = {HOUSE_HALL, 8, 6.6f, 2, false},        [DISTANT_STEPPED] = {HOUSE_STEPPED, 7.5f, 6.5f, 2, true},
    [DISTANT_GABLED] = {HOUSE_GABLED, 8, 6, 2, true},    [DISTANT_COTTAGE] = {HOUSE_GABLED, 7, 5.5f, 1, true},
    [DISTANT_HALL] = {HOUSE_HALL, 10, 7.5f, 2, true},
};

// A house that fronts the canal.
typedef struct waterfront_plot {
    house_kind kind;
    int bank;
    float distance_m; // Down the canal, to its middle.
    float quay_m;     // From the water to its front.
} waterfront_plot;

static const waterfront_plot waterfront[] = {
    {BALCONIED, LEFT, 7, 3.6f},      {LOW_SHOP, LEFT, 15.5f, 3.2f},     {TALL_STEPPED, LEFT, 24, 3.6f},
    {BALCONIED, LEFT, 37, 2.6f},     {WIDE_STEPPED, LEFT, 45.5f, 1.8f}, {LOW_SHOP, LEFT, 54, 2},
    {TALL_STEPPED, LEFT, 61, 2.2f},  {TEAHOUSE, LEFT, 73, 2.5f},        {WIDE_STEPPED, LEFT, 82, 2},
    {BALCONIED, LEFT, 89, 2},        {TALL_STEPPED, LEFT, 95.5f, 2},    {WIDE_STEPPED, LEFT, 102, 2},
    {WIDE_STEPPED, RIGHT, 8, 4.5f},  {LOW_SHOP, RIGHT, 21, 4.2f},       {TEAHOUSE, RIGHT, 38.5f, 3},
    {TALL_STEPPED, RIGHT, 49.5f, 2}, {BALCONIED, RIGHT, 57.5f, 2},      {WIDE_STEPPED, RIGHT, 73, 2},
};

// The pagoda's place, on the hill that closes the view.
static const float pagoda_x = -7;
static const float pagoda_z = -138;

const ql_light_desc town_sun = {.kind = QL_LIGHT_SUN, .direction = {0.85f, -0.09f, -0.2f}, .intensity = 120};

typedef struct town_kit {
    town_palette palette;
    lantern_kit lanterns;
    tree_kit trees;
    model_prefab houses[HOUSE_KINDS];
} town_kit;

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
    where.position.y = land_height_m(where.position.x, where.position.z);

    float from_pagoda_m = hypotf(x - pagoda_x, z - pagoda_z);
    if (canal_clearance_m(where.position) < 20 || from_pagoda_m < 8)
        return;

    float chance = random_between(random, 0, 1);
    where.scale = random_between(random, 0.9f, 1.15f);
    if (chance < 0.2f || from_pagoda_m < 19 || z < pagoda_z) {
        where.yaw = random_between(random, 0, TAU);
        where.scale *= chance < 0.06f ? 1.4f : 1;
        prefab_place(kit->palette.stage, chance < 0.06f ? &kit->trees.blossom : &kit->trees.camphor, where);
        return;
    }

    house_kind kind = chance > 0.94f ? DISTANT_HALL : DISTANT_STEPPED + (int)random_between(random, 0, 2.6f);
    where.yaw = random_between(random, -0.2f, 0.2f) + (chance < 0.5f ? copysignf(PI / 2, -x) : 0);
    place_with_lanterns(&kit->lanterns, &kit->houses[kind], where);
}

static void build_back_streets(const town_kit *kit)
{
    const float plot_m = 10.5f;
    uint32_t random = 7;
    for (int row = 2; row <= 15; row++)
        for (int column = -2 - row / 4; column <= 2 + row / 4; column++)
            build_back_plot(kit, plot_m * (float)column, -plot_m * (float)row, &random);

    model_prefab pagoda = pagoda_model(&kit->palette);
    place_with_lanterns(&kit->lanterns, &pagoda,
                        (placement){xyz(pagoda_x, land_height_m(pagoda_x, pagoda_z), pagoda_z), 0.2f, 1});
}

static void build_crossings(const town_kit *kit)
{
    model_prefab bridge = bridge_model(&kit->palette);
    place_with_lanterns(&kit->lanterns, &bridge, canal_place(30.5f, 0, 0));
    place_with_lanterns(&kit->lanterns, &bridge, canal_place(66, 0, 0));

    // How far down the canal each rope leaves the left bank, and reaches the right.
    static const vec2s ropes[] = {{{39, 41}}, {{47, 48}}, {{48, 56}}, {{60, 58}}, {{72, 73}}};
    for (int i = 0; i < LENGTH_OF(ropes); i++)
        lanterns_string(&kit->lanterns, canal_place(ropes[i].x, -7.4f, 6.2f).position,
                        canal_place(ropes[i].y, 7.6f, 6.2f).position, 12);
}

static void dress_quays(const town_kit *kit)
{
    demo_stage *stage = kit->palette.stage;
    prefab_place(stage, &kit->trees.willow, turned(canal_place(27, 7, 0), PI, 1));
    prefab_place(stage, &kit->trees.willow, turned(canal_place(56, -6.2f, 0), 0, 0.9f));
    prefab_place(stage, &kit->trees.blossom, turned(canal_place(14.5f, 7, 0), PI, 1));
    prefab_place(stage, &kit->trees.blossom, turned(canal_place(34, -6.4f, 0), 0.5f, 1.05f));

    banner_kit banners = banners_make(&kit->palette);
    banner_place(&banners, &kit->lanterns, canal_place(15, -5.8f, 0), 0);
    banner_place(&banners, &kit->lanterns, canal_place(24, -5.8f, 0), 1);
    banner_place(&banners, &kit->lanterns, canal_place(45, 5.8f, 0), 0);
}

static void dress_water(const town_kit *kit)
{
    model_prefab boat = boat_model(&kit->palette);
    place_with_lanterns(&kit->lanterns, &boat, turned(canal_place(20, 1.2f, WATER_LEVEL_M), -0.55f, 1));
    place_with_lanterns(&kit->lanterns, &boat, turned(canal_place(22.5f, -4, WATER_LEVEL_M), 0.04f, 1));
    place_with_lanterns(&kit->lanterns, &boat, turned(canal_place(44, -0.5f, WATER_LEVEL_M), 2.8f, 1));

    uint32_t random = 21;
    for (int i = 0; i < 46; i++) {
        float distance_m = random_between(&random, 10, 42);
        float drift_m = 1.6f * sinf(0.3f * distance_m) + random_between(&random, -2.4f, 1.4f);
        lantern_float(&kit->lanterns, turned(canal_place(distance_m, drift_m, WATER_LEVEL_M), (float)i, 1));
    }
}

void town_build(demo_stage *stage, uint32_t size)
{
    (void)size;

    town_kit kit = {.palette = palette_paint(stage)};
    kit.lanterns = lanterns_make(&kit.palette);
    kit.trees = trees_make(&kit.palette);
    for (uint32_t kind = 0; kind < HOUSE_KINDS; kind++)
        kit.houses[kind] = house_model(&kit.palette, house_plans[kind], kind + 1);

    land_build(stage);
    canal_build(&kit.palette);
    build_waterfront(&kit);
    build_back_streets(&kit);
    build_crossings(&kit);
    dress_quays(&kit);
    dress_water(&kit);
}

// It drifts down the canal and back.
ql_camera town_camera(double time_s)
{
    const double reach_m = 14;
    const double m_per_s = 1;
    double travelled_m = reach_m * sin(time_s * m_per_s / reach_m);
    return (ql_camera){
        .position = {0.8, 3.8, -travelled_m},
        .rotation = ql_quat_look((ql_vec3){-0.04f, 0.02f, -1}),
        .fov_degrees = 42,
    };
}
