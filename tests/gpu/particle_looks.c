// How particles are drawn.
#include "props.h"
#include "specks.h"

#include <string.h>

// A square that hides `opacity` of what is behind it.
static ql_emitter_desc card(vector place, float size_m, ql_rgb emission, float opacity)
{
    ql_emitter_desc desc = glowing_speck(place, size_m);
    desc.texture = white_texture();
    desc.color = (ql_rgba){1, 1, 1, opacity};
    desc.emission = emission;
    desc.additive = 0;
    return desc;
}

static vector middle_of(ql_view *view)
{
    shot picture = shoot(view, QL_AOV_RADIANCE);
    return vector_at(&picture, picture.height / 2 * picture.width + picture.width / 2);
}

static void expect_color(vector found, vector expected, double share)
{
    expect_at_most("error of the colour", length(subtract(found, expected)) / length(expected), share);
}

TEST(particles_are_laid_in_order_of_depth_from_either_side)
{
    // More than one batch of a tile, in no order.
    enum {
        COUNT = 600
    };
    const ql_emitter_desc model = card((vector){0}, 2, (ql_rgb){0}, 1.0f / 128);
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t place = i * 259 % COUNT;
        ql_emitter_desc desc = model;
        desc.transform.position.z = -(double)place / COUNT;
        desc.emission = (ql_rgb){place < COUNT / 2, place % 2, place >= COUNT / 2};
        add_emitter(desc);
    }

    ql_view *views[] = {add_view(9, 9, (vector){0, 0, 5}, (vector){0}),
                        add_view(9, 9, (vector){0, 0, -5}, (vector){0})};
    ql_picture pictures[2];
    ql_error error = {0};
    expect_success(ql_views_capture(views, 2, QL_AOV_RADIANCE, pictures, &error), &error);
    for (uint32_t side = 0; side < 2; side++) {
        vector expected = {0};
        for (uint32_t rank = 0; rank < COUNT; rank++) {
            uint32_t place = side ? COUNT - 1 - rank : rank;
            expected = add_scaled(expected, (vector){place < COUNT / 2, place % 2, place >= COUNT / 2},
                                  pow(127.0 / 128, rank) / 128);
        }
        shot picture = shot_from(views[side], &pictures[side]);
        expect_color(vector_at(&picture, 40), expected, 1e-4);
    }
}

TEST(particles_lie_between_layers_and_fade_before_a_wall_in_both_pipelines)
{
    add_wall(make_material((ql_material_desc){{0, 0, 0, 1}, .emission = {0, 0, 8}}), (vector){0}, 4);
    ql_material pane = make_material((ql_material_desc){{0, 0, 0, 0.25f}, .emission = {0, 4, 0}, .blended = true});
    add_wall(pane, (vector){0, 0, 0.2}, 4);
    add_wall(pane, (vector){0, 0, 2}, 4);
    add_emitter(card((vector){0, 0, -0.5}, 2, (ql_rgb){99, 99, 99}, 1));
    ql_emitter_desc between = card((vector){0, 0, 1}, 2, (ql_rgb){16, 0, 0}, 0.5f);
    between.soft_m = 2;
    add_emitter(between);

    ql_view *view = add_front_view(5, 1, (vector){0});
    for (int is_forward = 0; is_forward < 2; is_forward++) {
        set("pipeline", is_forward ? "forward" : "deferred");
        expect_color(middle_of(view), (vector){0.75 * 0.25 * 16, 1 + 0.75 * 0.75, 8 * pow(0.75, 3)}, 0.003);
    }
}

TEST(particles_take_sun_lamp_sky_shadow_and_fog)
{
    set("sky.color", "0,0,50");
    set("shadows.resolution", "256");
    ql_light_create(world, &(ql_light_desc){QL_LIGHT_SUN, .color = {1, 0, 0}, .intensity = 1000});
    ql_light_create(world,
                    &(ql_light_desc){.position = {0, 0, 20}, .color = {0, 1, 0}, .intensity = 4e4f, .no_shadow = true});
    add_floor(lambert(0), (vector){0, -3, 0}, 4);
    ql_emitter_desc desc = card((vector){0}, 1.2f, (ql_rgb){0}, 1);
    desc.color = (ql_rgba){0.5f, 0.5f, 0.5f, 1};
    desc.unlit = false;
    add_emitter(desc);

    // The light that docs/particles.md gives, on a small sprite and on a large one.
    const vector lit = {0.5 * 1000 * 0.5 / M_PI, 0.5 * 100 * 0.8 / M_PI, 0.5 * 50};
    ql_view *views[] = {add_front_view(5, 2, (vector){0}), add_front_view(5, 0.1f, (vector){0})};
    expect_color(middle_of(views[0]), lit, 0.01);
    assert_float_equal(middle_of(views[1]).x / lit.x, 1, 0.01);
    add_box(lambert(0), (vector){-2, 2, -2}, (vector){2, 2.1, 2});
    expect_color(middle_of(views[0]), (vector){0, lit.y, lit.z}, 0.01);
    expect_at_most("sun on a large one in the shade", middle_of(views[1]).x, 0.01);

    start_world();
    set("fog.density", "0.1");
    set("fog.height_falloff", "0");
    set("air.shafts", "off");
    add_emitter(card((vector){0}, 1, (ql_rgb){100, 100, 100}, 1));
    assert_float_equal(middle_of(add_front_view(5, 1, (vector){0})).x, 100 * exp(-1), 0.3);
}

TEST(particles_in_a_closed_room_take_its_light_and_not_the_skys)
{
    set("sky.color", "0,0,100");
    set("gi.mode", "dynamic");
    add_box(make_material(
                (ql_material_desc){{0, 0, 0, 1}, .specular = QL_NONE, .emission = {10, 0, 0}, .double_sided = true}),
            (vector){-12, -12, -12}, (vector){12, 12, 12});
    ql_emitter_desc desc = card((vector){0}, 1.2f, (ql_rgb){0}, 1);
    desc.color = (ql_rgba){0.5f, 0.5f, 0.5f, 1};
    desc.unlit = false;
    add_emitter(desc);
    expect_color(middle_of(add_front_view(5, 2, (vector){0})), (vector){5, 0, 0}, 0.01);
}

TEST(particles_blend_a_flipbooks_frames_along_its_motion)
{
    // A red bar in the first frame is green, and 8 of 32 texels further right, in the second.
    uint8_t *sheet = scratch((size_t)64 * 32, 4);
    for (size_t i = 0; i < (size_t)64 * 32; i++)
        if (i % 64 / 4 == 2 || i % 64 / 4 == 12)
            memcpy(sheet + 4 * i, (uint8_t[]){i % 64 < 32 ? 255 : 0, i % 64 < 32 ? 0 : 255, 0, 255}, 4);
    ql_emitter_desc desc = glowing_speck((vector){0}, 3.2f);
    desc.texture = make_texture((ql_texture_desc){64, 32, sheet, .exact = true});
    desc.flipbook = (ql_flipbook){2, 1, .motion_scale = 0.25f};
    ql_emitter book = add_emitter(desc);

    ql_view *view = add_front_view(32, 3.2f, (vector){0});
    ql_world_set_time(world, 2.5);
    shot plain = shoot(view, QL_AOV_RADIANCE);
    assert_float_equal(light_in(&plain, 0), 0.75 * 0.4 * 3.2, 0.01);
    assert_float_equal(light_in(&plain, 1), 0.25 * 0.4 * 3.2, 0.01);
    assert_float_equal(centre_of_light(&plain, 0).x, -0.6, 0.005);
    assert_float_equal(centre_of_light(&plain, 1).x, 0.2, 0.005);

    desc.flipbook.motion_texture =
        make_texture((ql_texture_desc){1, 1, (uint8_t[]){255, 128, 0, 255}, QL_TEXTURE_DATA, .exact = true});
    ql_emitter_update(world, book, &desc);
    shot moved = shoot(view, QL_AOV_RADIANCE);
    assert_float_equal(centre_of_light(&moved, 0).x, -0.4, 0.005);
    assert_float_equal(centre_of_light(&moved, 1).x, -0.4, 0.005);
}

TEST(particles_make_ribbons_with_no_seams_streaks_and_flat_squares)
{
    ql_view *view = add_front_view(64, 8, (vector){0});
    ql_emitter_desc desc = card((vector){0, -3, 0}, 1, (ql_rgb){1, 1, 1}, 0.5f);
    desc.launch.speed_mps = 5;
    desc.kind = QL_PARTICLE_TRAIL;
    desc.trail_s = 0.8f;
    ql_emitter source = add_emitter(desc);

    // Each is 1 m by 4, and ends 2 m up.
    ql_world_set_time(world, 1.0001);
    for (uint32_t kind = 0; kind < 3; kind++) {
        shot picture = shoot(view, QL_AOV_RADIANCE);
        double brightest = 0;
        for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++)
            brightest = worse(brightest, value_at(&picture, pixel, 0));
        assert_float_equal(brightest, 0.5, 1e-3);
        assert_float_equal(light_in(&picture, 0), 0.5 * 4, 0.01);
        assert_float_equal(centre_of_light(&picture, 0).y, 0, 0.01);

        desc.kind = kind == 0 ? QL_PARTICLE_RIBBON : QL_PARTICLE_BILLBOARD;
        desc.rate_per_s = kind == 0 ? 10 : 0;
        desc.duration_s = 0.85f;
        desc.transform.position.y = kind == 0 ? -3 : -5;
        desc.stretch_s = 0.6f;
        ql_emitter_update(world, source, &desc);
    }

    desc = card((vector){0}, 4, (ql_rgb){1, 1, 1}, 1);
    desc.kind = QL_PARTICLE_FLAT;
    desc.transform.rotation = ql_quat_from_axis((ql_vec3){1, 0, 0}, 30);
    ql_emitter_update(world, source, &desc);
    shot picture = shoot(view, QL_AOV_RADIANCE);
    assert_float_equal(light_in(&picture, 0), 16 * sin(radians(30)), 0.05);
}

TEST(particles_far_smaller_than_a_pixel_keep_their_light)
{
    ql_emitter_desc desc = glowing_speck((vector){0}, 0.01f);
    desc.burst = 60000;
    desc.launch.volume_m = (ql_vec3){3, 3, 3};
    add_emitter(desc);
    shot picture = shoot(add_front_view(64, 4, (vector){0}), QL_AOV_RADIANCE);
    assert_float_equal(light_in(&picture, 0) / (60000 * disc_area(0.01)), 1, 0.03);
}

TEST(particles_leave_no_smear_under_taa)
{
    set("exposure.mode", "manual");
    set("sky.color", "2000,2000,2000");
    const float sizes_m[] = {0.3f, 4};
    for (size_t i = 0; i < COUNT_OF(sizes_m); i++) {
        ql_emitter_desc desc = glowing_speck((vector){0, -3, 0}, sizes_m[i]);
        desc.launch.speed_mps = 15;
        desc.emission = (ql_rgb){20000, 20000, 20000};
        ql_emitter source = add_emitter(desc);
        ql_view *view = add_front_view(64, 6.4f, (vector){0});
        for (uint32_t frame = 0; frame < 12; frame++) {
            ql_world_advance(world, 1.0 / 60);
            draw_frames(1);
        }

        shot live = read_last_frame(view);
        shot still = shoot(view, QL_AOV_DISPLAY);
        double sums[2] = {0};
        double heights[2] = {0};
        for (uint32_t pixel = 0; pixel < live.pixel_count; pixel++) {
            for (uint32_t which = 0; which < 2; which++) {
                const shot *picture = which ? &still : &live;
                double added = value_at(picture, pixel, 1) - value_at(picture, 0, 1);
                sums[which] += added > 2 ? added : 0;
                heights[which] += added > 2 ? added * ray_at(picture, pixel).origin.y : 0;
            }
        }
        expect_at_least("light", sums[1], 300);
        expect_at_most("its lag, in frames", fabs(heights[1] / sums[1] - heights[0] / sums[0]) / 0.25, i ? 0.8 : 0.1);
        assert_float_equal(sums[0] / sums[1], 1.1, 0.25);
        ql_emitter_destroy(world, source);
        ql_view_destroy(view);
    }
}
