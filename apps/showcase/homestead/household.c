#include "showcase/homestead/household.h"

#include "showcase/folk/beast.h"
#include "showcase/folk/traveller.h"
#include "showcase/homestead/seats.h"
#include "showcase/homestead/supper.h"
#include "showcase/homestead/yard.h"

placement household_place(void)
{
    return yard_place(xyz(0.38f, 0, -0.22f), -0.8f, 1);
}

static void release_fireflies(demo_stage *stage)
{
    const float nits = 900;
    stage_emitter(stage, &(ql_emitter_desc){.transform = placement_transform(yard_place(xyz(0.5f, 1.5f, -8), 0, 1)),
                                            .rate_per_s = 8,
                                            .start_s = -8,
                                            .life_s = 8,
                                            .launch = {{11, 2.6f, 11}, .speed_mps = 0.1f},
                                            .forces = {.drag_per_s = 1, .turbulence = 0.3f},
                                            .size_m = 0.014f,
                                            .size_variation = 0.5f,
                                            .emission = {nits, 0.72f * nits, 0.14f * nits},
                                            .curves.opacity = {{0, 0}, {0.4f, 1}, {1, 0}},
                                            .additive = 1,
                                            .visible_m = 60,
                                            .unlit = true});
}

ql_object household_build(demo_stage *stage)
{
    const placement seats[BREED_KINDS] = {
        [FOX] = {xyz(-0.86f, BENCH_TOP_M, 0.48f), 1.05f, 1.3f},
        [DOG] = {xyz(-0.4f, BENCH_TOP_M, 0.28f), 0.75f, 1.05f},
        [CAT] = {xyz(0.14f, BENCH_TOP_M, 0.3f), -0.9f, 1.35f},
        [RABBIT] = {xyz(0.72f, BENCH_TOP_M, 0.6f), -1.25f, 1.25f},
        [RED_PANDA] = {minus(JAR_TOP, xyz(0.03f, 0, 0)), 1.35f, 1.15f},
        [PANDA] = PANDA_SEAT,
        [GOAT] = {minus(MILLSTONE_TOP, xyz(0.03f, 0, 0)), 0.75f, 1},
    };

    beast_kit kit = beast_kit_make(stage);
    for (breed_kind kind = 0; kind < BREED_KINDS; kind++)
        beast_place(&kit, kind, yard_place(seats[kind].position, seats[kind].yaw, seats[kind].scale));
    release_fireflies(stage);
    ql_object traveller = traveller_place(stage, household_place());
    if (traveller.id)
        ql_object_play(stage->world, traveller, &(ql_play_desc){.clip = "Greet"});
    return traveller;
}
