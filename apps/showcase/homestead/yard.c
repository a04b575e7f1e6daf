#include "showcase/homestead/yard.h"

#include "showcase/homestead/seats.h"
#include "showcase/homestead/supper.h"
#include "showcase/kit/noise.h"
#include "showcase/land/land.h"
#include "showcase/town/props.h"
#include "showcase/town/terrace.h"

static const float step_m = 0.15f; // From the ground up to the paving.

placement yard_place(vec3s local, float yaw, float scale)
{
    const placement site = {plus(land_at(HOMESTEAD), xyz(0, step_m, 0)), glm_rad(-HOMESTEAD_BEARING), 1};
    return placement_within(site, (placement){local, yaw, scale});
}

static void level_ground(const town_kit *kit)
{
    demo_stage *stage = kit->palette.stage;
    const vec2s outline[] = {{{-16, 7}}, {{7, 7}}, {{7, -5}}, {{-6, -5}}, {{-7, -16}}, {{-16, -16}}};
    ql_point corners[LENGTH_OF(outline)];
    for (int i = 0; i < LENGTH_OF(outline); i++)
        corners[i] = to_ql_point(yard_place(xyz(outline[i].x, -step_m, outline[i].y), 0, 1).position);
    stage_edit(stage,
               &(ql_edit_desc){QL_EDIT_LEVEL, corners, LENGTH_OF(corners), .area = true, .radius_m = 1, .fade_m = 9});
    stage_edit(stage, &(ql_edit_desc){QL_EDIT_RAISE, corners, LENGTH_OF(corners), .area = true, .radius_m = 0.2f,
                                      .fade_m = 2, .bare = true});

    const ql_point shore[] = {corners[2], corners[3], to_ql_point(yard_place(xyz(-12, 0, -36), 0, 1).position),
                              to_ql_point(yard_place(xyz(18, 0, -36), 0, 1).position)};
    stage_edit(stage,
               &(ql_edit_desc){QL_EDIT_RAISE, shore, LENGTH_OF(shore), .area = true, .radius_m = 3, .bare = true});

    model_prefab paving = terrace_model(&kit->palette, (terrace_plan){xy(5.5f, 5), 1, 0.6f, 0});
    prefab_place(stage, &paving, yard_place(grey(0), 0, 1));
}

// These light the household: from the left, faintly from the right, and from behind.
static void hang_near_lanterns(const town_kit *kit, model_sketch *sketch)
{
    static const struct {
        vec3s hook, foot;
        float scale, candela;
    } lanterns[] = {
        {{{-2.3f, 2.3f, 1.9f}}, {{-3.3f, 0, 2.1f}}, 1, 56},
        {{{2.3f, 1.75f, 2.2f}}, {{3.2f, 0, 2.4f}}, 0.8f, 6},
        {{{1.42f, 2.2f, -0.75f}}, {{2.4f, 0, -0.9f}}, 0.72f, 9},
    };

    for (int i = 0; i < LENGTH_OF(lanterns); i++) {
        lantern_lean_pole(&kit->lanterns, sketch, lanterns[i].foot, lanterns[i].hook);
        lantern_hang_close(&kit->lanterns, yard_place(lanterns[i].hook, 0, lanterns[i].scale), lanterns[i].candela);
    }
}

static void build_farm(const town_kit *kit)
{
    demo_stage *stage = kit->palette.stage;
    place_with_lanterns(&kit->lanterns, &kit->houses[LOW_SHOP], yard_place(xyz(-11.3f, -step_m, -11), 1.15f, 0.9f));
    prefab_place(stage, &kit->trees->blossom, yard_place(xyz(-2.9f, -step_m, -1.5f), 1, 0.55f));
    prefab_place(stage, &kit->trees->bamboo, yard_place(xyz(-15, -step_m, -2), 0, 0.8f));
    model_prefab jars = jars_model(&kit->palette);
    prefab_place(stage, &jars, yard_place(xyz(-4.6f, 0, -0.6f), 0, 1));
}

// Some float away from the shore, and some have risen over the lake.
static void release_lanterns(const town_kit *kit)
{
    const placement site = yard_place(grey(0), 0, 1);
    uint32_t random = 9;
    for (int i = 0; i < 44; i++) {
        bool flies = i % 2;
        float ahead_m = flies ? random_between(&random, 90, 240) : random_between(&random, 36, 90);
        float right_m = ahead_m * random_between(&random, -0.4f, 0.4f);
        placement where = {placement_point(site, xyz(right_m, 0, -ahead_m)), (float)i, 1.3f};
        where.position.y = LAKE_LEVEL_M + (flies ? ahead_m * random_between(&random, 0.04f, 0.2f) : 0);
        (flies ? lantern_fly : lantern_float)(&kit->lanterns, where);
    }
}

void yard_build(const town_kit *kit)
{
    demo_stage *stage = kit->palette.stage;
    level_ground(kit);
    if (stage->error.status != QL_OK)
        return;

    model_sketch sketch = {.stage = stage};
    seats_draw(&sketch, &kit->palette);
    supper_draw(&sketch, &kit->palette);
    hang_near_lanterns(kit, &sketch);
    model_prefab furniture = sketch_finish(&sketch);
    prefab_place(stage, &furniture, yard_place(grey(0), 0, 1));
    build_farm(kit);
    release_lanterns(kit);
}
