// Painted panoramas, cube maps and sky layers.
#include "display.h"
#include "world_files.h"

#include <string.h>

static const char *save_painting(const char *name, uint32_t width, uint32_t height, uint8_t *pixels)
{
    ql_error error = {0};
    const ql_picture picture = {QL_AOV_DISPLAY, width, height, 4, pixels};
    expect_success(ql_picture_save(&picture, test_path(name), &error), &error);
    return test_path(name);
}

static void use_painting(const char *path)
{
    set("sky.panorama", "%s", path);
    set("sky.mode", "auto");
}

TEST(painted_sky_keeps_its_colours_and_its_texels_at_8k)
{
    const uint32_t width = 8192;
    const uint32_t height = 64;
    const uint8_t colors[2][4] = {{250, 120, 20, 255}, {30, 60, 200, 255}};
    uint8_t *pixels = scratch((size_t)width * height, 4);
    for (size_t i = 0; i < (size_t)width * height; i++)
        memcpy(pixels + 4 * i, colors[i % 2], 4);
    use_painting(save_painting("stripes.png", width, height, pixels));
    add_sun((vector){0, 1, 0}, 30000);
    add_floor(lambert(0.5f), (vector){0, -0.002, 0}, 10);

    // Each pixel sees one texel's middle.
    ql_view *view = add_view_through(32, 32, (ql_camera){.fov_degrees = 32 * 360.0f / (float)width, .near_m = 0.01f});
    draw_frames(1);
    set("aa.mode", "none");
    for (int is_still = 0; is_still < 2; is_still++) {
        draw_frames(1);
        shot picture = is_still ? shoot(view, QL_AOV_DISPLAY) : read_last_frame(view);
        double worst = 0;
        for (uint32_t i = 0; i < 3 * 32 * 8; i++)
            worst = worse(worst, value_at(&picture, i / 3, i % 3) - colors[i / 3 % 2][i % 3]);
        expect_at_most("steps from the painter's colour", worst, 4);
    }
}

// Each face has a colour that says where it looks, in a left-handed world.
static void paint_face(uint8_t *corner, uint32_t row_texels, uint32_t side, uint32_t face, bool is_upside_down)
{
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t row = i / side;
        double s = (2 * (i % side + 0.5) / side - 1) * (is_upside_down ? -1 : 1);
        double t = (2 * (row + 0.5) / side - 1) * (is_upside_down ? -1 : 1);
        const vector ways[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
        vector way = unit(ways[face]);
        const uint8_t color[] = {(uint8_t)(128 + 100 * way.x), (uint8_t)(128 + 100 * way.y),
                                 (uint8_t)(128 - 100 * way.z), 255};
        memcpy(corner + 4 * ((size_t)row * row_texels + i % side), color, 4);
    }
}

static void expect_directions(const char *what)
{
    double worst = 0;
    for (int side = -1; side <= 1; side += 2) {
        shot sky =
            shoot(add_view_through(
                      16, 16, (ql_camera){{0}, ql_quat_look(narrowed((vector){side, side, side})), .fov_degrees = 100}),
                  QL_AOV_DISPLAY);
        for (uint32_t i = 0; i < sky.pixel_count; i++)
            worst = worse(worst, length(add_scaled(subtract(vector_at(&sky, i), (vector){128, 128, 128}),
                                                   unit(ray_at(&sky, i).direction), -100)));
    }
    expect_at_most(what, worst, 5);
}

TEST(painted_sky_is_read_from_cube_maps_of_every_layout)
{
    const uint32_t side = 32;
    const struct {
        uint32_t across, down, places[6];
    } layouts[] = {{4, 3, {6, 4, 1, 9, 5, 7}}, {3, 4, {5, 3, 1, 7, 4, 10}}, {6, 1, {0, 1, 2, 3, 4, 5}}};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        uint32_t width = layouts[i].across * side;
        uint8_t *pixels = scratch((size_t)width * layouts[i].down * side, 4);
        for (uint32_t face = 0; face < 6; face++) {
            size_t place = layouts[i].places[face];
            paint_face(pixels + (place / layouts[i].across * width + place % layouts[i].across) * side * 4, width, side,
                       face, place == 10);
        }
        use_painting(save_painting("cube.png", width, layouts[i].down * side, pixels));
        expect_directions("steps from the direction, in one file");
    }

    const char *const names[] = {"sky_px.png", "sky_nx.png", "sky_py.png", "sky_ny.png", "sky_pz.png", "sky_nz.png"};
    uint8_t *pixels = scratch((size_t)side * side, 4);
    ql_error error = {0};
    for (uint32_t face = 0; face < 6; face++) {
        assert_false(ql_world_set(world, "sky.panorama", test_path("sky_{face}.png"), &error));
        assert_non_null(strstr(error.message, names[face]));
        paint_face(pixels, side, side, face, false);
        save_painting(names[face], side, side, pixels);
    }
    use_painting(test_path("sky_{face}.png"));
    expect_directions("and in six");
}

static vector sky_toward(double bearing_degrees, double elevation_degrees)
{
    double level = cos(radians(elevation_degrees));
    vector way = {sin(radians(bearing_degrees)) * level, sin(radians(elevation_degrees)),
                  -cos(radians(bearing_degrees)) * level};
    shot sky = shoot(add_view_through(1, 1, (ql_camera){{0}, ql_quat_look(narrowed(way)), .fov_degrees = 0.1f}),
                     QL_AOV_DISPLAY);
    return vector_at(&sky, 0);
}

static void expect_color(vector seen, vector expected)
{
    expect_at_most("steps from the colour", length(subtract(seen, expected)), 4);
}

TEST(painted_sky_layers_lie_where_they_are_put_and_scroll)
{
    const vector blue = {0, 0, 255};
    const vector red = {255, 0, 0};
    const vector green = {0, 255, 0};
    use_painting(save_painting("blue.png", 2, 1, (uint8_t[]){0, 0, 255, 255, 0, 0, 255, 255}));
    const uint8_t halves[] = {255, 0, 0, 255, 255, 0, 0, 255, 0, 255, 0, 255, 0, 255, 0, 255};
    ql_texture texture = make_texture((ql_texture_desc){4, 1, halves, .exact = true});

    ql_sky_layer_desc desc = {texture, .elevation_degrees = 20, .height_degrees = 10, .scroll_per_s = {0.05f}};
    ql_sky_layer layer = ql_sky_layer_create(world, &desc);
    expect_color(sky_toward(-90, 20), red);
    expect_color(sky_toward(90, 20), green);
    expect_color(sky_toward(90, 27), blue);
    ql_world_set_time(world, 10);
    expect_color(sky_toward(90, 20), red);

    desc = (ql_sky_layer_desc){texture, QL_SKY_SPRITE, .bearing_degrees = 120, .height_degrees = 5, .additive = true};
    ql_sky_layer_update(world, layer, &desc);
    expect_color(sky_toward(125, 0), add_scaled(green, blue, 1));
    expect_color(sky_toward(135, 0), blue);

    // 137 is a quarter of white.
    desc.texture = make_texture((ql_texture_desc){1, 1, (uint8_t[]){137, 0, 0, 255}, .exact = true});
    desc.tint = (ql_rgba){4, 4, 4, 1};
    ql_sky_layer_update(world, layer, &desc);
    expect_color(sky_toward(120, 0), add_scaled(red, blue, 1));

    desc = (ql_sky_layer_desc){texture, QL_SKY_CEILING, .height_degrees = 20};
    ql_sky_layer_update(world, layer, &desc);
    ql_texture_destroy(renderer, texture);
    expect_color(sky_toward(90, 70), green);
    expect_color(sky_toward(90, -10), blue);

    ql_object floor = add_floor(lambert(1), (vector){0}, 4);
    shot lit = shoot(add_plan_view(1, 0.1f, 0.5), QL_AOV_RADIANCE);
    expect_at_most("error in its light", error_from(&lit, 0, 0.5), 0.1);
    ql_object_destroy(world, floor);
    ql_sky_layer_destroy(world, layer);
    expect_color(sky_toward(90, 70), blue);
}

TEST(world_file_of_version_1_keeps_its_air)
{
    shot pictures[2];
    ql_error error = {0};
    for (int round = 0; round < 2; round++) {
        start_world();
        load_world(world, round ? test_path("air.world.json") : TEST_FILES "/version-1/air.world.json");
        expect_success(round || ql_world_save(world, test_path("air.world.json"), NULL, &error), &error);
        assert_int_equal(ql_world_list(world, "fog", NULL, 0), 2);
        assert_int_equal(ql_world_list(world, "sky_layers", NULL, 0), 2);
        pictures[round] = shoot(add_view(32, 32, (vector){0, 1, 9}, (vector){0, 3, 0}), QL_AOV_RADIANCE);
    }
    expect_at_most("difference", largest_difference(&pictures[0], &pictures[1]), 0);

    ql_fog_destroy(world, (ql_fog){ql_world_find(world, "fog", "smoke")});
    shot without = shoot(add_view(32, 32, (vector){0, 1, 9}, (vector){0, 3, 0}), QL_AOV_RADIANCE);
    expect_at_least("what a volume changes", largest_difference(&pictures[0], &without), 100);
}
