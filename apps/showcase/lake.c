#include "showcase/lake.h"

#include "showcase/flora/species.h"
#include "showcase/kit/noise.h"
#include "showcase/places.h"
#include "showcase/town/bridge.h"
#include "showcase/town/canal.h"
#include "showcase/town/terrace.h"

placement lake_site(void)
{
    return (placement){xyz(LAKE_LANDING.x, LAKE_LEVEL_M - WATER_LEVEL_M, LAKE_LANDING.y),
                       glm_rad(-LAKE_LANDING_BEARING), 1};
}

static placement lake_place(float right_m, float height_m, float ahead_m, float yaw, float scale)
{
    return placement_within(lake_site(), (placement){xyz(right_m, height_m, -ahead_m), yaw, scale});
}

static void lay_terrace(const town_kit *kit, placement where, vec2s half_size_m, uint32_t rails)
{
    model_prefab terrace = terrace_model(&kit->palette, (terrace_plan){half_size_m, 6, 1.1f, rails});
    prefab_place(kit->palette.stage, &terrace, where);
}

static void build_way(const town_kit *kit)
{
    lay_terrace(kit, lake_place(-7.6f, 0, -4, 0, 1), xy(7, 14), RAIL_RIGHT);
    lay_terrace(kit, lake_place(-15.5f, -0.01f, 21, 0, 1), xy(3, 13), RAIL_LEFT | RAIL_BACK);
    place_with_lanterns(&kit->lanterns, &kit->bridge, lake_place(-3.4f, 0, 31, 0, 1));
    lay_terrace(kit, lake_place(11, 0, 31, 0, 1), xy(5.2f, 4.8f), RAIL_FRONT | RAIL_RIGHT | RAIL_BACK);
    place_with_lanterns(&kit->lanterns, &kit->pavilion, lake_place(11.4f, 0, 31, PI / 2, 1.1f));
    for (int i = 0; i < 3; i++)
        place_with_lanterns(&kit->lanterns, &kit->post, lake_place(-13.1f, 0, 20 + 4 * (float)i, 0.3f, 1));
    place_with_lanterns(&kit->lanterns, &kit->post, lake_place(-4.6f, 0, 9.3f, 0.2f, 1));
}

static void plant(const town_kit *kit)
{
    demo_stage *stage = kit->palette.stage;
    prefab_place(stage, &kit->trees->willow, lake_place(-11.5f, 0, 9, 0.3f, 1.15f));
    prefab_place(stage, &kit->trees->willow, lake_place(-17, 0, 26, 2, 1.1f));
    prefab_place(stage, &kit->trees->blossom, lake_place(18.6f, -0.6f, 33, 1, 1));

    prefab_place(stage, &kit->trees->pines[0], lake_place(6.9f, 0, 27.4f, PI, 0.8f)); // It breaks the sun into shafts.

    // Right, ahead and scale.
    const vec3s stones[] = {{{18.5f, 32.5f, 2.4f}}, {{17.6f, 28.6f, 1.4f}}, {{20.6f, 30, 1}},
                            {{6.4f, 12.5f, 1}},     {{7.7f, 13.4f, 0.6f}},  {{-11, 13, 1.1f}}};
    for (int i = 0; i < LENGTH_OF(stones); i++)
        flora_pile_stones(kit->trees, lake_place(stones[i].x, WATER_LEVEL_M - 0.3f, stones[i].y, (float)i, stones[i].z),
                          i);
}

static void plant_lotuses(demo_stage *stage)
{
    const ql_material_desc waxy = {
        .roughness = 0.55f, .specular = 0.3f, .double_sided = true, .translucency.share = 0.45f};
    surface_look look = {stage_material(stage, &waxy), 1};
    const model_prefab beds[] = {lotus_model(stage, look, 61), lotus_model(stage, look, 1062)};

    // Right and ahead.
    const vec2s places[] = {{{5.4f, 7.8f}}, {{7.4f, 9.8f}}, {{9.6f, 13}},  {{12.5f, 17}},
                            {{14, 21}},     {{-8, 24}},     {{-10.5f, 21}}};
    for (int i = 0; i < LENGTH_OF(places); i++)
        prefab_place(stage, &beds[i % 2], lake_place(places[i].x, WATER_LEVEL_M, places[i].y, 2 * (float)i, 1));
}

static void dress_water(const town_kit *kit, ql_object lake)
{
    boat_moor(kit, lake, lake_place(2.6f, WATER_LEVEL_M, 19, 1.15f, 1), NULL);
    boat_moor(kit, lake, lake_place(-5, WATER_LEVEL_M, 75, 1.9f, 1), NULL);
    boat_moor(kit, lake, lake_place(62, WATER_LEVEL_M, 105, 1.3f, 1), NULL);

    uint32_t random = 5;
    for (int i = 0; i < 22; i++) {
        float ahead_m = random_between(&random, 12, 44);
        float right_m = 8 - 0.37f * fminf(ahead_m, 31) + random_between(&random, -2.5f, 2.5f);
        lantern_float(&kit->lanterns, lake_place(right_m, WATER_LEVEL_M, ahead_m, (float)i, 1));
    }
}

static void bring_life(const town_kit *kit)
{
    demo_stage *stage = kit->palette.stage;
    prefab_place(stage, &kit->villagers[LADY_IN_RED], lake_place(-2.6f, bridge_deck_y(0.8f), 30.2f, 1.2f, 1));
    prefab_place(stage, &kit->villagers[SCHOLAR], lake_place(10.6f, 0.4f, 30.4f, -1.9f, 1));
    prefab_place(stage, &kit->cranes[CRANE_WATCHING], lake_place(6.3f, WATER_LEVEL_M + 0.2f, 12.5f, -1.4f, 0.9f));
}

// Banks of it lie on the far water, where the towers' shadows cross them.
static void raise_mist(demo_stage *stage)
{
    if (stage->error.status == QL_OK)
        ql_fog_create(stage->world, &(ql_fog_desc){{LAKE.x - 90, LAKE_LEVEL_M + 7, LAKE.y - 20},
                                                   {600, 14, 640},
                                                   .density = 0.005f,
                                                   .height_falloff = 0.3f,
                                                   .wisps = 0.9f,
                                                   .wisp_m = 45});
}

void lake_build(const town_kit *kit, ql_object lake)
{
    build_way(kit);
    plant(kit);
    plant_lotuses(kit->palette.stage);
    dress_water(kit, lake);
    bring_life(kit);
    raise_mist(kit->palette.stage);
}
