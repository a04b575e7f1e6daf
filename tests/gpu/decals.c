// Decals.
#include "land.h"
#include "world_files.h"

#include <string.h>

enum {
    SIDE = 48,
};

static ql_material paint(float red, float alpha)
{
    return make_material((ql_material_desc){.base_color = {red, 0, 0, alpha}, .specular = QL_NONE});
}

static ql_decal add_decal(ql_decal_desc desc)
{
    ql_decal made = ql_decal_create(world, &desc);
    assert_true(made.id != 0);
    return made;
}

// A channel of the albedo under a place, seen from 9 m up.
static double albedo_under(vector place, uint32_t channel)
{
    const ql_camera down = {
        {place.x, place.y + 9, place.z}, ql_quat_look((ql_vec3){0, -1, 0}), .ortho_height_m = 0.01f};
    ql_view *view = add_view_through(1, 1, down);
    shot albedo = shoot(view, QL_AOV_ALBEDO);
    ql_view_destroy(view);
    return value_at(&albedo, 0, channel);
}

TEST(decals_cover_their_boxes_in_order_far_from_the_origin)
{
    const vector middle = {3e7 + 127.9, -255.9, -1e6};
    add_floor(lambert(0.5f), middle, 9);
    ql_material paints[] = {paint(0.9f, 0.5f), paint(0.1f, 0.5f)};
    ql_decal_desc descs[70];
    for (uint32_t i = 0; i < COUNT_OF(descs); i++) {
        descs[i] = (ql_decal_desc){
            paints[i % 2], .position = {middle.x + 3 * random_signed(), middle.y, middle.z + 3 * random_signed()},
            .turn_degrees = (float)(180 * random_signed()), .size_m = {2, 1}, .order = i < 9};
        add_decal(descs[i]);
    }
    ql_decal_destroy(world, add_decal((ql_decal_desc){paints[0], .position = middle, .size_m = {9, 9}}));
    add_decal((ql_decal_desc){paints[0], .position = {middle.x + 256, middle.y, middle.z}, .size_m = {9, 9}});

    shot albedo = shoot(add_view(SIDE, SIDE, add_scaled(middle, (vector){0, 7, 2}, 1), middle), QL_AOV_ALBEDO);
    double worst = 0;
    uint32_t marked = 0;
    for (uint32_t pixel = 0; pixel < albedo.pixel_count; pixel++) {
        ray sight = ray_at(&albedo, pixel);
        vector place = add_scaled(sight.origin, sight.direction, depth_of_plane(sight, middle, (vector){0, 1, 0}));
        double red = 0.5;
        bool is_clear = true;
        for (uint32_t turn = 0; turn < COUNT_OF(descs); turn++) {
            uint32_t i = (turn + 9) % COUNT_OF(descs);
            vector own = rotated(ql_quat_from_axis((ql_vec3){0, 1, 0}, -descs[i].turn_degrees),
                                 subtract(place, descs[i].position));
            double inside_m = fmin(1 - fabs(own.x), 0.5 - fabs(own.z));
            is_clear &= inside_m < -0.005 || inside_m > 0.15;
            red = inside_m > 0 ? (red + (i % 2 ? 0.1 : 0.9)) / 2 : red;
        }
        worst = is_clear ? worse(worst, value_at(&albedo, pixel, 0) - red) : worst;
        marked += is_clear && red != 0.5;
    }
    expect_at_least("marked pixels", marked, 200);
    expect_at_most("error of the colour", worst, 1e-4);
}

// Each has its own red, and hides all under it.
TEST(decals_keep_their_order_as_they_come_go_and_change_it)
{
    add_floor(lambert(0), (vector){0}, 9);
    struct {
        ql_decal id;
        ql_decal_desc desc;
        uint32_t turn;
    } laid[12] = {0};
    for (uint32_t i = 0; i < COUNT_OF(laid); i++)
        laid[i].desc = (ql_decal_desc){paint((float)(i + 1) / 16, 1), .size_m = {2, 2}, .life_s = (float)(i % 2)};

    for (uint32_t turn = 1; turn <= 1200; turn++) {
        uint32_t i = (uint32_t)(600 + 600 * random_signed()) % COUNT_OF(laid);
        int32_t order = (int32_t)(3 * random_signed());
        bool keeps_turn = laid[i].id.id && order == laid[i].desc.order;
        laid[i].desc.order = order;
        laid[i].turn = keeps_turn ? laid[i].turn : turn;
        if (!laid[i].id.id) {
            laid[i].id = add_decal(laid[i].desc);
        } else if (random_signed() > 0) {
            ql_decal_update(world, laid[i].id, &laid[i].desc);
        } else {
            ql_decal_destroy(world, laid[i].id);
            laid[i].id.id = 0;
        }
        if (turn > 30 && turn % 100 != 0)
            continue;

        double red = 0, highest = -INFINITY;
        for (uint32_t k = 0; k < COUNT_OF(laid); k++) {
            double height = laid[k].id.id ? 1e4 * laid[k].desc.order + laid[k].turn : -INFINITY;
            red = height > highest ? (k + 1) / 16.0 : red;
            highest = fmax(highest, height);
        }
        expect_at_most("error of the topmost's colour", fabs(albedo_under((vector){0}, 0) - red), 1e-3);
    }
}

TEST(decals_fade_with_angle_depth_and_age_and_keep_to_their_layers)
{
    const vector origin = {0};
    ql_object floor = add_floor(lambert(1), origin, 9);
    ql_decal_desc desc = {paint(1, 1), .direction = {(float)sin(radians(70)), (float)-cos(radians(70)), 0}};
    ql_decal decal = add_decal(desc);
    assert_float_equal(1 - albedo_under(origin, 1),
                       (cos(radians(70)) - cos(radians(80))) / (cos(radians(60)) - cos(radians(80))), 1e-3);

    desc = (ql_decal_desc){desc.material, .position.y = 0.4, .depth_m = 1, .layers = 2};
    ql_decal_update(world, decal, &desc);
    assert_float_equal(albedo_under(origin, 1), 1, 1e-6);
    ql_object_set_layers(world, floor, 3);
    assert_float_equal(albedo_under(origin, 1), 0.6, 1e-3);

    ql_decal_update(world, decal, &(ql_decal_desc){desc.material, .start_s = 1, .life_s = 4, .fade_s = 2});
    const double greens[] = {1, 0, 0, 0.25, 0.75, 1};
    for (uint32_t second = 0; second < COUNT_OF(greens); second++) {
        assert_true(ql_decal_exists(world, decal));
        ql_world_set_time(world, second + 0.5);
        assert_float_equal(albedo_under(origin, 1), greens[second], 1e-4);
    }
    assert_false(ql_decal_exists(world, decal));
}

TEST(decals_ride_on_their_parents_and_mark_terrain)
{
    add_terrain((ql_terrain_desc){.size_m = {16, 16}});
    ql_object tile = add_floor(lambert(1), (vector){0, 0.1, 0}, 1);
    add_decal((ql_decal_desc){paint(0.7f, 1), .position = {-3, 0, -3}});
    ql_decal riding = add_decal((ql_decal_desc){paint(0.3f, 1), tile, {1, 0, 0}, .depth_m = 2, .only_parent = true});
    assert_float_equal(albedo_under((vector){-3, 0, -3}, 0), 0.7, 1e-4);
    assert_float_equal(albedo_under((vector){0.8, 0, 0}, 0), 0.3, 1e-4);
    assert_true(albedo_under((vector){1.2, 0, 0}, 1) > 0.01);

    ql_object_set_transform(world, tile,
                            &(ql_transform){{-4, 0.1, 0}, ql_quat_from_axis((ql_vec3){0, 1, 0}, 90), {2, 2, 2}});
    assert_float_equal(albedo_under((vector){-4, 0, -1.2}, 0), 0.3, 1e-4);
    assert_float_equal(albedo_under((vector){-4, 0, -0.8}, 0), 1, 1e-4);

    ql_object_destroy(world, tile);
    albedo_under((vector){0}, 0);
    assert_false(ql_decal_exists(world, riding));
}

TEST(decals_have_their_own_mips_and_no_halo_at_a_depth_edge)
{
    // Red in its top half, whose smallest mips would be mixed with the green below.
    uint8_t *pixels = scratch((size_t)256 * 256, 4);
    for (size_t i = 0; i < (size_t)256 * 256; i++)
        memcpy(pixels + 4 * i, (uint8_t[]){i < 32768 ? 255 : 0, i < 32768 ? 0 : 255, i % 2 ? 255 : 0, 255}, 4);
    ql_texture halves = make_texture((ql_texture_desc){256, 256, pixels, .exact = true});
    add_decal((ql_decal_desc){make_material((ql_material_desc){.base_color_texture = halves}), .size_m = {8, 8}});
    add_floor(lambert(0.2f), (vector){0}, 9);
    add_floor(lambert(0.2f), (vector){0.3, 5, -0.4}, 0.33);

    shot albedo = shoot(add_view(SIDE, SIDE, (vector){0, 7, 0.01}, (vector){0}), QL_AOV_ALBEDO);
    double worst = 0;
    uint32_t hidden = 0;
    for (uint32_t pixel = 0; pixel < albedo.pixel_count; pixel++) {
        vector place = floor_at(&albedo, pixel);
        bool is_hidden = fabs(value_at(&albedo, pixel, 2) - 0.2) < 1e-4;
        if (fabs(place.x) > 3 || fabs(place.z + 2) > 1.4)
            continue;
        hidden += is_hidden;
        if (!is_hidden)
            worst = worse(worst, length(subtract(vector_at(&albedo, pixel), (vector){1, 0, 0.5})));
    }
    expect_at_least("pixels of the near tile", hidden, 50);
    expect_at_most("error round it", worst, 0.02);
}

TEST(decals_are_lit_as_their_material_would_be_in_both_pipelines)
{
    ql_texture tilt =
        make_texture((ql_texture_desc){1, 1, (uint8_t[]){180, 90, 238, 255}, QL_TEXTURE_NORMAL, .exact = true});
    ql_material look = make_material(
        (ql_material_desc){{0.8f, 0.4f, 0.2f, 1}, 0.6f, 0.35f, .emission = {0, 0, 40}, .normal_texture = tilt});
    add_sun((vector){1, 3, -2}, 1000);
    set("shadows.enabled", "false");
    ql_object floor = add_floor(look, (vector){0}, 9);
    ql_view *view = add_view(16, 16, (vector){0, 2, 1}, (vector){0});
    shot expected = shoot(view, QL_AOV_RADIANCE);

    ql_object_set_material(world, floor, make_material((ql_material_desc){.roughness = 1}));
    add_decal((ql_decal_desc){look, .size_m = {18, 18}});
    for (int is_forward = 0; is_forward < 2; is_forward++) {
        set("pipeline", is_forward ? "forward" : "deferred");
        shot marked = shoot(view, QL_AOV_RADIANCE);
        expect_at_most("difference", mean_difference(&marked, &expected) / mean_of(&expected, 0), 0.01);
    }
}

TEST(decals_in_a_world_file_are_saved_as_they_were_loaded_and_faults_are_named)
{
    ql_error error = {0};
    shot pictures[2];
    for (int round = 0; round < 2; round++) {
        start_world();
        load_world(world, round ? test_path("decals.world.json") : TEST_FILES "/version-1/decals.world.json");
        expect_success(round || ql_world_save(world, test_path("decals.world.json"), NULL, &error), &error);
        ql_world_advance(world, 9);
        pictures[round] = shoot(add_plan_view(SIDE, 4, 3), QL_AOV_ALBEDO);
    }
    expect_at_most("difference", largest_difference(&pictures[0], &pictures[1]), 0);
    assert_float_equal(albedo_under((vector){1, 0, 1}, 1), 0.8 * (1 - 0.5 * 0.5), 1e-4);

    ql_decal_create(world, &(ql_decal_desc){0});
    expect_fault("material");
    ql_decal_create(world, &(ql_decal_desc){paint(1, 1), .size_m = {-1, 1}});
    expect_fault("`size_m`");
    ql_decal_create(world, &(ql_decal_desc){paint(1, 1), .parent = {77}});
    expect_fault("parent");
}
