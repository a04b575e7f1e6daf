// Camera paths.
#include "harness.h"
#include "vector.h"

static ql_camera_path add_path(const ql_camera_key *keys, uint32_t count, bool loop, bool ease)
{
    return ql_camera_path_create(world, &(ql_camera_path_desc){keys, count, loop, ease});
}

static double x_at(ql_camera_path path, double time_s)
{
    return ql_camera_path_at(world, path, time_s).position.x;
}

TEST(camera_path_through_points_of_a_circle_follows_it_and_loops)
{
    const double radius_m = 10;
    ql_camera_key keys[13];
    for (int i = 0; i < 13; i++) {
        double angle = i % 12 * M_PI / 6;
        keys[i] = (ql_camera_key){i,
                                  .camera.position = {1e6 + radius_m * sin(angle), 0, radius_m * cos(angle)},
                                  .has_target = i < 6,
                                  {1e6, 0, 0}};
        keys[i].camera.rotation = ql_quat_from_axis((ql_vec3){0, 1, 0}, (float)(i % 12 * 30));
    }

    ql_camera_path path = add_path(keys, COUNT_OF(keys), true, false);
    double worst_m = 0;
    double worst_degrees = 0;
    for (int step = -50; step < 300; step++) {
        double angle = step * 0.1 * M_PI / 6;
        ql_camera camera = ql_camera_path_at(world, path, step * 0.1);
        worst_m = worse(
            worst_m, hypot(camera.position.x - 1e6 - radius_m * sin(angle), camera.position.z - radius_m * cos(angle)));
        worst_degrees = worse(
            worst_degrees, remainder(2 * atan2f(camera.rotation.y, camera.rotation.w) - angle, 2 * M_PI) * 180 / M_PI);
    }
    expect_at_most("metres off the circle, where straight lines are 0.34", worst_m, 0.03);
    expect_at_most("degrees off its middle", worst_degrees, 0.2);
}

TEST(camera_path_holds_eases_and_keeps_an_even_speed_between_uneven_keys)
{
    const ql_camera_key even[] = {
        {0}, {1, .camera.position.x = 2}, {5, .camera.position.x = 10, .camera.fov_degrees = 20}};
    ql_camera_path path = add_path(even, 3, false, false);
    assert_true(fabs(x_at(path, 0.5) - 1) + fabs(x_at(path, 2) - 4) < 1e-9);
    assert_true(x_at(path, -1) == 0 && x_at(path, 9) == 10);
    assert_true(ql_camera_path_at(world, path, 0.7).fov_degrees == 60);
    assert_true(fabsf(ql_camera_path_at(world, path, 3).fov_degrees - 40) < 6);
    expect_at_most("metres in the first hundredth of a second, eased", x_at(add_path(even, 3, false, true), 0.01),
                   0.001);

    const ql_camera_key held[] = {{0}, {1, .camera.position.x = 5}, {3, .camera.position.x = 5}, {.time_s = 4}};
    assert_true(x_at(add_path(held, 4, false, false), 1.5) == 5);

    const ql_camera_key twins[] = {{.time_s = 2e9}, {.time_s = 2e9}};
    assert_int_equal(ql_camera_path_create(world, &(ql_camera_path_desc){twins, 2}).id, 0);
    expect_fault("later than the one before");
}
