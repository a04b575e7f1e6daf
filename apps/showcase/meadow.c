#include "showcase/meadow.h"

#include "showcase/folk/buffalo.h"
#include "showcase/kit/noise.h"
#include "showcase/land/land.h"
#include "showcase/town/temple.h"

// The place that is `ahead_m` from the meadow's middle toward the mountains, and `right_m` to the side.
static vec2s meadow_place(float ahead_m, float right_m)
{
    vec3s ahead = compass(glm_rad(-90 - 33));
    return xy(MEADOW.x + ahead.x * ahead_m - ahead.z * right_m, MEADOW.y + ahead.z * ahead_m + ahead.x * right_m);
}

// The trail passes a shelter, on its way to a temple on the next hill.
static void build_temple(const town_kit *kit)
{
    temple_build(kit, land_summit(meadow_place(480, -80), 70), 0.9f, 1.6f);
    land_stand(kit->palette.stage, &kit->pavilion, meadow_place(150, 4), 1, 1.1f);
}

// White houses huddle on the terraces, and trees grow in knots along their banks.
static void settle_terraces(const town_kit *kit)
{
    demo_stage *stage = kit->palette.stage;
    uint32_t random = 8;
    for (int i = 0; i < 16; i++) {
        vec3s out = times(compass(2.4f * (float)i), 8.5f * sqrtf((float)i));
        placement where = {land_at(meadow_place(372 + 0.8f * out.z, 52 + 1.3f * out.x)),
                           random_between(&random, -1.6f, -0.4f), 1.15f};
        where.position.y += 1.5f;
        house_place_weathered(&kit->palette, &kit->houses[i % 3 ? DISTANT_STEPPED : DISTANT_GABLED], where, &random);
    }

    const flora_kit *flora = kit->trees;
    const model_prefab *const trees[] = {&flora->camphors[0], &flora->pines[1], &flora->camphors[1], &flora->blossom,
                                         &flora->maple};
    for (int i = 0; i < 420; i++) {
        float ahead_m = random_between(&random, 300, 680);
        vec2s place = meadow_place(ahead_m, random_between(&random, -240, 240));
        if (noise_hills(place.x, place.y, 45, 2, 298) > 0.3f - 0.9f * ramp(500, 620, ahead_m))
            land_stand(stage, trees[i % LENGTH_OF(trees)], place, (float)i, random_between(&random, 0.7f, 1.3f));
    }
}

// A farmer comes up the trail, past his buffaloes.
static void graze_herd(const town_kit *kit)
{
    demo_stage *stage = kit->palette.stage;
    model_prefab grazing = buffalo_model(stage, kit->hide, true);
    model_prefab watching = buffalo_model(stage, kit->hide, false);
    land_lean(stage, &watching, meadow_place(11.5f, -4.2f), 1.3f, 1.05f);
    land_lean(stage, &grazing, meadow_place(11, -1.9f), -0.9f, 0.72f);
    land_stand(stage, &kit->villagers[PORTER], meadow_place(12.5f, 3.1f), 0.2f, 1);
}

void meadow_build(const town_kit *kit)
{
    const flora_kit *flora = kit->trees;
    build_temple(kit);
    settle_terraces(kit);
    graze_herd(kit);
    const vec2s trail[] = {meadow_place(-40, 2),  meadow_place(2, 4.5f), meadow_place(30, 0),    meadow_place(75, 9),
                           meadow_place(150, -8), meadow_place(260, 14), meadow_place(420, -10), meadow_place(640, 40)};
    land_tread(flora->stage, trail, LENGTH_OF(trail));

    land_stand(flora->stage, &flora->pines[0], meadow_place(26, -17.5f), 2.6f, 1.05f);
    land_stand(flora->stage, &flora->blossom, meadow_place(31, 15), 1, 1.25f);
    land_stand(flora->stage, &flora->blossom, meadow_place(62, 22), 4, 1.1f);
    land_stand(flora->stage, &flora->bamboo, meadow_place(29, 23.5f), 0, 1.1f);
    land_stand(flora->stage, &flora->bamboo, meadow_place(58, 43), 2, 1.15f);
    land_stand(flora->stage, &flora->boulders[0], meadow_place(23, -14), 0.5f, 2);
    land_stand(flora->stage, &flora->boulders[1], meadow_place(20.5f, -10.5f), 2, 1.1f);
    land_stand(flora->stage, &flora->boulders[2], meadow_place(27, 9), 1, 1.2f);
}
