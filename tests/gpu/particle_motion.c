// How particles are born and move.
#include "props.h"
#include "specks.h"
#include "world_files.h"

static const ql_vec3 gravity = {0, -9.81f, 0};

static shot shoot_at(ql_view *view, double time_s)
{
    ql_world_set_time(world, time_s);
    return shoot(view, QL_AOV_RADIANCE);
}

static void expect_light_at(const shot *picture, uint32_t channel, double x, double y, double within_m)
{
    vector found = centre_of_light(picture, channel);
    expect_at_most("metres from its place", hypot(found.x - x, found.y - y), within_m);
}

TEST(particles_follow_a_parabola_and_drag_far_from_the_origin)
{
    const vector start = {4e7, 1e5, -3e6};
    ql_emitter_desc thrown = glowing_speck(start, 0.8f);
    thrown.transform.rotation = ql_quat_from_axis((ql_vec3){0, 0, 1}, -30);
    thrown.launch.speed_mps = 6;
    thrown.forces.acceleration = gravity;
    thrown.emission = (ql_rgb){1, 0, 0};
    add_emitter(thrown);
    thrown.forces.drag_per_s = 2;
    thrown.emission = (ql_rgb){0, 1, 0};
    add_emitter(thrown);

    const double time_s = 1.107;
    shot picture = shoot_at(add_front_view(80, 8, start), time_s);
    double up_mps = 6 * cos(radians(30));
    double coasted_s = (1 - exp(-2 * time_s)) / 2;
    expect_light_at(&picture, 0, start.x + 3 * time_s, start.y + up_mps * time_s - 9.81 / 2 * time_s * time_s, 0.003);
    expect_light_at(&picture, 1, start.x + 3 * coasted_s, start.y + (up_mps + 9.81 / 2) * coasted_s - 9.81 / 2 * time_s,
                    0.003);
    assert_float_equal(light_in(&picture, 0) / disc_area(0.8), 1, 0.01);
}

TEST(particles_are_the_same_for_the_same_seed_however_the_time_is_reached)
{
    ql_emitter_desc desc = {.seed = 7,
                            .rate_per_s = 900,
                            .life_s = 1.5f,
                            .life_variation = 0.5f,
                            .launch = {{1, 1, 1}, true, .speed_mps = 3, .speed_variation = 0.8f, .spread_degrees = 60},
                            .forces = {gravity, 0.5f, .turbulence = 9, .swirl = 2},
                            .collision = {.floor = true, .floor_m = -1, .bounce = 0.5f},
                            .size_m = 0.5f,
                            .emission = {1, 1, 1},
                            .curves.emission = {{0, {1, 0, 0}}, {1, {0, 0, 1}}},
                            .unlit = true};
    ql_emitter source = add_emitter(desc);
    ql_view *view = add_front_view(32, 6, (vector){0});
    shot at_once = shoot_at(view, 3.3);
    expect_at_least("light", mean_of(&at_once, 0), 0.03);

    for (uint32_t frame = 1; frame < 12; frame++)
        shoot_at(view, 0.29 * frame);
    shot by_frames = shoot_at(view, 3.3);
    expect_at_most("difference after frames", largest_difference(&at_once, &by_frames), 0);

    desc.seed++;
    ql_emitter_update(world, source, &desc);
    shot other = shoot_at(view, 3.3);
    expect_at_least("difference for another seed", largest_difference(&at_once, &other), 0.2);
}

TEST(particles_come_at_their_rate_follow_their_curves_and_end)
{
    ql_emitter_desc desc = glowing_speck((vector){0}, 1);
    desc.rate_per_s = 40;
    desc.burst = 10;
    desc.life_s = 1;
    desc.duration_s = 2;
    desc.curves = (ql_life_curves){.size = {{0, 1}, {1, 3}}, .opacity = {{0.2f, 1}, {1, 0}}};
    ql_emitter source = add_emitter(desc);
    ql_view *view = add_front_view(48, 4, (vector){0});

    // Bursts come at 0, 0.25 and so on to 1.75.
    const double times_s[] = {0.1, 1.6, 2.4};
    for (size_t i = 0; i < COUNT_OF(times_s); i++) {
        double expected = 0;
        for (uint32_t burst = 0; burst < 8; burst++) {
            double age_s = times_s[i] - 0.25 * burst;
            expected += age_s >= 0 && age_s < 1 ? 10 * disc_area(1 + 2 * age_s) * fmin((1 - age_s) / 0.8, 1) : 0;
        }
        shot picture = shoot_at(view, times_s[i]);
        assert_float_equal(light_in(&picture, 0) / expected, 1, 0.005);
    }
    shoot_at(view, 3.01);
    assert_false(ql_emitter_exists(world, source));

    desc = glowing_speck((vector){0}, 1);
    desc.burst = 2000;
    ql_emitter_set_flow(world, add_emitter(desc), 0.25f);
    shot picture = shoot_at(view, 4);
    assert_float_equal(light_in(&picture, 0) / disc_area(1), 500, 60);
}

TEST(particles_bounce_on_a_floor_and_on_the_world_alike)
{
    add_box(lambert(0.5f), (vector){0.5, -1, -1}, (vector){3, 0, 1});
    ql_emitter_desc desc = glowing_speck((vector){-1, 2.2, 0}, 0.4f);
    desc.forces.acceleration = gravity;
    desc.collision = (ql_collision){.floor = true, .bounce = 0.5f};
    desc.emission = (ql_rgb){1, 0, 0};
    add_emitter(desc);
    desc.transform.position.x = 1;
    desc.collision = (ql_collision){.world = true, .bounce = 0.5f};
    desc.emission = (ql_rgb){0, 1, 0};
    add_emitter(desc);
    desc.collision.kills = true;
    desc.emission = (ql_rgb){0, 0, 1};
    add_emitter(desc);

    // It falls 2 m, and rises a quarter of that in half the time. It turns up to a step early, which is 10 cm.
    ql_view *view = add_front_view(64, 4, (vector){0, 1, 0});
    shot top = shoot_at(view, 1.5 * sqrt(4 / 9.81));
    expect_light_at(&top, 0, -1, 0.7, 0.04);
    expect_light_at(&top, 1, 1, 0.7, 0.04);
    assert_float_equal(mean_of(&top, 2), 0, 0);

    shot rest = shoot_at(view, 4);
    expect_light_at(&rest, 0, -1, 0.2, 0.005);
    expect_light_at(&rest, 1, 1, 0.2, 0.005);
}

TEST(particles_are_left_along_a_parents_way_or_carried_with_it)
{
    ql_object cart = ql_object_create(world, &(ql_object_desc){.empty = true, .transform.position.x = 30});
    ql_emitter_desc desc = glowing_speck((vector){0, 1, 0}, 0.5f);
    desc.parent = cart;
    desc.rate_per_s = 10;
    desc.emission = (ql_rgb){1, 0, 0};
    ql_emitter smoke = add_emitter(desc);
    desc.local = true;
    desc.emission = (ql_rgb){0, 1, 0};
    add_emitter(desc);

    // It crosses the side of a cell at 4 m/s. Particles are born from 0 to 0.9 s.
    ql_view *view = add_front_view(64, 8, (vector){32, 0, 0});
    shoot_at(view, 0);
    ql_object_set_position(world, cart, (ql_point){33.8, 0, 0});
    shot picture = shoot_at(view, 0.95);
    expect_light_at(&picture, 0, 30 + 4 * 0.45, 1, 0.01);
    expect_light_at(&picture, 1, 33.8, 1, 0.01);

    ql_object_set_hidden(world, cart, true);
    picture = shoot_at(view, 0.95);
    assert_float_equal(mean_of(&picture, 0), 0, 0);

    ql_object_destroy(world, cart);
    picture = shoot_at(view, 5);
    expect_light_at(&picture, 0, 30 + 4 * 0.45, 1, 0.01);
    shoot_at(view, 11);
    assert_false(ql_emitter_exists(world, smoke));
}

TEST(particles_that_are_meshes_have_depth_velocity_and_shadows)
{
    ql_emitter_desc desc = glowing_speck((vector){-1, 2, 0}, 1);
    desc.transform.rotation = ql_quat_from_axis((ql_vec3){0, 0, 1}, -90);
    desc.launch.speed_mps = 2;
    desc.mesh = make_sphere(16);
    ql_emitter balls = add_emitter(desc);
    add_floor(lambert(0.5f), (vector){0}, 4);
    add_sun((vector){0, 1, 1}, 1000);
    set("shadows.resolution", "256");

    // Pixels are 0.2 m wide, and the ball is over the middle one at 0.5 s.
    const uint32_t middle = 15 * 31 + 15;
    ql_view *view = add_plan_view(31, 6.2f, 5);
    shot before = shoot_at(view, 0.1);
    ql_world_set_time(world, 0.5);
    shot velocities = shoot(view, QL_AOV_VELOCITY);
    assert_float_equal(value_at(&velocities, middle, 0), 4, 0.01);
    shot depths = shoot(view, QL_AOV_DEPTH);
    assert_float_equal(value_at(&depths, middle, 0), 2.5, 0.05);

    shot after = shoot_at(view, 0.5);
    expect_at_least("light before the shadow came", value_at(&before, middle - 10 * 31 + 1, 0), 100);
    expect_at_most("light in it", value_at(&after, middle - 10 * 31 + 1, 0), 1);
    expect_at_least("light where it was", value_at(&after, middle - 10 * 31 - 5, 0), 100);

    ql_emitter_destroy(world, balls);
    depths = shoot(view, QL_AOV_DEPTH);
    assert_float_equal(value_at(&depths, middle, 0), 5, 1e-3);
}

TEST(particles_in_a_world_file_are_saved_as_they_were_loaded_and_faults_are_named)
{
    ql_error error = {0};
    shot pictures[2];
    for (int round = 0; round < 2; round++) {
        start_world();
        load_world(world, round ? test_path("emitters.world.json") : TEST_FILES "/version-1/emitters.world.json");
        expect_success(round || ql_world_save(world, test_path("emitters.world.json"), NULL, &error), &error);
        pictures[round] = shoot_at(add_front_view(32, 6, (vector){0}), 1);
    }
    expect_at_least("light", mean_of(&pictures[0], 0), 0.01);
    expect_at_most("difference", largest_difference(&pictures[0], &pictures[1]), 0);

    const struct {
        ql_emitter_desc desc;
        const char *words;
    } faults[] = {{{.life_s = 500}, "`life_s`"},
                  {{.rate_per_s = 1e8f}, "at most 8388608 particles"},
                  {{.rate_per_s = 1e5f, .mesh = make_sphere(4)}, "at most 65536 meshes"},
                  {{.curves.size = {{0.5f, 1}, {0.2f, 1}}}, "must rise"},
                  {{.flipbook = {2, 2}}, "needs a `texture`"},
                  {{.local = true, .collision.floor = true}, "cannot collide"},
                  {{.forces.swirl = NAN}, "NaN"},
                  {{.texture = {99}}, "texture id"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        assert_true(ql_emitter_create(world, &faults[i].desc).id == 0);
        expect_fault(faults[i].words);
    }
}
