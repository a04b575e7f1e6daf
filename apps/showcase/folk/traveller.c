#include "showcase/folk/traveller.h"

#include "showcase/folk/flesh.h"
#include "showcase/folk/gait.h"
#include "showcase/folk/garb.h"

static const ql_capsule limbs[] = {
    {0.135f, {0, 0, 0}, {0, 0.12f, 0.02f}, "pelvis", "chest"},
    {0.13f, {-0.06f, -0.04f, -0.01f}, {0.06f, -0.04f, -0.01f}, "pelvis", NULL},
    {0.105f, {-0.08f, 0.13f, 0}, {0.08f, 0.13f, 0}, "chest", NULL},
    {0.07f, {0, -0.04f, 0}, {0, 0, -0.02f}, "upper_arm.l", "forearm.l"},
    {0.07f, {0, -0.04f, 0}, {0, 0, -0.02f}, "upper_arm.r", "forearm.r"},
    {0.085f, {0, 0, -0.01f}, {0, 0.03f, -0.04f}, "forearm.l", "hand.l"},
    {0.085f, {0, 0, -0.01f}, {0, 0.03f, -0.04f}, "forearm.r", "hand.r"},
    {0.19f, {0, -0.24f, 0}, {0.01f, -0.52f, -0.03f}, "thigh.l", NULL}, // These two hold the skirt.
    {0.19f, {0, -0.24f, 0}, {-0.01f, -0.52f, -0.03f}, "thigh.r", NULL},
    {0.09f, .from_node = "shin.l", "foot.l"},
    {0.09f, .from_node = "shin.r", "foot.r"},
};

ql_object traveller_place(demo_stage *stage, placement where)
{
    model_sketch sketch = {.stage = stage};
    garb_draw(&sketch);
    flesh_draw(&sketch);
    hair_draw(&sketch);
    ql_model model = puppet_finish(&sketch, &traveller_rig);
    ql_object traveller = puppet_place(stage, model, where, 0);
    if (!traveller.id)
        return traveller;

    ql_object_keep_volume(stage->world, traveller, true);
    ql_object_set_fur(stage->world, traveller,
                      &(ql_fur_desc){0.032f, .density = 1.5f, .comb = {0, -0.25f, 0},
                                     .only = ql_model_material(stage->renderer, model, COLLAR_SURFACE)});
    ql_object_set_cloth(stage->world, traveller,
                        &(ql_cloth_desc){.only = ql_model_material(stage->renderer, model, CLOAK_SURFACE),
                                         .pins = &(ql_bounds){{-1, CLOAK_PINNED_M, -1}, {1, 2, 1}},
                                         .pin_count = 1,
                                         .kg_per_m2 = 0.5f,
                                         .drag = 0.7f,
                                         .capsules = limbs,
                                         .capsule_count = LENGTH_OF(limbs)});
    return traveller;
}

void traveller_keep_pace(ql_world *world, ql_object traveller, float speed_mps)
{
    const float slowest_mps = 0.15f;
    const float fastest_walk_mps = 2;
    ql_play_desc play = {"Idle", .fade_s = 0.22f};
    if (speed_mps > slowest_mps) {
        bool runs = speed_mps > fastest_walk_mps;
        play.clip = runs ? "Run" : "Walk";
        play.speed = speed_mps / (runs ? TRAVELLER_RUN_MPS : TRAVELLER_WALK_MPS);
    }
    ql_object_play(world, traveller, &play);
}
