// Baked light, against formulas; and the life of a bake.
#include "display.h"
#include "model_files.h"
#include "world_files.h"

#include <glob.h>
#include <string.h>
#include <unistd.h>

enum {
    SIDE = 32
};

static void use_folder(const char *name, float texel_m, int paths)
{
    set("bake.folder", "%s", test_path(name));
    set("bake.texel_m", "%g", texel_m);
    set("bake.paths", "%d", paths);
    set("bake.stale", "fail");
    set("gi.mode", "baked");
}

static void bake_as(const char *name)
{
    ql_error error = {0};
    expect_success(ql_world_bake(world, &(ql_bake_desc){.set = name}, &error), &error);
}

static double light_in(ql_view *view)
{
    shot picture = shoot(view, QL_AOV_RADIANCE);
    return mean_of(&picture, 1);
}

// A hut 2 m each way with walls of 4 cm, on a ground that runs on under them.
static void add_hut(ql_material material, vector origin)
{
    const double out = 1.04;
    const vector boxes[][2] = {{{-2.5, -0.2, -2.5}, {2.5, 0, 2.5}}, {{-out, 2, -out}, {out, 2.04, out}},
                               {{-out, 0, -out}, {-1, 2, out}},     {{1, 0, -out}, {out, 2, out}},
                               {{-1, 0, -out}, {1, 2, -1}},         {{-1, 0, 1}, {1, 2, out}}};
    for (size_t i = 0; i < COUNT_OF(boxes); i++)
        add_box(material, add_scaled(origin, boxes[i][0], 1), add_scaled(origin, boxes[i][1], 1));
}

static ql_object add_ball(ql_material material, vector centre, float radius_m)
{
    return add_object(make_sphere(48), material, (ql_transform){centre, .scale = {radius_m, radius_m, radius_m}});
}

// The share of a level point's sky that a level rectangle hides, which is `height` above it and has a corner there.
static double corner_factor(double x, double z, double height)
{
    double along_x = hypot(x, height);
    double along_z = hypot(z, height);
    return (x / along_x * atan(z / along_x) + z / along_z * atan(x / along_z)) / (2 * M_PI);
}

static double square_factor(vector point, vector centre, double half_m)
{
    vector way = subtract(centre, point);
    double sum = 0;
    for (int i = 0; i < 4; i++)
        sum += corner_factor(half_m + (i % 2 ? way.x : -way.x), half_m + (i / 2 ? way.z : -way.z), way.y);
    return sum;
}

TEST(baking_keeps_daylight_out_of_a_hut_with_walls_thinner_than_a_texel)
{
    const vector far_away = {3e6, 200, -5e6};
    add_hut(lambert(0.8f), far_away);
    set("sky.color", "1000,1000,1000");
    use_folder("hut", 0.25f, 8);
    bake_as(NULL);

    add_ball(lambert(0.8f), add_scaled(far_away, (vector){-0.7, 0.3, -0.7}, 1), 0.28f);
    ql_view *inside = add_view(64, 64, add_scaled(far_away, (vector){0.9, 1.2, 0.9}, 1),
                               add_scaled(far_away, (vector){-1, 0.8, -1}, 1));
    shot picture = shoot(inside, QL_AOV_RADIANCE);
    double brightest = 0;
    for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++)
        brightest = worse(brightest, value_at(&picture, pixel, 1));
    expect_at_most("brightest pixel, as a share of daylight", brightest / 800, 0.002);

    ql_view *outside =
        add_view(8, 8, add_scaled(far_away, (vector){2.1, 0.3, 2}, 1), add_scaled(far_away, (vector){2, 0, 2}, 1));
    expect_at_least("share of daylight outside", light_in(outside) / 800, 0.8);
}

// The walls have a radiance of 2.
TEST(baking_lights_the_level_and_what_comes_later_in_both_pipelines)
{
    add_hut(make_material(
                (ql_material_desc){.base_color = {0.5f, 0.5f, 0.5f, 1}, .specular = QL_NONE, .emission = {1, 1, 1}}),
            (vector){0});
    use_folder("glow", 0.5f, 32);
    bake_as(NULL);

    ql_view *view = add_view(SIDE, SIDE, (vector){0, 1, 0.5}, (vector){0, 1, 0});
    for (int is_forward = 0; is_forward < 2; is_forward++) {
        set("pipeline", is_forward ? "forward" : "deferred");
        expect_at_most("error of the walls", fabs(light_in(view) / 2 - 1), 0.02);
    }

    set("pipeline", "deferred");
    for (int is_blended = 0; is_blended < 2; is_blended++) {
        ql_material_desc grey = {
            .base_color = {0.25f, 0.25f, 0.25f, 0.999f}, .specular = QL_NONE, .blended = is_blended};
        ql_object card = add_wall(make_material(grey), (vector){0, 1, 0}, 0.5);
        expect_at_most("error of a guest", fabs(light_in(view) / 0.5 - 1), 0.05);
        ql_object_destroy(world, card);
    }
}

// Under an even sky and over a black ground, a white ball has half of one plus its normal's rise; and a little from the
// band of sky beyond the ground's edge.
static double ball_light(vector normal)
{
    double band = atan(0.5 * (1 + normal.y) / 6.7);
    return (1 + normal.y) / 2 + 2 * band * hypot(normal.x, normal.z) / M_PI;
}

TEST(baking_has_no_seams_on_a_ball_at_any_level_of_detail)
{
    add_floor(glow(0), (vector){0}, 6);
    add_ball(lambert(1), (vector){0, 0.5, 0}, 0.5f);
    set("sky.color", "1,1,1");
    use_folder("ball", 0.4f, 64);
    bake_as(NULL);

    ql_view *view = add_view(96, 96, (vector){1.2, 1.2, 1}, (vector){0, 0.5, 0});
    uint64_t triangles[2];
    for (int is_coarse = 0; is_coarse < 2; is_coarse++) {
        set("lod.error_px", is_coarse ? "4" : "0");
        shot normals = shoot(view, QL_AOV_NORMAL);
        shot picture = shoot(view, QL_AOV_RADIANCE);
        triangles[is_coarse] = ql_renderer_stats(renderer).triangles_drawn;
        double worst = 0;
        double step = 0;
        double last = NAN;
        for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++) {
            vector normal = vector_at(&normals, pixel);
            double error =
                length(normal) > 0.5 && normal.y < 0.999 ? value_at(&picture, pixel, 1) - ball_light(normal) : NAN;
            worst = fmax(worst, fabs(error));
            step = fmax(step, fabs(error - last));
            last = error;
        }
        expect_at_most("error", worst, 0.1);
        expect_at_most("step between pixels", step, 0.04);
    }
    expect_at_most("share of the triangles", (double)triangles[1] / (double)triangles[0], 0.25);
}

// A floor is lit by a small panel, 45 degrees up toward +X.
TEST(baking_turns_its_light_with_a_normal_map)
{
    ql_object floor = add_floor(lambert(1), (vector){0}, 1);
    add_box(glow(1), (vector){1, 1, -0.6}, (vector){2, 2, 0.6});
    use_folder("lean", 0.5f, 128);
    bake_as(NULL);

    ql_view *view = add_plan_view(8, 0.3f, 0.5);
    double flat = light_in(view);
    for (int way = -1; way <= 1; way += 2) {
        const double tilt = way * radians(20);
        const uint8_t texel[] = {(uint8_t)(128 + 127 * sin(tilt)), 128, (uint8_t)(128 + 127 * cos(tilt)), 255};
        ql_texture bumps = make_texture((ql_texture_desc){1, 1, texel, .kind = QL_TEXTURE_NORMAL});
        ql_object_set_material(world, floor,
                               make_material((ql_material_desc){.specular = QL_NONE, .normal_texture = bumps}));
        expect_at_most("error of the gain", fabs(light_in(view) / flat - (cos(tilt) + sin(tilt))), 0.15);
    }
}

static void expect_stale(ql_view *view, const char *words)
{
    ql_error error = {0};
    shoot(view, QL_AOV_RADIANCE);
    assert_false(ql_world_check_bake(world, &error));
    if (!strstr(error.message, words))
        fail_msg("\"%s\" is not in: %s", words, error.message);
}

static void expect_fresh(ql_view *view)
{
    ql_error error = {0};
    shoot(view, QL_AOV_RADIANCE);
    expect_success(ql_world_check_bake(world, &error), &error);
}

TEST(baking_names_what_no_longer_matches)
{
    add_floor(lambert(1), (vector){0}, 1);
    ql_object crate = add_floor(lambert(0.1f), (vector){0, 1, 0}, 0.5);
    ql_light lamp = ql_light_create(world, &(ql_light_desc){.position = {3, -4, 5}});
    set("sky.color", "1,1,1");
    use_folder("stale", 1, 16);
    set("bake.stale", "keep");
    ql_view *view = add_plan_view(8, 0.3f, 0.5);
    expect_stale(view, "default.qlset");
    bake_as(NULL);
    expect_fresh(view);

    ql_object_set_position(world, crate, (vector){9, 1, 0});
    expect_stale(view, "at 0.00, 1.00, 0.00 has moved");
    set("bake.stale", "dynamic");
    expect_at_least("light that stands in", light_in(view), 0.95);
    set("bake.stale", "keep");
    ql_object_set_position(world, crate, (vector){0, 1, 0});
    expect_fresh(view);
    expect_at_most("baked light", light_in(view), 0.93);

    set("sky.color", "1,2,1");
    expect_stale(view, "the sky has changed");
    set("sky.color", "1,1,1");

    ql_object shed = add_floor(lambert(1), (vector){7, 0, 0}, 1);
    expect_fresh(view);
    set("bake.folder", "%s", test_path("stale"));
    expect_stale(view, "at 7.00, 0.00, 0.00 is new");
    ql_object_destroy(world, shed);

    ql_light_destroy(world, lamp);
    set("bake.folder", "%s", test_path("stale"));
    expect_stale(view, "the lamp at 3.00, -4.00, 5.00");

    ql_object_set_material(world, crate, lambert(0.6f));
    set("bake.folder", "%s", test_path("stale"));
    expect_stale(view, "at 0.00, 1.00, 0.00 has moved, changed");

    ql_error error = {0};
    set("bake.stale", "fail");
    assert_false(ql_view_capture(view, QL_AOV_RADIANCE, &(ql_picture){0}, &error));
    assert_non_null(strstr(error.message, "is stale"));
}

static void use_plain_panorama(uint8_t red, uint8_t blue)
{
    ql_error error = {0};
    uint8_t pixels[] = {red, 0, blue, 255, red, 0, blue, 255};
    expect_success(ql_picture_save(&(ql_picture){QL_AOV_DISPLAY, 2, 1, 4, pixels}, test_path("plain.png"), &error),
                   &error);
    set("sky.panorama", "%s", test_path("plain.png"));
}

TEST(baking_is_stale_under_another_panorama_or_over_another_ground)
{
    add_floor(lambert(1), (vector){0}, 1);
    use_folder("skies", 1, 4);
    set("bake.stale", "keep");
    set("sky.mode", "auto");
    ql_view *view = add_plan_view(8, 1, 1);
    use_plain_panorama(200, 20);
    bake_as(NULL);
    expect_fresh(view);
    use_plain_panorama(20, 200);
    expect_stale(view, "the sky has changed");

    set("sky.mode", "physical");
    bake_as(NULL);
    expect_fresh(view);
    set("sky.ground_color", "0.8,0.1,0.1");
    expect_stale(view, "the sky has changed");
}

TEST(baking_blends_sets_by_their_weights)
{
    add_floor(lambert(1), (vector){0}, 1);
    use_folder("sets", 1, 4);
    set("sky.color", "0,8,0");
    bake_as("day");
    set("sky.color", "0,2,0");
    bake_as("night");

    ql_view *view = add_plan_view(8, 1, 1);
    set("bake.sets", "night, day:0");
    expect_at_most("error at night", fabs(light_in(view) - 2), 0.03);
    set("bake.sets", "day:1,night:3");
    expect_at_most("error at dusk", fabs(light_in(view) - 3.5), 0.05);

    const char *const wrong[] = {
        "day,day", "day:0", "day:-1", "day:", "../day", "day,", "day night", "a,b,c,d,e,f,g,h,i"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(ql_setting_check("bake.sets", wrong[i], NULL));
}

static bool note_progress(void *user, const ql_bake_progress *progress)
{
    *(ql_bake_progress *)user = *progress;
    return true;
}

static bool stop_after_a_region(__attribute__((unused)) void *user, const ql_bake_progress *progress)
{
    return progress->regions_done == 0;
}

// A roofed path that runs through three regions.
TEST(baking_in_shards_or_resumed_gives_the_same_and_regions_stream)
{
    add_strip(lambert(1), (vector){0}, 70, 1, 0);
    add_box(glow(0), (vector){-35, 0.5, -0.5}, (vector){35, 0.6, 0.5});
    set("sky.color", "1,1,1");
    use_folder("whole", 0.25f, 4);
    bake_as(NULL);
    ql_view *view =
        add_view_through(256, 3, (ql_camera){{0, 0.3, 0}, {-0.70710678f, 0, 0, 0.70710678f}, .ortho_height_m = 0.75f});
    shot whole = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("light under the roof", mean_of(&whole, 1), 0.5);

    ql_bake_progress last;
    use_folder("shards", 0.25f, 4);
    for (uint32_t shard = 3; shard-- > 0;) {
        assert_true(ql_world_bake(world, &(ql_bake_desc){NULL, shard, 3, .progress = note_progress, &last}, NULL));
        assert_int_equal(last.regions_absent, shard);
        assert_int_equal(access(test_path("shards/default.qlset"), F_OK) == 0, shard == 0);
    }
    shot sharded = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("difference of shards", largest_difference(&whole, &sharded), 1e-4);

    // A finer bake that is stopped leaves the old one whole; resumed, it replaces it.
    use_folder("shards", 0.25f, 5);
    assert_false(ql_world_bake(world, &(ql_bake_desc){.progress = stop_after_a_region}, NULL));
    shot kept = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("difference after a stop", largest_difference(&whole, &kept), 1e-4);
    assert_true(ql_world_bake(world, &(ql_bake_desc){.resume = true, .progress = note_progress, &last}, NULL));
    assert_int_equal(last.regions_kept, 1);
    glob_t files;
    assert_int_equal(glob(test_path("shards/*.qlregion"), 0, NULL, &files), 0);
    assert_int_equal(files.gl_pathc, 3);
    globfree(&files);

    // What is not loaded has the open sky.
    use_folder("whole", 0.25f, 4);
    set("stream.distance_m", "1");
    show_light_as_it_is();
    for (int way = -1; way <= 1; way += 2) {
        ql_camera camera = ql_view_camera(view);
        camera.position.x = 9.0 * way;
        ql_view_set_camera(view, &camera);
        shot near = shoot(view, QL_AOV_RADIANCE);
        expect_at_most("light under the eye", value_at(&near, 256 + 128, 1), 0.5);
        expect_at_least("light in another region", value_at(&near, 256 + 128 - 90 * way, 1), 0.99);
    }
}

TEST(baking_keeps_still_shadows_past_the_cascades_and_guests_receive_them)
{
    add_floor(lambert(1), (vector){0}, 5);
    add_box(glow(0), (vector){0, 6, -3}, (vector){6, 6.1, 3});
    add_sun((vector){0.001, 1, 0}, (float)M_PI);
    use_folder("mask", 0.5f, 4);
    bake_as(NULL);

    set("shadows.distance_m", "2");
    add_floor(lambert(1), (vector){3, 0.5, 0}, 0.3);
    ql_view *view = add_view(64, 32, (vector){0, 30, 40}, (vector){0});
    ql_camera camera = ql_view_camera(view);
    camera.fov_degrees = 3;
    ql_view_set_camera(view, &camera);
    add_floor(glow(0), (vector){0, 31, 41}, 0.01); // So that the cascades start at the eye.
    shot picture = shoot(view, QL_AOV_RADIANCE);
    double worst = 0;
    for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++) {
        double x = floor_at(&picture, pixel).x;
        worst = fabs(x) > 0.8 ? worse(worst, value_at(&picture, pixel, 1) - (x < 0)) : worst;
    }
    expect_at_most("error", worst, 0.03);

    set("gi.mode", "off");
    set("shadows.fields", "false");
    expect_at_least("light with no bake", light_in(view), 0.99);
}

static ql_view *load_fixture(void)
{
    load_world(world, TEST_FILES "/version-1/baked.world.json");
    return add_view_through(48, 24,
                            (ql_camera){{1, 0.5, 0}, {-0.70710678f, 0, 0, 0.70710678f}, .ortho_height_m = 1.9f});
}

// Its two floors, of which the first has UVs of its own, are under a glowing square.
static void expect_fixture_lit(ql_view *view)
{
    shot picture = shoot(view, QL_AOV_RADIANCE);
    double worst = 0;
    for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++)
        worst =
            worse(worst, value_at(&picture, pixel, 1) - square_factor(floor_at(&picture, pixel), (vector){1, 1, 0}, 1));
    expect_at_most("error", worst, 0.04);
}

TEST(baking_of_version_1_opens_with_its_lightmaps_and_its_reflections)
{
    ql_view *view = load_fixture();
    expect_fixture_lit(view);

    // A mirror shows the square as it was baked, and not this guest that now hides it.
    add_box(glow(0), (vector){-3, 0.8, -3}, (vector){5, 0.9, 3});
    add_floor(make_material((ql_material_desc){.metallic = 1, .roughness = QL_NONE}), (vector){1, 0.1, 0}, 0.4);
    set("probes.mode", "placed");
    shot picture = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("error in the mirror", fabs(value_at(&picture, 12 * 48 + 24, 1) - 1), 0.05);
}

TEST(baking_lays_a_lightmap_out_by_the_files_uvs_or_its_own)
{
    ql_view *view = load_fixture();
    shot pictures[2];
    for (int has_uvs = 0; has_uvs < 2; has_uvs++) {
        use_folder("uvs", 0.25f, 64);
        set("bake.file_uvs", "%d", has_uvs);
        bake_as(NULL);
        expect_fixture_lit(view);
        pictures[has_uvs] = shoot(view, QL_AOV_RADIANCE);
    }
    expect_at_least("difference of the layouts", largest_difference(&pictures[0], &pictures[1]), 1e-3);
}
