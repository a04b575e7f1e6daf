#include "showcase/town/kit.h"

#include "showcase/fleet.h"
#include "showcase/town/boat.h"
#include "showcase/town/bridge.h"
#include "showcase/town/pagoda.h"
#include "showcase/town/pavilion.h"
#include "showcase/town/props.h"

const house_plan house_plans[HOUSE_KINDS] = {
    [TALL_STEPPED] = {HOUSE_STEPPED, 6.4f, 7, 2, false},
    [WIDE_STEPPED] = {HOUSE_STEPPED, 8.4f, 6.4f, 2, false},
    [BALCONIED] = {HOUSE_GABLED, 6.6f, 6, 2, false},
    [LOW_SHOP] = {HOUSE_GABLED, 7, 5.4f, 1, false},
    [TEAHOUSE] = {HOUSE_HALL, 8, 6.6f, 2, false},
    [GRAND_TEAHOUSE] = {HOUSE_HALL, 8.6f, 8, 3, false},
    [DISTANT_STEPPED] = {HOUSE_STEPPED, 7.5f, 6.5f, 2, true},
    [DISTANT_GABLED] = {HOUSE_GABLED, 8, 6, 2, true},
    [DISTANT_COTTAGE] = {HOUSE_GABLED, 7, 5.5f, 1, true},
    [DISTANT_HALL] = {HOUSE_HALL, 10, 7.5f, 2, true},
};

void town_kit_make(town_kit *kit, const flora_kit *flora)
{
    kit->palette = palette_paint(flora->stage);
    kit->lanterns = lanterns_make(&kit->palette);
    kit->trees = flora;
    for (uint32_t kind = 0; kind < HOUSE_KINDS; kind++)
        kit->houses[kind] = house_model(&kit->palette, house_plans[kind], kind + 1);
    kit->bridge = bridge_model(&kit->palette);
    kit->boat = boat_model(&kit->palette);
    kit->pagoda = pagoda_model(&kit->palette);
    kit->pavilion = pavilion_model(&kit->palette);
    kit->post = lantern_post_model(&kit->palette);

    villagers_make(flora->stage, kit->villagers);
    kit->hide = (surface_look){
        stage_material(flora->stage, &(ql_material_desc){.roughness = 0.8f, .specular = 0.25f, .double_sided = true}),
        1};
    for (crane_pose pose = 0; pose < CRANE_POSES; pose++)
        kit->cranes[pose] = crane_model(flora->stage, kit->hide, pose);
}

void boat_moor(const town_kit *kit, ql_object water, placement where, const model_prefab *ship)
{
    demo_stage *stage = kit->palette.stage;
    const placement aboard = {.scale = where.scale};
    stage->parent = fleet_moor(stage, water, where);
    stage->berth = (placement){where.position, where.yaw, 1};
    place_with_lanterns(&kit->lanterns, ship ? ship : &kit->boat, aboard);

    // A junk's crew stand on its foredeck, its waist and its poop.
    const vec3s posts[] = {{{0.15f, 0.71f, 1.9f}}, {{-0.5f, 0.51f, -0.2f}}, {{-0.3f, 0.85f, -2.25f}}};
    for (int i = 0; i < LENGTH_OF(posts) && ship; i++)
        prefab_place(stage, &kit->villagers[SAILOR], (placement){times(posts[i], where.scale), -1.2f * (float)i, 1});
    if (!ship)
        prefab_place(stage, &kit->villagers[BOATMAN],
                     (placement){times(xyz(0.1f, 0.38f, -2.15f), where.scale), -1.2f, 1});
    stage->parent = (ql_object){0};
}
