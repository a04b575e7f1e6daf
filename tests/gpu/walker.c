// The showcase's walker and player. Nothing here draws.
#include "harness.h"

#include "showcase/cave/cave.h"
#include "showcase/play/player.h"
#include "showcase/shots.h"
#include "showcase/town/great_hall.h"

static void add_block(vec3s min, vec3s max)
{
    ql_shape_desc box = {QL_SHAPE_BOX, .size = to_ql_vec3(minus(max, min))};
    ql_object_create(world, &(ql_object_desc){.mesh = ql_mesh_create_shape(renderer, &box, NULL),
                                              .transform.position = to_ql_point(blend(min, max, 0.5f))});
}

static walker walk_east(float from_z, float seconds, float step_s, const water_list *waters)
{
    walker body = {world, waters};
    walker_stand(&body, (placement){xyz(0, 0.5f, from_z), PI / 2});
    for (int step = 0; step < (int)(seconds / step_s); step++)
        walker_step(&body, xyz(4, 0, 0), step_s);
    return body;
}

TEST(walker_climbs_steps_falls_and_is_stopped_by_walls_and_water_at_any_frame_rate)
{
    add_block(xyz(-5, -1, -5), xyz(40, 0, 25));
    add_block(xyz(3, 0, -1), xyz(3.05, 3, 1));
    for (int step = 0; step < 5; step++)
        add_block(xyz(3 + 0.3 * step, 0, 4), xyz(9, 0.2 * (step + 1), 6));
    add_block(xyz(3, 0, 9), xyz(9, 0.8, 11));
    add_block(xyz(3, 1.3, 14), xyz(4, 1.6, 16));
    ql_error error = {0};
    water_list waters = {{ql_water_create(world, &(ql_water_desc){{8, 1, 20}, .size_m = {10, 2}}, &error)}, 1};
    expect_success(waters.items[0].id != 0, &error);

    for (int rate = 0; rate < 2; rate++) {
        float step_s = rate ? 0.25f : 1 / 144.0f;
        for (int lane = 0; lane < 4; lane++) {
            const float stops_z[] = {0, 10, 15, 20};
            float x = walk_east(stops_z[lane], 2, step_s, &waters).feet.x;
            assert_true(x > 2.5f && x < 3.001f);
        }
        expect_at_most("error in height, on the stairs", fabsf(walk_east(5, 2, step_s, NULL).feet.y - 1), 1e-3);
        walker beyond = walk_east(5, 4, step_s, NULL);
        expect_at_least("distance, over them", beyond.feet.x, 14);
        expect_at_most("height, past them", fabsf(beyond.feet.y), 1e-3);
    }

    walker glancing = walk_east(0, 2, 0.02f, NULL);
    for (int step = 0; step < 100; step++)
        walker_step(&glancing, xyz(3, 0, -2), 0.02f);
    expect_at_least("distance, having slid round the wall", glancing.feet.x, 5);
}

static void run_to(player *self, vec3s goal)
{
    float left_m = INFINITY;
    for (int step = 0; step < 400 && left_m > 0.5f; step++) {
        vec3s way = minus(goal, self->body.feet);
        left_m = hypotf(way.x, way.z);
        self->yaw = atan2f(way.x, way.z);
        player_step(self, &(player_wishes){xy(0, 1), .runs = true}, 0.05f);
    }
    expect_at_most("distance from the goal", left_m, 0.5);
    expect_at_most("height from it", fabsf(goal.y - self->body.feet.y), 1);
}

TEST(walker_can_leave_each_shot_and_enter_the_hall_and_the_cave)
{
    ql_error error = {0};
    ql_light moon;
    ql_model_info contents;
    expect_success(demo_build(&homestead_shot, renderer, world, &moon, &contents, &error), &error);
    player traveller;
    player_start(&traveller, world);

    for (uint32_t i = 0; demo_at(i) != &flight_shot; i++) {
        player_visit(&traveller, demo_at(i));
        vec3s start = traveller.body.feet;
        expect_at_most(demo_at(i)->name, fabsf(start.y - shot_stand(demo_at(i)).position.y), 0.5);
        for (int step = 0; step < 30; step++)
            player_step(&traveller, &(player_wishes){xy(0, 1), .runs = false}, 0.1f);
        expect_at_least("its walk", glms_vec3_distance(start, traveller.body.feet), 3);
    }

    player_visit(&traveller, &town_shot);
    run_to(&traveller, placement_point(great_hall_site(), xyz(0, 0, 9)));
    run_to(&traveller, great_hall_site().position);
    expect_at_most("error in height, on the hall's floor", fabsf(traveller.body.feet.y - great_hall_site().position.y),
                   0.03);
    traveller.yaw += PI / 2;
    player_step(&traveller, &(player_wishes){.zoom = -20}, 2);
    expect_at_most("the camera's distance, within its walls", traveller.clear_m, 5);

    player_visit(&traveller, &cave_shot);
    run_to(&traveller, placement_point(cave_site(), xyz(1.5f, 0, 10)));
    run_to(&traveller, placement_point(cave_site(), xyz(1.5f, 0, 28)));
    ql_point pearl = ql_object_transform(world, traveller.cast->pearl.ball).position;
    expect_at_most("the pearl's distance", hypot(pearl.x - traveller.body.feet.x, pearl.z - traveller.body.feet.z), 1);
}
