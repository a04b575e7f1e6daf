// Where frames go: the window, a host's image, a texture, and back to the CPU.
#include "display.h"
#include "host.h"

#include <stdlib.h>
#include <string.h>

static ql_material coloured_glow(ql_rgb color)
{
    return make_material((ql_material_desc){.base_color = {0, 0, 0, 1}, .specular = QL_NONE, .emission = color});
}

// A view of nothing but a sky of one colour, in a world of its own.
static ql_view *add_sky_view(ql_renderer *owner, const char *color, ql_view_desc desc)
{
    ql_world *own = ql_world_create(owner, NULL);
    const char *const settings[][2] = {{"sky.mode", "color"},       {"sky.color", color},
                                       {"film.tone_map", "none"},   {"exposure.mode", "manual"},
                                       {"exposure.ev100", "0.526"}, {"raster.split_px", "8"}};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        assert_true(ql_world_set(own, settings[i][0], settings[i][1], NULL));
    return ql_view_create(own, &desc);
}

static void expect_pixel(const uint8_t *found, int r, int g, int b)
{
    expect_at_most("steps", fmax(abs(found[0] - r), fmax(abs(found[1] - g), abs(found[2] - b))), 1);
}

TEST(surfaces_compose_views_in_an_image_of_the_host_on_its_device)
{
    host_device host = host_open();
    ql_renderer *guest = start_renderer((ql_renderer_desc){.vulkan = &host.handles});
    assert_ptr_equal(ql_renderer_vulkan(guest).device, host.handles.device);
    add_sky_view(guest, "1,0,0", (ql_view_desc){.area = {0, 0, 0.5f, 1}});
    ql_view *right = add_sky_view(guest, "0,0.5,0", (ql_view_desc){.area = {0.5f, 0, 0.5f, 1}});
    add_sky_view(guest, "0,0,1", (ql_view_desc){.area = {0.25f, 0, 0.5f, 0.25f}});

    // 0.5 is 188 in sRGB, whether the format encodes it or the renderer does.
    const VkFormat formats[] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB};
    uint8_t pixels[16][41][4];
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        host_draw(&host, guest, (ql_vulkan_image){.format = formats[i], .width = 41, .height = 16}, pixels);
        expect_pixel(pixels[8][20], 255, 0, 0);
        expect_pixel(pixels[8][21], 0, 188, 0);
        expect_pixel(pixels[15][40], 0, 188, 0);
        expect_pixel(pixels[3][21], 0, 0, 255);
    }
    assert_int_equal(ql_view_size(right).width, 20);
    assert_true(ql_view_rect(right).x == 21);

    ql_view_set_paused(right, true);
    host_draw(&host, guest, (ql_vulkan_image){.format = formats[0], .width = 41, .height = 16}, pixels);
    expect_pixel(pixels[8][21], 0, 0, 0);

    ql_error error = {0};
    assert_false(ql_renderer_draw_to(guest, &(ql_vulkan_image){1, VK_FORMAT_R8_UINT, 4, 4}, &error));
    assert_non_null(strstr(error.message, "format"));
    ql_renderer_destroy(guest);
    host_close(&host);
}

static ql_screen_size measure_window(void *window)
{
    return *(ql_screen_size *)window;
}

TEST(surfaces_follow_a_window_that_is_resized_and_minimised)
{
    if (!host_has_headless_surfaces())
        skip();

    ql_screen_size window = {64, 40, 2, 1};
    ql_renderer *shown =
        start_renderer((ql_renderer_desc){.surface = {&window, host_create_headless_surface, measure_window}});
    ql_view *view = add_sky_view(shown, "0,1,0", (ql_view_desc){0});
    assert_int_equal(ql_view_size(view).width, 64);
    assert_true(ql_view_rect(view).width == 32);

    const uint32_t widths[] = {64, 64, 64, 64, 64, 64, 33, 0, 0, 80, 80};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        ql_error error = {0};
        window.width = widths[i];
        ql_window_set_vsync(shown, i < 10);
        expect_success(ql_renderer_draw(shown, &error), &error);

        ql_picture picture;
        expect_success(ql_view_read(view, &picture, &error), &error);
        assert_int_equal(picture.width, widths[i] ? widths[i] : 33);
        expect_pixel(picture.bytes, 0, 255, 0);
        ql_picture_free(&picture);
    }
    ql_renderer_destroy(shown);
}

static bool refuse_surface(__attribute__((unused)) void *window, __attribute__((unused)) void *instance,
                           uint64_t *surface)
{
    *surface = 0;
    return false;
}

TEST(surfaces_that_cannot_be_made_say_why)
{
    ql_error error = {0};
    assert_null(ql_renderer_create(&(ql_renderer_desc){.surface.create = refuse_surface}, &error));
    assert_non_null(strstr(error.message, "measure"));
    assert_null(ql_renderer_create(&(ql_renderer_desc){.surface = {NULL, refuse_surface, measure_window}}, &error));
    assert_non_null(strstr(error.message, "window"));

    assert_null(ql_view_create(world, &(ql_view_desc){.area = {0, 0, 640, 360}}));
    expect_fault("shares");
}

TEST(surfaces_give_reads_back_in_order_without_waiting)
{
    show_light_as_it_is();
    set("aa.mode", "none");
    ql_view *view = add_plan_view(8, 1, 1);
    ql_error error = {0};
    assert_false(ql_view_start_read(view, &error));

    for (int i = 0; i < 16; i++) {
        set("sky.color", "%g,0,0", i / 16.0);
        draw_frames(1);
        expect_success(ql_view_start_read(view, &error), &error);
    }
    assert_false(ql_view_start_read(view, &error));
    assert_int_equal(error.status, QL_ERROR_LIMIT);

    ql_picture picture;
    for (int i = 0; i < 15; i++) {
        if (i == 8)
            read_last_frame(view); // Everything before it has then arrived.
        expect_success(ql_view_finish_read(view, i < 8, &picture, &error), &error);
        assert_non_null(picture.bytes);
        shot taken = shot_from(view, &picture);
        expect_at_most("error in the frame's sky", fabs(light_at(&taken, 0, 0) - i / 16.0), 0.015);
    }
}

TEST(surfaces_show_this_frame_of_a_view_on_a_material)
{
    show_light_as_it_is();
    set("aa.mode", "none");
    ql_view *room = add_plan_view(16, 2, 1);
    ql_world *room_world = world;

    start_world();
    show_light_as_it_is();
    set("aa.mode", "none");
    ql_object card = add_floor(coloured_glow((ql_rgb){0.5f, 0, 0}), (vector){-1, 0, 0}, 1);
    ql_view *camera = add_plan_view(64, 2, 1);
    ql_texture feed = ql_view_texture(camera);
    ql_world *filmed_world = world;

    world = room_world;
    add_floor(
        make_material((ql_material_desc){.base_color = {0, 0, 0, 1}, .emission = {1, 1, 1}, .emission_texture = feed}),
        (vector){0}, 1);
    for (int side = -1; side <= 1; side += 2) {
        ql_object_set_position(filmed_world, card, (vector){side, 0, 0});
        ql_view_resize(camera, side < 0 ? 64 : 50, side < 0 ? 64 : 50);
        draw_frames(1);
        shot picture = read_last_frame(room);
        expect_at_most("error where the card is", fabs(light_at(&picture, 8 * 16 + 8 + 4 * side, 0) - 0.5), 0.02);
        expect_at_most("where it is not", light_at(&picture, 8 * 16 + 8 - 4 * side, 0), 0.01);
    }

    ql_texture_destroy(renderer, feed);
    expect_fault("belongs to a view");
    ql_view_destroy(camera);
    draw_frames(1);
    shot picture = read_last_frame(room);
    expect_at_least("the last picture stays", light_at(&picture, 8 * 16 + 12, 0), 0.48);
}
