// Light from panoramas and the physical sky, and the skies that a world gets by default.
#include "props.h"
#include "shot.h"

#include <stdlib.h>
#include <unistd.h>

static const vector toward_sun = {0.5, 0.7071, -0.5};
static const double sun_lux = 50000;

// Lopsided, so that a mirrored or turned panorama gives other values.
static double smooth_radiance(vector direction)
{
    return 1000 + 500 * direction.x + 300 * direction.y - 150 * direction.z;
}

// The cosine lobe keeps two thirds of a linear term.
static double smooth_ambient(vector normal)
{
    return smooth_radiance(scaled(normal, 2.0 / 3));
}

static void use_panorama(bool has_sun)
{
    const uint32_t width = 512;
    const uint32_t height = 256;
    ql_picture picture = {QL_AOV_RADIANCE, width, height, 3, .values = scratch(width * height, 3 * sizeof(float))};
    uint32_t sun_column = (uint32_t)((0.5 + atan2(toward_sun.x, -toward_sun.z) / (2 * M_PI)) * width);
    uint32_t sun_row = (uint32_t)(acos(toward_sun.y) / M_PI * height);

    for (uint32_t i = 0; i < width * height * 3; i++) {
        uint32_t column = i / 3 % width;
        uint32_t row = i / 3 / width;
        double bearing = 2 * M_PI * ((column + 0.5) / width - 0.5);
        double polar = M_PI * (row + 0.5) / height;
        double radiance = smooth_radiance((vector){sin(polar) * sin(bearing), cos(polar), -sin(polar) * cos(bearing)});
        if (has_sun && column == sun_column && row == sun_row)
            radiance += sun_lux * width * height / (2 * M_PI * M_PI * sin(polar));
        picture.values[i] = (float)radiance;
    }

    char path[] = "/tmp/qianli-panorama-XXXXXX.exr";
    assert_int_equal(close(mkstemps(path, 4)), 0);
    ql_error error = {0};
    bool is_set = ql_picture_save(&picture, path, &error) && ql_world_set(world, "sky.panorama", path, &error);
    unlink(path);
    expect_success(is_set, &error);
    set("sky.mode", "auto");
}

// What a white floor would show under the sky as a camera sees it, summed over the top half of a cube.
static double integrate_seen_sky(void)
{
    const uint32_t size = 48;
    const vector axes[] = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    double lux = 0;
    for (size_t face = 0; face < COUNT_OF(axes); face++) {
        ql_camera camera = {{0, 1, 0}, ql_quat_look(narrowed(axes[face])), .fov_degrees = 90};
        shot sky = shoot(add_view_through(size, size, camera), QL_AOV_RADIANCE);
        for (uint32_t i = 0; i < sky.pixel_count; i++) {
            vector direction = ray_at(&sky, i).direction;
            double steradians = 4.0 / sky.pixel_count / pow(length(direction), 3);
            if (value_at(&sky, i, 2) < 1e6) // Not the sun's disc.
                lux += value_at(&sky, i, 2) * fmax(unit(direction).y, 0) * steradians;
        }
    }
    return lux / M_PI;
}

static shot shoot_floor(void)
{
    return shoot(add_plan_view(1, 0.1f, 0.5), QL_AOV_RADIANCE);
}

TEST(sky_panorama_is_seen_the_right_way_round)
{
    use_panorama(false);
    shot sky = shoot(add_view(40, 30, (vector){0}, (vector){1, 0.5, 1}), QL_AOV_RADIANCE);
    double worst = 0;
    for (uint32_t i = 0; i < sky.pixel_count; i++)
        worst = worse(worst, value_at(&sky, i, 1) / smooth_radiance(unit(ray_at(&sky, i).direction)) - 1);
    expect_at_most("relative error", worst, 0.01);
}

TEST(sky_panorama_lights_matt_and_mirror_surfaces)
{
    use_panorama(false);
    set("sky.intensity", "2");
    const vector normals[] = {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}, {-0.48, -0.6, 0.64}};
    ql_material mirror = make_material((ql_material_desc){.metallic = 1, .roughness = QL_NONE});
    ql_mesh square = make_grid(1, NULL);

    for (size_t i = 0; i < 2 * COUNT_OF(normals); i++) {
        vector normal = normals[i / 2];
        ql_quat facing = ql_quat_multiply(ql_quat_look(narrowed(normal)), ql_quat_from_axis((ql_vec3){1, 0, 0}, -90));
        ql_object surface = add_object(square, i % 2 ? mirror : lambert(1), (ql_transform){.rotation = facing});
        shot picture = shoot(add_view(1, 1, normal, (vector){0}), QL_AOV_RADIANCE);

        double expected = 2 * (i % 2 ? smooth_radiance(normal) : smooth_ambient(normal));
        expect_at_most(i % 2 ? "mirror" : "matt", error_from(&picture, 1, expected), 0.02);
        ql_object_destroy(world, surface);
    }
}

TEST(sky_panorama_sun_casts_a_shadow_that_turns_with_it)
{
    use_panorama(true);
    add_floor(lambert(1), (vector){0}, 4);
    add_floor((ql_material){0}, (vector){0, M_SQRT2, 0}, 0.5);
    ql_view *quarters = add_plan_view(2, 4, 0.5);

    for (int degrees = 0; degrees < 360; degrees += 90) {
        set("sky.rotation_degrees", "%d", degrees);
        vector toward = rotated(ql_quat_from_axis((ql_vec3){0, 1, 0}, (float)degrees), toward_sun);
        shot floor = shoot(quarters, QL_AOV_RADIANCE);
        double worst = 0;
        for (uint32_t i = 0; i < floor.pixel_count; i++) {
            bool is_lit = dot(floor_at(&floor, i), toward) > -0.5;
            double expected = smooth_ambient((vector){0, 1, 0}) + is_lit * sun_lux * toward.y / M_PI;
            worst = worse(worst, value_at(&floor, i, 1) / expected - 1);
        }
        expect_at_most("relative error", worst, 0.02);

        shot disc =
            shoot(add_view(33, 33, (vector){0, 2, 0}, add_scaled((vector){0, 2, 0}, toward, 1)), QL_AOV_RADIANCE);
        assert_true(value_at(&disc, disc.pixel_count / 2, 1) > 1e6);
    }
}

TEST(sky_physical_lights_the_floor_as_it_is_seen)
{
    set("sky.mode", "physical");
    add_floor(lambert(1), (vector){0}, 4);
    add_floor((ql_material){0}, scaled(toward_sun, 1), 0.2); // Keeps the sun itself off the middle.
    add_sun(toward_sun, 100000);

    shot floor = shoot_floor();
    expect_at_most("relative error", error_from(&floor, 2, integrate_seen_sky()), 0.02);
}

TEST(sky_is_day_by_default_and_night_with_only_lamps)
{
    set("sky.mode", "auto");
    add_floor(lambert(1), (vector){0}, 4);
    shot day = shoot_floor();
    expect_at_least("lux by day", M_PI * value_at(&day, 0, 1), 50000);
    expect_at_most("lux by day", M_PI * value_at(&day, 0, 1), 130000);

    ql_light lamp = ql_light_create(world, &(ql_light_desc){.position = {50, 1, 0}, .range_m = 1});
    shot night = shoot_floor();
    expect_at_least("lux by night", M_PI * value_at(&night, 0, 1), 0.001);
    expect_at_most("lux by night", M_PI * value_at(&night, 0, 1), 1);

    ql_light_destroy(world, lamp);
    add_sun((vector){0, 1, 0}, 100);
    shot own_sun = shoot_floor();
    expect_at_least("lux under its own sun", M_PI * value_at(&own_sun, 0, 1), 100);
    expect_at_most("lux under its own sun", M_PI * value_at(&own_sun, 0, 1), 140);
}
