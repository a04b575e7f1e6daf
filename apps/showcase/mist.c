#include "showcase/mist.h"

#include "showcase/shots.h"

// It lies ahead of a shot's first camera. Distances are in metres, and to its middle.
typedef struct mist_bank {
    const demo_scene *shot;
    float right, up, ahead;
    ql_vec3 size_m; // Across the view, up, and along it.
    float density;
    float wisps;
} mist_bank;

static const mist_bank banks[] = {
    {&town_shot, 0, 70, 620, {1700, 170, 420}, 0.011f, 0.8f},
    {&town_shot, 0, 170, 1150, {2200, 200, 420}, 0.004f, 0.9f},
    {&meadow_shot, 300, -10, 640, {1500, 150, 420}, 0.016f, 0.8f},
    {&meadow_shot, -200, 130, 1150, {2600, 200, 600}, 0.009f, 0.9f},
    {&meadow_shot, 0, 520, 2200, {3600, 260, 900}, 0.007f, 1},
    {&harbour_shot, 250, 5, 620, {1300, 90, 420}, 0.006f, 0.8f},
    {&harbour_shot, -230, 100, 480, {700, 100, 240}, 0.008f, 0.9f},
    {&snowfield_shot, -120, -34, 420, {700, 46, 260}, 0.012f, 0.9f},
    {&lake_shot, 3, 2, 18, {50, 26, 40}, 0.005f, 0.3f}, // For the sun's shafts, round the pavilion.
    {&cave_shot, 0, 1, 20, {30, 22, 44}, 0.005f, 0.5f},
};

void mist_raise(demo_stage *stage)
{
    for (const mist_bank *bank = banks; bank < banks + LENGTH_OF(banks) && stage->error.status == QL_OK; bank++) {
        ql_transform where = placement_transform(placement_within(
            shot_viewpoint(bank->shot), (placement){.position = xyz(-bank->right, bank->up, bank->ahead)}));
        ql_fog_create(stage->world,
                      &(ql_fog_desc){where.position, bank->size_m, where.rotation, .round = true, bank->density,
                                     .softness = 0.7f, .wisps = bank->wisps, .wisp_m = bank->size_m.y});
    }
}
