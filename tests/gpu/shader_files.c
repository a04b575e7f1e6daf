// Users' shaders as files and text: errors, reloading and misuse.
#include "display.h"
#include "glsl.h"
#include "host.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char grey_pass[] = "vec3 ql_shade_pixel(ql_pixel p) { return vec3(0.2); }";

static void expect_words(const ql_error *error, const char *words)
{
    if (!strstr(error->message, words))
        fail_msg("\"%s\" lacks \"%s\"", error->message, words);
}

static void expect_refusal(ql_shader_desc desc, const char *words)
{
    ql_error error = {0};
    assert_int_equal(ql_shader_create(renderer, &desc, &error).id, 0);
    expect_words(&error, words);
}

TEST(shader_errors_name_the_file_and_the_line)
{
    const char *bad = "\xef\xbb\xbf#version 450\r\n// 千里\r\n/* two\r\nlines */\r\nvec3 ql_shade_pixel(ql_pixel p)\r\n"
                      "{ return missing; }";
    expect_refusal((ql_shader_desc){write_shader_file("bad one.glsl", bad)}, "/bad one.glsl:6: error: 'missing'");
    expect_refusal((ql_shader_desc){.text = bad}, "shader:6: error: 'missing'");
    expect_refusal((ql_shader_desc){"C:\\game\\\"mine\"", bad}, "C:\\game\\?mine?:6: error");

    write_shader_file("inner.glsl", "\xef\xbb\xbf\n\nfloat broken() { return nothing; }");
    const char *outer = "#include \"inner.glsl\"\nvec3 ql_shade_pixel(ql_pixel p) { return vec3(0); }";
    expect_refusal((ql_shader_desc){write_shader_file("outer.glsl", outer)}, "-shaders/inner.glsl:3: error: 'nothing'");
    expect_refusal((ql_shader_desc){.text = "\n#include \"absent.glsl\""}, "shader:2: error");
    expect_refusal((ql_shader_desc){write_shader_file("loop.glsl", "#include \"loop.glsl\"\n")}, "include itself");

    expect_refusal((ql_shader_desc){"absent.glsl"}, "absent.glsl: ");
    expect_refusal((ql_shader_desc){.text = ""}, "defines either ql_shade_pixel");
    expect_refusal((ql_shader_desc){.text = "vec3 ql_shade_pixel(vec2 uv) { return vec3(0); }"}, "its parameters");
    expect_refusal((ql_shader_desc){0}, "give a `path` or `text`");

    const size_t too_many = (1 << 20) + 1;
    expect_refusal((ql_shader_desc){.text = memset(scratch(too_many + 1, 1), ' ', too_many)}, "at most a megabyte");
}

TEST(shader_calls_name_their_misuse)
{
    ql_error error = {0};
    assert_int_equal(ql_shader_create(NULL, &(ql_shader_desc){.text = grey_pass}, &error).id, 0);
    expect_words(&error, "`renderer` is NULL");
    assert_int_equal(ql_shader_create(renderer, NULL, &error).id, 0);
    expect_words(&error, "`desc` is NULL");

    ql_view *view = add_plan_view(8, 8, 5);
    ql_shader shader = make_shader(grey_pass);
    ql_view_set_passes(NULL, NULL, 1);
    ql_view_set_passes(view, NULL, 1);
    expect_fault("`passes` is NULL");
    ql_view_set_passes(view, (ql_pass_desc[QL_MOST_PASSES + 1]){0}, QL_MOST_PASSES + 1);
    expect_fault("at most 8");
    ql_view_set_passes(view, &(ql_pass_desc){shader, 2}, 1);
    expect_fault("ql_pass_stage");
    ql_view_set_passes(view, &(ql_pass_desc){shader, .inputs.parameters[7].w = NAN}, 1);
    expect_fault("NaN");
    ql_view_set_passes(view, &(ql_pass_desc){shader, .inputs.textures[3] = {77}}, 1);
    expect_fault("texture id is stale");

    ql_shader_destroy(renderer, shader);
    ql_shader_destroy(renderer, shader);
    expect_fault("shader id is stale");
    ql_view_set_passes(view, &(ql_pass_desc){shader}, 1);
    expect_fault("shader id is stale");
    assert_false(ql_shader_reload(renderer, shader, NULL, &error));
    expect_words(&error, "ql_shader_reload: the shader id is stale");
    assert_false(ql_shader_check(renderer, shader, &error));
    expect_words(&error, "ql_shader_check: the shader id is stale");
}

static double shown_value(ql_view *view)
{
    draw_frames(1);
    shot picture = read_last_frame(view);
    return value_at(&picture, 0, 0);
}

// Every frame until the new value shows must show the old one.
static void expect_change(ql_view *view, double from, double to)
{
    const int most_frames = 3000;
    double value = from;
    for (int i = 0; i < most_frames && value == from; i++) {
        usleep(10000);
        value = shown_value(view);
    }
    expect_at_most("after the change, error", fabs(value - to), 0);
}

TEST(shader_reloads_when_its_files_change_and_keeps_the_last_good_version)
{
    write_shader_file("level.glsl", "const float level = 0.2;");
    const char *path = write_shader_file(
        "watched.glsl", "#include \"level.glsl\"\nvec3 ql_shade_pixel(ql_pixel p) { return vec3(level); }");
    ql_error error = {0};
    ql_shader watched = ql_shader_create(renderer, &(ql_shader_desc){path}, &error);
    ql_shader fixed = ql_shader_create(renderer, &(ql_shader_desc){path, .no_watch = true}, &error);
    ql_view *view = add_plan_view(8, 8, 5);
    ql_view *other = add_plan_view(8, 8, 5);
    ql_view_set_passes(view, &(ql_pass_desc){watched, QL_PASS_DISPLAY}, 1);
    ql_view_set_passes(other, &(ql_pass_desc){fixed, QL_PASS_DISPLAY}, 1);
    assert_true(shown_value(view) == 51);

    write_shader_file("level.glsl", "const float level = 0.40;");
    expect_change(view, 51, 102);
    assert_true(shown_value(other) == 51);
    assert_true(ql_shader_reload(renderer, fixed, NULL, &error));
    expect_change(other, 51, 102);

    write_shader_file("level.glsl", "\nconst float level = oops;");
    shot still = shoot(view, QL_AOV_DISPLAY);
    assert_true(value_at(&still, 0, 0) == 102 && shown_value(view) == 102);
    assert_false(ql_shader_check(renderer, watched, &error));
    expect_words(&error, "level.glsl:2: error");
    expect_logged_error();

    write_shader_file("level.glsl", "const float level = 0.6;");
    still = shoot(view, QL_AOV_DISPLAY);
    assert_true(value_at(&still, 0, 0) == 153 && ql_shader_check(renderer, watched, NULL));

    assert_false(ql_shader_reload(renderer, watched, "void", &error));
    expect_logged_error();
    assert_true(shown_value(view) == 153 && ql_shader_reload(renderer, watched, grey_pass, &error));
    expect_change(view, 153, 51);
    assert_true(ql_shader_reload(renderer, watched, NULL, &error));
    expect_change(view, 51, 153);
    ql_shader_destroy(renderer, watched);
    ql_shader_destroy(renderer, fixed);
}

static int64_t size_in_archive(__attribute__((unused)) void *user, const char *path)
{
    return strcmp(path, "packed/grey.glsl") == 0 ? (int64_t)strlen(grey_pass) : -1;
}

static bool read_from_archive(void *text, __attribute__((unused)) const char *path, void *bytes, size_t size)
{
    return memcpy(bytes, text, size) != NULL;
}

TEST(shader_error_shows_in_the_window_until_it_is_mended)
{
    host_device host = host_open();
    ql_renderer *guest = start_renderer(
        (ql_renderer_desc){.vulkan = &host.handles, .files = {(void *)grey_pass, size_in_archive, read_from_archive}});
    ql_shader shader = ql_shader_create(guest, &(ql_shader_desc){"packed/grey.glsl"}, NULL);
    assert_int_not_equal(shader.id, 0);

    uint8_t pixels[32][160][4];
    const ql_vulkan_image image = {.format = VK_FORMAT_R8G8B8A8_UNORM, .width = 160, .height = 32};
    for (int is_mended = 0; is_mended < 2; is_mended++) {
        assert_int_equal(ql_shader_reload(guest, shader, is_mended ? grey_pass : "", NULL), is_mended);
        host_draw(&host, guest, image, pixels);
        int reddened = 0;
        int lettered = 0;
        for (uint32_t i = 0; i < image.width * image.height; i++) {
            reddened += pixels[i / image.width][i % image.width][0] > 80;
            lettered += pixels[i / image.width][i % image.width][1] > 128;
        }
        assert_true(is_mended ? reddened == 0 : reddened == 160 * 32 && lettered > 100);
    }
    expect_logged_error();
    ql_renderer_destroy(guest);
    host_close(&host);
}
