// Skins, morph targets and clips.
#include "arm.h"
#include "props.h"
#include "shot.h"
#include "world_files.h"

#include <stdio.h>

static const double eye_height_m = 3;

// How far along the arm the point above `x_m` is.
static double along_arm(double x_m, double bend_degrees, double swell)
{
    double along_m = 1;
    for (int step = 1; step < 30; step++)
        along_m += ldexp(arm_point(along_m, bend_degrees, swell).x < x_m ? 1 : -1, -step);
    return along_m;
}

static bool is_well_on_arm(vector point, double along_m)
{
    return fabs(point.z) < 0.45 && along_m > 0.02 && along_m < 1.98;
}

static double height_error_m(ql_view *view, double bend_degrees, double swell)
{
    shot depths = shoot(view, QL_AOV_DEPTH);
    double worst_m = 0;
    for (uint32_t i = 0; i < depths.pixel_count; i++) {
        vector point = floor_at(&depths, i);
        double along_m = along_arm(point.x, bend_degrees, swell);
        if (!is_well_on_arm(point, along_m))
            continue;

        double height_m = arm_point(along_m, bend_degrees, swell).y;
        ql_hit hit = {0};
        assert_true(ql_world_cast(world, &(ql_cast_desc){.ray = {{point.x, eye_height_m, point.z}, {0, -1, 0}}}, &hit));
        worst_m = worse(worse(worst_m, eye_height_m - value_at(&depths, i, 0) - height_m), hit.point.y - height_m);
    }
    return worst_m;
}

static double elbow_degrees(ql_object arm)
{
    ql_quat turn = ql_object_node_transform(world, arm, ql_object_find_node(world, arm, "elbow")).rotation;
    return 2 * atan2f(turn.z, turn.w) * 180 / M_PI;
}

TEST(animation_skins_and_morphs_as_the_formula_does_for_pictures_and_casts)
{
    set("lod.error_px", "0");
    ql_object arm = add_arm();
    ql_view *view = add_plan_view(64, 4.4f, eye_height_m);
    expect_at_most("at rest, metres", height_error_m(view, 0, 0), 1e-4);

    ql_object_play(world, arm, &(ql_play_desc){.clip = "bend"});
    ql_object_play(world, arm, &(ql_play_desc){.clip = "swell", .layer = 1});
    ql_world_set_time(world, 0.75);
    const char *modes[] = {"compute", "hardware"};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        set("raster.mode", "%s", modes[i]);
        expect_at_most(modes[i], height_error_m(view, 45, 0.75), 1e-3);
    }

    ql_object_set_morph(world, arm, ql_object_find_node(world, arm, "strip"), 0, 2);
    expect_at_most("with a morph set by hand", height_error_m(view, 45, 2), 1e-3);
    expect_at_most("top of its bounds", fabs(ql_object_bounds(world, arm).max.y - arm_point(2, 45, 2).y), 0.5);
}

static double height_at_m(double x_m)
{
    ql_hit hit = {0};
    assert_true(ql_world_cast(world, &(ql_cast_desc){.ray = {{x_m, eye_height_m, 0}, {0, -1, 0}}}, &hit));
    return hit.point.y;
}

TEST(animation_shows_casts_each_change_and_a_clock_that_goes_back)
{
    const double raised_m = arm_point(along_arm(1.4, 30, 0), 30, 0).y;
    ql_object gone = add_arm();
    ql_object arm = add_arm();
    assert_float_equal(height_at_m(1.4), 0, 1e-4);

    ql_object_play(world, gone, &(ql_play_desc){.clip = "bend"});
    ql_object_play(world, arm, &(ql_play_desc){.clip = "bend", .start_s = 0.5f});
    ql_object_destroy(world, gone);
    assert_float_equal(height_at_m(1.4), raised_m, 0.002);

    ql_world_set_time(world, 0.25);
    assert_float_equal(elbow_degrees(arm), 45, 0.01);
    ql_world_set_time(world, 0);
    assert_float_equal(height_at_m(1.4), raised_m, 0.002);
}

TEST(animation_gives_limbs_their_velocity)
{
    const double px_per_m = 20;
    set("lod.error_px", "0");
    ql_object_play(world, add_arm(), NULL);
    ql_view *view = add_plan_view(88, 4.4f, eye_height_m);
    ql_world_set_time(world, 0.5);
    shoot(view, QL_AOV_ID);
    ql_world_set_time(world, 0.75);
    shot velocities = shoot(view, QL_AOV_VELOCITY);

    double worst_px = 0;
    double fastest_px = 0;
    for (uint32_t i = 0; i < velocities.pixel_count; i++) {
        vector point = floor_at(&velocities, i);
        double along_m = along_arm(point.x, 45, 0);
        if (is_well_on_arm(point, along_m)) {
            worst_px =
                worse(worst_px, value_at(&velocities, i, 0) - (point.x - arm_point(along_m, 30, 0).x) * px_per_m);
            fastest_px = worse(fastest_px, value_at(&velocities, i, 0));
        }
    }
    expect_at_least("fastest, pixels", fastest_px, 2.5);
    expect_at_most("error, pixels", worst_px, 0.02);
}

TEST(animation_keeps_a_twisted_limbs_width_when_asked)
{
    ql_object arm = add_arm();
    ql_object_play(world, arm, &(ql_play_desc){.clip = "twist", .start_s = 1, .once = true});
    ql_view *view = add_view_through(64, 64, (ql_camera){.position = {1, 0, 3}, .ortho_height_m = 1.28f});
    for (int keeps = 0; keeps <= 1; keeps++) {
        ql_object_keep_volume(world, arm, keeps);
        shot depths = shoot(view, QL_AOV_DEPTH);
        double width_m = 0;
        for (uint32_t row = 0; row < depths.height; row++)
            width_m += value_at(&depths, row * depths.width + depths.width / 2, 0) > 0 ? 0.02 : 0;
        double expected_m = sin(radians(80)) * (keeps ? 1 : cos(radians(80)));
        expect_at_most("error in the elbow's width, metres", fabs(width_m - expected_m), 0.05);
        assert_int_equal(ql_world_cast(world, &(ql_cast_desc){.ray = {{1.01, 0.4, 3}, {0, 0, -1}}}, NULL), keeps);
    }
}

TEST(animation_fades_layers_and_masks_clips_in_each_object_apart)
{
    ql_object arm = add_arm();
    ql_object other = ql_object_create(world, &(ql_object_desc){.model = ql_object_model(world, arm)});
    const ql_play_desc held = {.clip = "bend", .start_s = 0.5f, .speed = QL_NONE};
    ql_object_play(world, other, &held);
    ql_object_play(world, arm, &held);
    ql_object_play(world, arm, &(ql_play_desc){.clip = "slide", .fade_s = 1});
    ql_world_set_time(world, 0.5);
    expect_at_most("half faded, degrees", fabs(elbow_degrees(arm) - 15), 0.01);
    expect_at_most("the other", fabs(elbow_degrees(other) - 30), 0.01);

    ql_object_play(world, other,
                   &(ql_play_desc){.clip = "bend", .layer = 2, .additive = true, .weight = 0.5f, .speed = 2});
    ql_object_play(world, other, &(ql_play_desc){.clip = "slide", .layer = 1, .mask = "elbow"});
    ql_world_set_time(world, 0.75);
    expect_at_most("with half of a layer added", fabs(elbow_degrees(other) - 45), 0.01);

    ql_object ring = ql_object_create(world, &(ql_object_desc){.empty = true, .transform.position = {1, 0, 0}});
    ql_object_attach(world, ring, other, ql_object_find_node(world, other, "elbow"), QL_KEEP_LOCAL);
    ql_object_stop(world, other, 2, 0);
    assert_true(ql_object_clip_time(world, other, 2) == -1);
    expect_at_most("what is attached, metres",
                   length(subtract(ql_object_world_transform(world, ring).position, arm_point(2, 30, 0))), 1e-5);

    ql_object_set_node_transform(world, other, ql_object_find_node(world, other, "elbow"),
                                 &(ql_transform){.rotation = ql_quat_from_axis((ql_vec3){0, 0, 1}, -20)});
    expect_at_most("overridden", fabs(elbow_degrees(other) + 20), 0.01);
    ql_object_play(world, other, &(ql_play_desc){.clip = "bnd"});
    expect_fault("\"bend\"");
}

TEST(animation_carries_what_is_attached_with_no_frame_drawn)
{
    ql_object arm = add_arm();
    ql_object_play(world, arm, &(ql_play_desc){.clip = "slide"});
    ql_object rider = add_arm();
    ql_object_attach(world, rider, arm, ql_object_find_node(world, arm, "elbow"), QL_KEEP_LOCAL);
    ql_object ring = ql_object_create(world, &(ql_object_desc){.empty = true, .parent = rider});

    ql_world_set_time(world, 0.1);
    expect_at_most("read, metres", fabs(ql_object_world_transform(world, ring).position.x - 1.1), 1e-5);

    ql_world_set_time(world, 0.2);
    uint32_t elbow = ql_object_find_node(world, rider, "elbow");
    expect_at_most("a node", fabs(ql_object_node_world_transform(world, rider, elbow).position.x - 2.2), 1e-5);

    ql_world_set_time(world, 0.3);
    ql_object_set_world_transform(world, ring, &(ql_transform){.position = {2, 0, 0}});
    expect_at_most("placed", fabs(ql_object_transform(world, ring).position.x - 0.7), 1e-5);

    ql_world_set_time(world, 0.4);
    ql_object_set_parent(world, ring, (ql_object){0}, QL_KEEP_WORLD);
    expect_at_most("dropped", fabs(ql_object_transform(world, ring).position.x - 2.1), 1e-5);

    ql_world_set_time(world, 0.5);
    ql_object_set_parent(world, ring, rider, QL_KEEP_WORLD);
    expect_at_most("picked up", fabs(ql_object_transform(world, ring).position.x - 0.6), 1e-5);
}

TEST(animation_gives_events_and_root_motion_from_another_files_clip)
{
    const float marks_s[] = {0.25f};
    ql_object arm = add_arm();
    ql_object source = add_arm();
    ql_object_play(world, arm,
                   &(ql_play_desc){"slide", ql_object_model(world, source), .root = "shoulder", .marks_s = marks_s, 1});
    ql_object_destroy(world, source);
    ql_world_set_time(world, 2.3);
    expect_at_most("travel, metres", fabs(ql_object_take_root_motion(world, arm).x - 2.3), 1e-5);
    expect_at_most(
        "left in the pose",
        fabs(ql_object_node_world_transform(world, arm, ql_object_find_node(world, arm, "shoulder")).position.x), 1e-5);

    ql_clip_event event;
    for (int i = 0; i < 5; i++) {
        assert_true(ql_world_next_clip_event(world, &event) && event.object.id == arm.id);
        assert_int_equal(event.mark, i % 2 ? QL_CLIP_END : 0);
    }
    assert_false(ql_world_next_clip_event(world, &event));
}

TEST(animation_poses_what_a_mirror_shows_from_off_screen)
{
    set("reflections.mode", "traced");
    ql_object_play(world, add_arm(), &(ql_play_desc){.start_s = 1, .once = true});
    add_floor(make_material((ql_material_desc){.metallic = 1, .roughness = QL_NONE}), (vector){0, -1, 0}, 3);
    shot mirrored = shoot(add_plan_view(44, 4.4f, -0.5), QL_AOV_RADIANCE);

    double tip_m = arm_point(2, 60, 0).x;
    double worst = 0;
    for (uint32_t i = 0; i < mirrored.pixel_count; i++) {
        vector point = floor_at(&mirrored, i);
        if (fabs(point.z) < 0.35 && point.x > 0.15 && fabs(point.x - tip_m) > 0.15)
            worst = worse(worst, value_at(&mirrored, i, 1) - (point.x < tip_m));
    }
    expect_at_most("error", worst, 0.1);
}

TEST(animation_is_loaded_from_a_world_file_and_saved_to_one)
{
    write_arm();
    load_world(world, write_world("arms.world.json",
                                  "'objects': [{'model': 'arm.gltf', 'play': [{'clip': 'bend', 'start_s': 0.25}],"
                                  "'nodes': [{'name': 'strip', 'morphs': [{'weight': 1}]}]}]"));
    ql_world_set_time(world, 0.5);
    ql_error error = {0};
    expect_success(ql_world_save(world, test_path("saved.world.json"), NULL, &error), &error);

    start_world();
    load_world(world, test_path("saved.world.json"));
    set("lod.error_px", "0");
    expect_at_most("metres", height_error_m(add_plan_view(32, 4.4f, eye_height_m), 45, 1), 1e-3);
}
