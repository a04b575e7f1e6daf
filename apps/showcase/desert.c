#include "showcase/desert.h"

#include "showcase/folk/camel.h"
#include "showcase/kit/noise.h"
#include "showcase/land/land.h"
#include "showcase/town/temple.h"

vec2s desert_lookout(void)
{
    return land_summit(DESERT, 200);
}

static vec2s desert_place(vec2s lookout, float right_m, float ahead_m)
{
    return glms_vec2_add(lookout, glms_vec2_rotate(xy(right_m, -ahead_m), glm_rad(DESERT_BEARING)));
}

// It has halted within sight of the temple, by a lantern.
static void halt_caravan(const town_kit *kit, vec2s lookout)
{
    demo_stage *stage = kit->palette.stage;
    const model_prefab camels[] = {camel_model(stage, kit->hide, false), camel_model(stage, kit->hide, true)};

    // Right, ahead and yaw. The first kneels.
    const vec3s halts[] = {
        {{3.4f, 25, -2.5f}}, {{6.2f, 32.5f, -2.2f}}, {{10, 32, -2}}, {{14, 32.4f, -1.8f}}, {{18.6f, 34, -1.6f}}};
    for (int i = 0; i < LENGTH_OF(halts); i++)
        land_lean(stage, &camels[i == 0], desert_place(lookout, halts[i].x, halts[i].y), halts[i].z,
                  1.12f - 0.1f * noise_hash(i, 0, 247));
    land_stand(stage, &kit->villagers[SAILOR], desert_place(lookout, 0.3f, 23), -2.9f, 1.05f);

    placement pole = {land_at(desert_place(lookout, 1, 22.5f)), 0, 1};
    model_sketch sketch = {.stage = stage};
    lantern_lean_pole(&kit->lanterns, &sketch, grey(0), xyz(0.6f, 2.2f, 0));
    model_prefab cane = sketch_finish(&sketch);
    prefab_place(stage, &cane, pole);
    lantern_hang_close(&kit->lanterns, placement_within(pole, (placement){.position = xyz(0.6f, 2.2f, 0)}), 30);
}

void desert_build(const town_kit *kit)
{
    demo_stage *stage = kit->palette.stage;
    vec2s lookout = desert_lookout();
    vec2s way[] = {{{0.4f, -22}}, {{-1, 2}}, {{-2.2f, 8}}, {{-2, 18}}, {{-9, 45}}, {{-20, 108}}};
    for (int i = 0; i < LENGTH_OF(way); i++)
        way[i] = desert_place(lookout, way[i].x, way[i].y);
    land_leave_prints(stage, way, LENGTH_OF(way),
                      (ql_print_desc){.width_m = 0.17f, .length_m = 0.34f, .weight = 0.45f});
    temple_build(kit, desert_place(lookout, -26, 122), 0.1f, 1);
    halt_caravan(kit, lookout);

    // Right, ahead and scale.
    const vec3s poplars[] = {{{-11.5f, 19, 1.05f}}, {{-44, 84, 1.1f}}};
    for (int i = 0; i < LENGTH_OF(poplars); i++)
        land_stand(stage, &kit->trees->dead_poplar, desert_place(lookout, poplars[i].x, poplars[i].y), 2.1f * (float)i,
                   poplars[i].z);
}
