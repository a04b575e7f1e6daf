#include "showcase/meadow.h"

#include "showcase/land/land.h"

vec2s meadow_place(float ahead_m, float right_m)
{
    vec3s ahead = compass(glm_rad(-90 - 33));
    return xy(MEADOW.x + ahead.x * ahead_m - ahead.z * right_m, MEADOW.y + ahead.z * ahead_m + ahead.x * right_m);
}

static void stand(const flora_kit *flora, const model_prefab *prefab, vec2s ahead_and_right_m, float yaw, float scale)
{
    prefab_place(flora->stage, prefab,
                 (placement){land_at(meadow_place(ahead_and_right_m.x, ahead_and_right_m.y)), yaw, scale});
}

void meadow_build(const flora_kit *flora)
{
    const vec2s trail[] = {meadow_place(-40, 2),  meadow_place(2, 4.5f), meadow_place(30, 0),    meadow_place(75, 9),
                           meadow_place(150, -8), meadow_place(260, 14), meadow_place(420, -10), meadow_place(640, 40)};
    land_tread(flora->stage, trail, LENGTH_OF(trail));

    stand(flora, &flora->pines[0], xy(24, -13), 2.2f, 1.05f);
    stand(flora, &flora->blossom, xy(31, 15), 1, 1.25f);
    stand(flora, &flora->blossom, xy(62, 22), 4, 1.1f);
    stand(flora, &flora->bamboo, xy(48, 33), 0, 1);
    stand(flora, &flora->bamboo, xy(55, 36), 2, 1.15f);
    stand(flora, &flora->boulders[0], xy(21, -10.5f), 0.5f, 2);
    stand(flora, &flora->boulders[1], xy(19.5f, -7.5f), 2, 1.1f);
    stand(flora, &flora->boulders[2], xy(27, 9), 1, 1.2f);
}
