// Cached shadows must be those that drawing everything would give, and must spare that work.
#include "props.h"
#include "shot.h"

enum {
    POSTS = 400
};

static const vector toward_sun = {1, 1.2, 0.4};
static ql_object posts[POSTS];

static vector place_on_ground(void)
{
    vector place = {16 * random_signed(), 0, 0};
    place.z = 16 * random_signed();
    return place;
}

static ql_object add_post(vector foot)
{
    return add_box(lambert(0.5f), foot, add_scaled(foot, (vector){0.3, 1.2, 0.3}, 1));
}

static ql_light add_yard(bool has_lamps)
{
    set("exposure.mode", "manual");
    set("exposure.ev100", "2");
    set("lod.error_px", "0");
    add_floor(lambert(0.5f), (vector){0}, 200);
    for (int i = 0; i < POSTS; i++)
        posts[i] = add_post(place_on_ground());
    ql_light sun = add_sun(toward_sun, 3);
    for (int i = 0; has_lamps && i < 12; i++)
        ql_light_create(world, &(ql_light_desc){i % 3 ? QL_LIGHT_POINT : QL_LIGHT_SPOT,
                                                {3 * i - 16.5, 2, 4 * sin(i)},
                                                .intensity = 10,
                                                .range_m = 9});
    return sun;
}

static double shadow_triangles_in_frame(void)
{
    draw_frames(1);
    ql_renderer_wait(renderer, NULL);
    return (double)ql_renderer_stats(renderer).shadow_triangles_drawn;
}

// A new view has no cache.
static double pixels_unlike_uncached(ql_view *view)
{
    ql_view *fresh = add_view_through(128, 72, ql_view_camera(view));
    shot uncached = shoot(fresh, QL_AOV_RADIANCE);
    ql_view_destroy(fresh);

    shot cached = shoot(view, QL_AOV_RADIANCE);
    uint32_t unlike = 0;
    for (uint32_t i = 0; i < cached.pixel_count; i++)
        unlike += !(fabs(value_at(&cached, i, 1) - value_at(&uncached, i, 1)) <= 0.01);
    return unlike;
}

static void expect_cache_to_follow(const char *filter)
{
    set("shadows.filter", "%s", filter);
    add_yard(true);
    ql_material waving =
        make_material((ql_material_desc){.wave = {{0, 0.3f, 0}, {0.4f, 0, 0}, 1}, .double_sided = true});
    add_object(make_grid(6, NULL), waving, (ql_transform){.position = {2, 1.4, 0}});
    ql_view *view = add_view(128, 72, (vector){0}, (vector){1, 0, 0});

    double worst = 0;
    for (int frame = 0; frame < 100; frame++) {
        ql_view_look_at(view, (vector){0.12 * frame - 6, 4, 9}, (vector){6 * sin(0.08 * frame), 0, 0});
        ql_world_advance(world, frame < 60 ? 0.05 : 0);
        for (int i = 0; frame < 24 && i < 30; i++) // They settle later.
            ql_object_set_position(
                world, posts[i], add_scaled(ql_object_transform(world, posts[i]).position, (vector){0.15, 0, 0.1}, 1));
        for (int i = 0; frame % 5 == 2 && i < 6; i++) {
            ql_object_destroy(world, posts[30 + frame + i]);
            posts[30 + frame + i] = add_post(place_on_ground());
        }

        draw_frames(1);
        if (frame % 9 == 0)
            worst = worse(worst, pixels_unlike_uncached(view));
    }
    expect_at_most("pixels that differ", worst, 0);
}

TEST(shadow_cache_equals_a_fresh_drawing_as_things_move_come_and_go)
{
    expect_cache_to_follow("pcss");
}

TEST(shadow_cache_equals_a_fresh_drawing_with_the_variance_filter)
{
    expect_cache_to_follow("variance");
}

TEST(shadow_cache_draws_only_what_has_changed)
{
    set("aa.mode", "none"); // Jitter finds a few more tiles that are needed.
    add_yard(true);
    ql_view *view = add_view(128, 72, (vector){0, 4, 9}, (vector){0});
    double whole = shadow_triangles_in_frame();
    expect_at_least("triangles at first", whole, 12 * POSTS);
    for (int i = 0; i < POSTS; i++) {
        ql_transform same = ql_object_transform(world, posts[i]);
        ql_object_set_transform(world, posts[i], &same);
    }
    expect_at_most("with every transform set again", shadow_triangles_in_frame(), 0);

    double most = 0;
    double last = 0;
    for (int frame = 0; frame < 20; frame++) {
        ql_object_set_position(world, posts[0], (vector){0.002 * frame, 0, 2});
        last = shadow_triangles_in_frame();
        most = worse(most, last);
    }
    expect_at_most("share drawn when one starts to move", most / whole, 0.35);
    expect_at_most("copies of the one that moves", last / 12, 4 + 12 * 3); // Cascades, and the faces of lamps.

    for (int frame = 0; frame < 70; frame++)
        draw_frames(1);
    ql_object_set_position(world, posts[1], (vector){150, 0, 150});
    draw_frames(3);
    ql_object_set_position(world, posts[1], (vector){151, 0, 150});
    expect_at_most("once it has settled, and another moves out of sight", shadow_triangles_in_frame(), 0);

    set("shadows.lamps", "0");
    double total = 0;
    for (int frame = 1; frame <= 20; frame++) {
        ql_view_look_at(view, (vector){0.05 * frame, 4, 9}, (vector){0.05 * frame, 0, 0});
        total += shadow_triangles_in_frame();
    }
    expect_at_most("mean share drawn while walking", total / 20 / whole, 0.03);
}

// The shadow of a roof that moves far away, as the last frame shows it.
static uint32_t frames_with_a_moved_shadow(const char *interval)
{
    start_world();
    set("shadows.far_interval", "%s", interval);
    set("exposure.mode", "manual");
    set("exposure.ev100", "2");
    add_floor(lambert(0.5f), (vector){0}, 400);
    add_wall(lambert(0.5f), (vector){0, 40, -300}, 40);
    add_sun((vector){1, 0, 1}, 3);
    ql_object card = add_wall(lambert(0.5f), (vector){40, 40, -260}, 10);
    ql_view *view = add_view(96, 54, (vector){0, 2, 0}, (vector){0, 40, -300});
    draw_frames(1);

    uint32_t moved = 0;
    shot last = read_last_frame(view);
    for (int frame = 1; frame <= 12; frame++) {
        ql_object_set_position(world, card, (vector){40, frame % 2 ? 20 + frame : 60 - frame, -260});
        draw_frames(1);
        shot now = read_last_frame(view);
        double change = 0;
        for (uint32_t i = 0; i < now.pixel_count; i++)
            if (i % 96 < 50)
                change = worse(change, value_at(&now, i, 1) - value_at(&last, i, 1));
        moved += change > 30;
        last = now;
    }
    ql_view_destroy(view);
    return moved;
}

TEST(shadow_cache_moves_far_shadows_every_frame_unless_told_otherwise)
{
    expect_at_least("frames in 12, by default", frames_with_a_moved_shadow("1"), 12);
    expect_at_most("at an interval of 4", frames_with_a_moved_shadow("4"), 5);
}

// Shadows fall toward the eye, so the posts behind it shade nothing in view.
TEST(shadow_cache_leaves_out_what_lies_behind_an_eye_that_faces_a_moving_sun)
{
    set("aa.mode", "none");
    ql_light sun = add_yard(false);
    ql_light_update(world, sun, &(ql_light_desc){QL_LIGHT_SUN, .direction = {0, -0.2f, 1}, .intensity = 3});
    ql_view *view = add_view(128, 72, (vector){0, 2, -11}, (vector){0, 0, -19});
    double whole = shadow_triangles_in_frame();
    double last = 0;
    for (int frame = 1; frame <= 4; frame++) {
        ql_light_update(world, sun,
                        &(ql_light_desc){QL_LIGHT_SUN, .direction = {0.05f * frame, -0.2f, 1}, .intensity = 3});
        last = shadow_triangles_in_frame();
    }
    expect_at_most("share of the triangles", last / whole, 0.85);

    shot moving = read_last_frame(view);
    draw_frames(1);
    shot resting = read_last_frame(view);
    expect_at_most("difference from whole maps", largest_difference(&moving, &resting), 2);
}
