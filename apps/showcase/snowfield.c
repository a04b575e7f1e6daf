#include "showcase/snowfield.h"

#include "showcase/flora/species.h"
#include "showcase/kit/noise.h"
#include "showcase/land/land.h"

static vec2s snowfield_place(float west_m, float north_m)
{
    return xy(SNOWFIELD.x - west_m, SNOWFIELD.y - north_m);
}

// A traveller has gone to shelter in a pavilion, and a fox has crossed the way.
static void build_shelter(const town_kit *kit)
{
    demo_stage *stage = kit->palette.stage;
    placement where = {plus(land_at(snowfield_place(24, 4)), xyz(0, 0.55f, 0)), PI / 2 - 0.2f, 1};
    place_with_lanterns(&kit->lanterns, &kit->pavilion, where);

    const vec2s boots[] = {snowfield_place(-22, 1), snowfield_place(3, -0.7f), snowfield_place(11, 0.2f),
                           snowfield_place(20.5f, 3.3f)};
    land_leave_prints(stage, boots, LENGTH_OF(boots), (ql_print_desc){.width_m = 0.15f, .length_m = 0.33f});
    const vec2s paws[] = {snowfield_place(3, 5), snowfield_place(8, 0), snowfield_place(16, -3),
                          snowfield_place(45, -12)};
    land_leave_prints(stage, paws, LENGTH_OF(paws),
                      (ql_print_desc){QL_PRINT_OVAL, .width_m = 0.07f, .stride_m = 0.28f, .weight = 0.6f});
}

// She watches the cranes, which have come down to dance.
static void gather_cranes(const town_kit *kit)
{
    demo_stage *stage = kit->palette.stage;
    land_stand(stage, &kit->villagers[LADY_IN_RED], snowfield_place(17.5f, 1.7f), 0.6f, 1);
    land_stand(stage, &kit->cranes[CRANE_DANCING], snowfield_place(10.5f, -3.3f), 2.2f, 1);
    land_stand(stage, &kit->cranes[CRANE_WATCHING], snowfield_place(11.2f, -1.5f), 0.1f, 1);
    land_stand(stage, &kit->cranes[CRANE_FEEDING], snowfield_place(15, -3.4f), 2.9f, 0.95f);
}

static void plant_reeds(const town_kit *kit)
{
    demo_stage *stage = kit->palette.stage;
    const model_prefab tufts[] = {reeds_model(stage, kit->hide, 81), reeds_model(stage, kit->hide, 1082)};

    // West, north and scale.
    const vec3s places[] = {{{7.4f, 3.1f, 0.9f}}, {{8.6f, 4, 1.1f}},      {{5.7f, 3.7f, 0.6f}}, {{7.2f, -4.6f, 0.9f}},
                            {{5.9f, -3, 0.5f}},   {{15.5f, -8.3f, 1.1f}}, {{19, -5.6f, 1}},     {{20, 8.6f, 1}}};
    for (int i = 0; i < LENGTH_OF(places); i++)
        land_stand(stage, &tufts[i % 2], snowfield_place(places[i].x, places[i].y), 1.2f + 0.1f * (float)i,
                   places[i].z);
}

// It huddles on the plain, under the crags.
static void build_hamlet(const town_kit *kit)
{
    // West, north and yaw.
    const vec3s plots[] = {{{168, -44, 1.2f}}, {{176, -31, 1.7f}}, {{186, -54, 0.3f}}, {{194, -39, 1.4f}},
                           {{160, -57, 2}},    {{204, -24, 2.6f}}, {{212, -50, 1.1f}}};
    uint32_t random = 6;
    for (int i = 0; i < LENGTH_OF(plots); i++) {
        placement where = {plus(land_at(snowfield_place(plots[i].x, plots[i].y)), xyz(0, 0.4f, 0)), plots[i].z, 1};
        house_kind kind = i == 3 ? DISTANT_HALL : i % 2 ? DISTANT_GABLED : DISTANT_COTTAGE;
        house_place_weathered(&kit->palette, &kit->houses[kind], where, &random);
    }

    // Firs shelter it, and straggle out over the plain.
    for (int i = 0; i < 46; i++) {
        float along = random_between(&random, 0, 1);
        float west_m = 235 - 130 * along * along + random_between(&random, -14, 14);
        vec2s place = snowfield_place(west_m, -22 - 75 * along + random_between(&random, -9, 9));
        land_stand(kit->palette.stage, &kit->trees->snowy_firs[i % VARIANTS], place, (float)i,
                   random_between(&random, 0.35f, 1));
    }
}

void snowfield_build(const town_kit *kit)
{
    const flora_kit *flora = kit->trees;
    build_shelter(kit);
    gather_cranes(kit);
    plant_reeds(kit);
    build_hamlet(kit);

    // Snow lies over what is bare, so this only keeps the wood off.
    const vec2s outline[] = {{{-30, 0}},   {{20, 35}},    {{150, 45}},   {{330, 10}}, {{560, 70}},
                             {{700, -60}}, {{420, -210}}, {{170, -170}}, {{20, -45}}};
    ql_point corners[LENGTH_OF(outline)];
    for (int i = 0; i < LENGTH_OF(outline); i++)
        corners[i] = to_ql_point(land_at(snowfield_place(outline[i].x, outline[i].y)));
    stage_edit(flora->stage,
               &(ql_edit_desc){QL_EDIT_RAISE, corners, LENGTH_OF(corners), .area = true, .fade_m = 90, .bare = true});

    // West, north and scale.
    const vec3s firs[] = {{{34, 22, 1}},      {{46, 25, 0.8f}},   {{30, 15.5f, 0.35f}}, {{62, -41, 0.9f}},
                          {{70, -38, 0.55f}}, {{21, -11, 0.16f}}, {{9, -6.3f, 0.1f}},   {{230, -60, 1}},
                          {{242, -48, 0.7f}}, {{380, -20, 1.1f}}};
    for (int i = 0; i < LENGTH_OF(firs); i++)
        land_stand(flora->stage, &flora->snowy_firs[i % VARIANTS], snowfield_place(firs[i].x, firs[i].y), (float)i,
                   firs[i].z);

    land_stand(flora->stage, &flora->blossom, snowfield_place(27, 11.5f), 2,
               1.05f); // A plum, which flowers in the snow.

    const vec3s stones[] = {{{17, -7.5f, 1.2f}},   {{15.5f, -5.4f, 0.5f}}, {{27, 11, 0.9f}},
                            {{7.2f, 4.3f, 0.75f}}, {{6.3f, 3.2f, 0.3f}},   {{6.5f, -3.9f, 0.35f}}};
    for (int i = 0; i < LENGTH_OF(stones); i++)
        land_stand(flora->stage, &flora->snowy_boulder, snowfield_place(stones[i].x, stones[i].y), 2 * (float)i,
                   stones[i].z);
}
