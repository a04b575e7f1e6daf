// Mistaken calls, lifetimes and memory.
#include "props.h"
#include "shot.h"

#include <string.h>

// Also clears the error for the next call.
static void expect_refusal(bool succeeded, ql_error *error, const char *words)
{
    assert_false(succeeded);
    assert_int_not_equal(error->status, QL_OK);
    if (!strstr(error->message, words))
        fail_msg("\"%s\" does not mention \"%s\"", error->message, words);
    *error = (ql_error){0};
}

TEST(api_reports_and_ignores_stale_ids)
{
    ql_mesh mesh = make_grid(1, NULL);
    ql_object stale = add_object(mesh, (ql_material){0}, (ql_transform){0});
    ql_object_destroy(world, stale);
    ql_object successor = add_object(mesh, (ql_material){0}, (ql_transform){0});

    ql_object_set_position(world, stale, (vector){1, 0, 0});
    expect_fault("ql_object_set_position: the object id is stale");
    ql_object_destroy(world, stale);
    expect_fault("ql_object_destroy");
    assert_int_equal(ql_object_number(world, stale), 0);
    expect_fault("ql_object_number");
    assert_true(ql_object_transform(world, successor).position.x == 0);

    ql_mesh_destroy(renderer, mesh);
    assert_int_equal(ql_object_create(world, &(ql_object_desc){.mesh = mesh}).id, 0);
    expect_fault("mesh id is stale");
    ql_mesh_destroy(renderer, mesh);
    expect_fault("ql_mesh_destroy");

    ql_light light = add_sun((vector){0, 1, 0}, 1);
    ql_light_destroy(world, light);
    ql_light_update(world, light, &(ql_light_desc){0});
    expect_fault("light id is stale");

    ql_error error = {0};
    ql_texture texture = make_checker_mask();
    ql_texture_destroy(renderer, texture);
    expect_refusal(ql_material_create(renderer, &(ql_material_desc){.normal_texture = texture}, &error).id, &error,
                   "normal_texture");
}

TEST(api_refuses_ids_from_elsewhere)
{
    ql_object foreign = add_floor((ql_material){0}, (vector){0}, 1);
    start_world();
    ql_object own = add_floor((ql_material){0}, (vector){0}, 1);
    ql_light light = add_sun((vector){0, 1, 0}, 1);

    ql_object_destroy(world, foreign);
    expect_fault("made elsewhere");
    ql_object_destroy(world, (ql_object){light.id});
    expect_fault("made elsewhere");
    assert_int_not_equal(ql_object_number(world, own), 0);
}

TEST(api_refuses_ids_from_a_destroyed_world)
{
    // A new world often lands at an old one's address.
    ql_light earlier[8] = {0};
    for (size_t i = 0; i < COUNT_OF(earlier); i++) {
        ql_world *level = ql_world_create(renderer, NULL);
        earlier[i] = ql_light_create(level, &(ql_light_desc){0});
        for (size_t before = 0; before < i; before++)
            assert_int_not_equal(earlier[before].id, earlier[i].id);
        ql_world_destroy(level);
    }
}

TEST(api_names_null_arguments)
{
    ql_error error = {0};
    ql_picture picture;
    expect_refusal(ql_mesh_create(renderer, NULL, &error).id, &error, "desc");
    expect_refusal(ql_mesh_create(renderer, &(ql_mesh_desc){3}, &error).id, &error, "positions");
    expect_refusal(ql_texture_create(renderer, &(ql_texture_desc){1, 1}, &error).id, &error, "pixels");
    expect_refusal(ql_material_create(NULL, NULL, &error).id, &error, "renderer");
    expect_refusal(ql_model_load(renderer, NULL, &error).id, &error, "path");
    expect_refusal(ql_renderer_draw(NULL, &error), &error, "renderer");
    expect_refusal(ql_view_capture(NULL, QL_AOV_ID, &picture, &error), &error, "NULL");

    ql_view *view = add_plan_view(1, 1, 1);
    expect_refusal(ql_view_capture(view, QL_AOV_ID, NULL, &error), &error, "picture");
    expect_refusal(ql_view_read(view, &picture, &error), &error, "no picture yet");
    expect_refusal(ql_views_capture((ql_view *[]){view, view}, 2, QL_AOV_ID, (ql_picture[2]){0}, &error), &error,
                   "twice");

    ql_object_create(world, NULL);
    expect_fault("`desc` is NULL");
    ql_light_create(world, NULL);
    expect_fault("`desc` is NULL");
    ql_view_set_camera(view, NULL);
    expect_fault("`camera` is NULL");
}

TEST(api_names_bad_numbers_and_draws_on)
{
    ql_error error = {0};
    const ql_vec3 broken[] = {{0, 0, 0}, {NAN, 0, 0}, {0, 1, 0}};
    const ql_vec3 whole[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    ql_mesh_desc overrun = {3, whole, .index_count = 3, .indices = (const uint32_t[]){0, 1, 3}};
    expect_refusal(ql_mesh_create(renderer, &(ql_mesh_desc){3, broken}, &error).id, &error, "ql_mesh_create");
    expect_refusal(ql_mesh_create(renderer, &overrun, &error).id, &error, "ql_mesh_create");
    expect_refusal(ql_material_create(renderer, &(ql_material_desc){.roughness = NAN}, &error).id, &error, "NaN");

    ql_object floor = add_floor((ql_material){0}, (vector){0}, 1);
    ql_view *view = add_plan_view(2, 1, 3);
    ql_object_set_position(world, floor, (vector){0, NAN, 0});
    expect_fault("NaN");
    ql_light_create(world, &(ql_light_desc){.intensity = INFINITY});
    expect_fault("infinite");
    ql_world_advance(world, NAN);
    expect_fault("NaN");
    ql_view_look_at(view, (vector){1, 1, 1}, (vector){1, 1, 1});
    expect_fault("same point");
    ql_view_set_camera(view, &(ql_camera){.fov_degrees = 180});
    expect_fault("field of view");
    ql_view_resize(view, 0, 20000);
    expect_fault("16,384");

    shot depths = shoot(view, QL_AOV_DEPTH);
    expect_at_most("depth error", error_from(&depths, 0, 3), 1e-4);
}

TEST(api_settings_explain_mistakes_and_change_nothing)
{
    ql_error error = {0};
    set("sky.color", "2,2,2");
    ql_view *view = add_plan_view(1, 1, 1);
    expect_refusal(ql_world_set(world, "sky.colour", "1,1,1", &error), &error, "sky.color");
    expect_refusal(ql_world_set(world, "sky.color", "1,1", &error), &error, "sky.color");
    expect_refusal(ql_world_set(world, "sky.intensity", "nan", &error), &error, "sky.intensity");
    expect_refusal(ql_world_set(world, "raster.mode", "fast", &error), &error, "hardware");
    expect_refusal(ql_world_set(world, "still.samples", "0", &error), &error, "4096");
    expect_refusal(ql_world_set(world, "sky.panorama", "absent.hdr", &error), &error, "absent.hdr");
    expect_refusal(ql_world_set(world, NULL, "1", &error), &error, "key");
    expect_refusal(ql_view_set(view, "sky.color", "1,1,1", &error), &error, "ql_world_set");

    ql_picture picture;
    set("sky.mode", "panorama");
    expect_refusal(ql_view_capture(view, QL_AOV_RADIANCE, &picture, &error), &error, "sky.panorama");
    set("sky.mode", "color");
    shot sky = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("sky error", error_from(&sky, 0, 2), 1e-5);

    ql_setting_info info;
    for (uint32_t i = 0; ql_setting_describe(i, &info); i++)
        expect_success(ql_setting_check(info.key, info.default_value, &error), &error);
}

// An object that alone keeps its mesh, material and texture alive.
static ql_object add_orphan(uint32_t cells, uint32_t texture_size, uint8_t grey)
{
    static uint8_t pixels[256 * 256 * 4];
    memset(pixels, grey, sizeof pixels);
    ql_texture texture = make_texture((ql_texture_desc){texture_size, texture_size, pixels});
    ql_material material = make_material((ql_material_desc){.base_color_texture = texture});
    ql_mesh mesh = make_grid(cells, NULL);
    ql_object object = add_object(mesh, material, (ql_transform){0});

    ql_texture_destroy(renderer, texture);
    ql_material_destroy(renderer, material);
    ql_mesh_destroy(renderer, mesh);
    return object;
}

TEST(api_keeps_destroyed_assets_while_they_are_used)
{
    add_orphan(8, 4, 255);
    ql_view *view = add_plan_view(8, 1.9f, 1);
    for (int i = 0; i < 4; i++) {
        ql_object_destroy(world, add_orphan(3, 4, 0)); // Would take over any slot that was freed too soon.
        draw_frames(1);
    }

    shot albedo = shoot(view, QL_AOV_ALBEDO);
    expect_at_most("albedo error", error_from(&albedo, 0, 1), 1e-3);
}

static void use_a_world_briefly(void)
{
    ql_world *kept = world;
    world = ql_world_create(renderer, NULL);
    set("sky.mode", "color");
    add_orphan(40, 256, 128);
    add_sun((vector){0, 1, 0}, 1);
    add_plan_view(16, 2, 1);

    // Everything is destroyed while its frame is still in flight.
    ql_error error = {0};
    bool is_drawn = ql_renderer_draw(renderer, &error);
    ql_world_destroy(world);
    world = kept;
    expect_success(is_drawn, &error);
}

TEST(api_memory_stays_flat_as_worlds_come_and_go)
{
    double used_mb[2];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < (round == 0 ? 10 : 100); i++)
            use_a_world_briefly();
        // The figure is the last drawn frame's, and counts whatever earlier frames were still using when it began.
        draw_frames(1);
        use_a_world_briefly();
        draw_frames(1);
        used_mb[round] = ql_renderer_stats(renderer).gpu_memory_mb;
    }
    expect_at_most("growth, MB", used_mb[1] - used_mb[0], 1);
}

TEST(api_draws_rightly_after_a_failed_frame)
{
    ql_object floor = add_floor(lambert(1), (vector){0}, 1);
    add_sun((vector){0, 1, 0}, (float)M_PI);
    ql_view *view = add_plan_view(2, 1, 3);

    ql_error error = {0};
    ql_picture picture;
    set("sky.mode", "panorama");
    expect_refusal(ql_renderer_draw(renderer, &error), &error, "sky.panorama");
    expect_refusal(ql_view_read(view, &picture, &error), &error, "no picture yet");

    set("sky.mode", "color");
    ql_object_set_position(world, floor, (vector){0, 1, 0});
    shot depths = shoot(view, QL_AOV_DEPTH);
    shot radiance = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("depth error", error_from(&depths, 0, 2), 1e-4);
    expect_at_most("radiance error", error_from(&radiance, 0, 1), 0.02);
}

TEST(the_cache_keeps_the_hosts_own_data)
{
    const ql_renderer_desc descs[] = {{.cache_directory = TEST_CACHE}, {.cache_directory = ""}};
    for (size_t is_off = 0; is_off < 2; is_off++) {
        ql_renderer *own = ql_renderer_create(&descs[is_off], NULL);
        char found[8] = "";
        ql_cache_write(own, &(ql_cache_entry){"hills 1", 7, (char[]){"heights"}, 8});
        assert_false(ql_cache_read(own, &(ql_cache_entry){"hills 2", 7, found, 8}));
        assert_false(ql_cache_read(own, &(ql_cache_entry){"hills 1", 7, found, 4}));
        assert_int_equal(ql_cache_read(own, &(ql_cache_entry){"hills 1", 7, found, 8}), !is_off);
        assert_string_equal(found, is_off ? "" : "heights");
        ql_renderer_destroy(own);
    }
}
