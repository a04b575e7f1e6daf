#include "showcase/town/temple.h"

#include "showcase/land/land.h"
#include "showcase/town/terrace.h"

void temple_build(const town_kit *kit, vec2s place, float yaw, float scale)
{
    demo_stage *stage = kit->palette.stage;
    const placement site = {plus(land_at(place), xyz(0, 2.5f, 0)), yaw, scale};
    const ql_point yard = to_ql_point(land_at(place));
    stage_edit(stage, &(ql_edit_desc){QL_EDIT_LEVEL, &yard, 1, .radius_m = 22 * scale, .fade_m = 25});

    model_prefab terrace =
        terrace_model(&kit->palette, (terrace_plan){xy(20, 9), 8, 7, RAIL_FRONT | RAIL_LEFT | RAIL_RIGHT});
    prefab_place(stage, &terrace, site);
    place_with_lanterns(&kit->lanterns, &kit->pagoda, placement_within(site, (placement){xyz(3, 0, -2), 0.2f, 0.9f}));
    place_with_lanterns(&kit->lanterns, &kit->houses[DISTANT_HALL],
                        placement_within(site, (placement){xyz(-10, 0, 0), 0, 1}));
    prefab_place(stage, &kit->houses[DISTANT_COTTAGE], placement_within(site, (placement){xyz(14, 0, 2), 0, 1}));

    // Across, forward and scale.
    const vec3s pines[] = {
        {{-23, 3, 1.2f}}, {{-19, -11, 1.5f}}, {{23, -3, 1.3f}}, {{12, -12, 1.1f}}, {{-27, -5, 0.8f}}};
    for (int i = 0; i < LENGTH_OF(pines); i++)
        prefab_place(stage, &kit->trees->pines[i % VARIANTS],
                     placement_within(site, (placement){xyz(pines[i].x, -3, pines[i].y), 2 * (float)i, pines[i].z}));
}
