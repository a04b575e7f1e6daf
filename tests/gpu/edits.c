// Meshes, textures and materials that change while objects use them.
#include "roof.h"

#include <string.h>

static const ql_transform roof_place = {{0, 4, 0}, .scale = {1.5f, 1.5f, 1.5f}};

// A square at `z`, which is out of the picture at 20. It lasts to the end of the test.
static ql_mesh_desc square_at(float z, bool dynamic)
{
    static const uint32_t indices[] = {0, 2, 1, 1, 2, 3};
    ql_vec3 *corners = scratch(4, sizeof *corners);
    for (uint32_t i = 0; i < 4; i++)
        corners[i] = (ql_vec3){i & 1U ? 1 : -1, 0, z + (i & 2U ? 1.0f : -1.0f)};
    return (ql_mesh_desc){4, corners, .index_count = 6, .indices = indices, .dynamic = dynamic};
}

static void update_mesh(ql_mesh mesh, ql_mesh_desc desc)
{
    ql_error error = {0};
    expect_success(ql_mesh_update(renderer, mesh, &desc, &error), &error);
}

static void update_material(ql_material material, ql_material_desc desc)
{
    ql_error error = {0};
    expect_success(ql_material_update(renderer, material, &desc, &error), &error);
}

static void update_texture(ql_texture texture, ql_texture_desc desc)
{
    ql_error error = {0};
    expect_success(ql_texture_update(renderer, texture, &desc, &error), &error);
}

static void write_texel(ql_texture texture, uint32_t x, uint32_t y, const uint8_t texel[4])
{
    ql_error error = {0};
    expect_success(ql_texture_write(renderer, texture, &(ql_texture_patch){x, y, 1, 1, texel}, &error), &error);
}

static bool is_roofed(void)
{
    return ql_world_cast(world, &(ql_cast_desc){{{0.1, 9, 0.2}, {0, -1, 0}}, .distance_m = 6}, NULL);
}

TEST(edits_of_a_mesh_reach_its_shadow_bounds_and_casts)
{
    add_sunlit_floor();
    ql_mesh mesh = make_mesh((ql_mesh_desc){.dynamic = true});
    add_object(mesh, lambert(0.25f), roof_place);
    ql_view *view = add_roof_view();
    expect_roof(view, false, false);
    for (uint32_t i = 0; i < 4; i++) {
        bool is_overhead = i % 2 == 0;
        update_mesh(mesh, square_at(is_overhead ? 0 : 20, i < 2));
        expect_roof(view, is_overhead, is_overhead);
        assert_int_equal(is_roofed(), is_overhead);
        expect_at_most("bounds, metres", fabs(ql_world_bounds(world).max.z - (is_overhead ? 8 : 31.5)), 1e-5);

        // Long enough for its shadow to be cached again.
        if (i == 2)
            draw_frames(70);
    }

    update_mesh(mesh, square_at(0, true));
    ql_mesh_desc turned_over = square_at(0, true);
    turned_over.indices = (const uint32_t[]){0, 1, 2, 1, 3, 2};
    update_mesh(mesh, turned_over);
    assert_false(is_roofed());
}

static double downward_velocity_px(ql_view *view)
{
    shot velocity = shoot(view, QL_AOV_VELOCITY);
    return mean_of(&velocity, 1);
}

TEST(edits_of_a_dynamic_mesh_give_it_velocity_for_one_frame)
{
    ql_mesh mesh = make_mesh(square_at(0, true));
    ql_object sheet = add_object(mesh, lambert(1), (ql_transform){.scale = {16, 16, 16}});
    ql_view *view = add_plan_view(4, 4, 10);
    draw_frames(1);
    update_mesh(mesh, square_at(0.5f, true));
    update_mesh(mesh, square_at(0.125f, true));
    expect_at_most("from the last frame, error", fabs(downward_velocity_px(view) - 2), 1e-2);
    expect_at_most("then at rest", fabs(downward_velocity_px(view)), 1e-2);
    ql_object_set_position(world, sheet, (vector){0, 0, 1});
    expect_at_most("then moved whole, error", fabs(downward_velocity_px(view) - 1), 1e-2);
    update_mesh(mesh, square_at(0, true));
    ql_object_set_position(world, sheet, (vector){0, 0, 0});
    expect_at_most("then both, error", fabs(downward_velocity_px(view) + 3), 1e-2);
}

static ql_mesh_desc rippled_sheet(double phase)
{
    const uint32_t side = 41;
    const uint32_t corners[] = {0, side, 1, 1, side, side + 1};
    ql_mesh_desc desc = {side * side, .index_count = 6 * (side - 1) * (side - 1), .dynamic = true};
    ql_vec3 *positions = scratch(desc.vertex_count, sizeof *positions);
    uint32_t *indices = scratch(desc.index_count, sizeof *indices);
    for (uint32_t i = 0; phase > 0 && i < desc.vertex_count; i++)
        positions[i] =
            narrowed((vector){i % side - 20.0, sin(0.2 * (i % side) + phase), 1.0 * (i - i % side) / side - 20});
    for (uint32_t i = 0; i < desc.index_count; i++)
        indices[i] = i / 6 + i / 6 / (side - 1) + corners[i % 6];
    desc.positions = positions;
    desc.indices = indices;
    return desc;
}

TEST(edits_of_a_dynamic_mesh_grow_it_from_a_point_and_leave_memory_flat)
{
    ql_mesh mesh = make_mesh(rippled_sheet(0));
    add_object(mesh, lambert(1), (ql_transform){0});
    ql_view *view = add_plan_view(16, 32, 10);
    double memory_mb = 0;
    for (uint32_t i = 1; i <= 40; i++) {
        update_mesh(mesh, rippled_sheet(i));
        draw_frames(1);
        memory_mb = i == 10 ? ql_renderer_stats(renderer).gpu_memory_mb : memory_mb;
    }
    expect_at_most("growth, MB", ql_renderer_stats(renderer).gpu_memory_mb - memory_mb, 0.2);

    shot depth = shoot(view, QL_AOV_DEPTH);
    double error_m = 0;
    for (uint32_t pixel = 0; pixel < depth.pixel_count; pixel++)
        error_m = worse(error_m, value_at(&depth, pixel, 0) - 10 + sin(0.2 * (floor_at(&depth, pixel).x + 20) + 40));
    expect_at_most("height, metres", error_m, 1e-3);
}

TEST(edits_of_a_material_and_of_its_mask_reach_its_shadow)
{
    add_sunlit_floor();
    ql_material material = lambert(0.5f);
    add_object(make_grid(1, NULL), material, roof_place);
    add_floor(make_material((ql_material_desc){.alpha_cutoff = 0.5f, .base_color_texture = make_checker_mask()}),
              (vector){0, 1, 5}, 1); // Has the pipelines made.
    ql_view *view = add_roof_view();
    expect_roof(view, false, true);

    ql_material_desc desc = ql_material_describe(renderer, material);
    desc.base_color = (ql_rgba){0.25f, 0.25f, 0.25f, 1};
    update_material(material, desc);
    expect_roof(view, true, true);

    const uint8_t solid[] = {255, 255, 255, 255};
    const uint8_t clear[] = {255, 255, 255, 0};
    desc.alpha_cutoff = 0.5f;
    desc.base_color_texture = make_texture((ql_texture_desc){1, 1, clear, .kind = QL_TEXTURE_CUTOUT});
    update_material(material, desc);
    expect_roof(view, false, false);
    update_texture(desc.base_color_texture, (ql_texture_desc){1, 1, solid, QL_TEXTURE_CUTOUT, .dynamic = true});
    expect_roof(view, true, true);
    draw_frames(70);
    write_texel(desc.base_color_texture, 0, 0, clear);
    expect_roof(view, false, false);
    write_texel(desc.base_color_texture, 0, 0, solid);
    draw_frames(70);
    desc.base_color.a = 0.4f;
    update_material(material, desc);
    expect_roof(view, false, false);
}

TEST(edits_of_a_texture_reach_its_mips_and_its_sampler)
{
    static const uint8_t black[4 * 4 * 4] = {0};
    ql_texture texture = make_texture((ql_texture_desc){4, 4, black, .dynamic = true});
    ql_texture_desc crisp = {4, 4, black, .nearest = true, .dynamic = true};
    add_floor(make_material((ql_material_desc){.base_color_texture = texture}), (vector){0}, 1);
    update_texture(texture, crisp);
    write_texel(texture, 3, 1, (const uint8_t[]){255, 0, 0, 255});
    write_texel(texture, 0, 2, (const uint8_t[]){0, 255, 0, 255});

    shot close = shoot(add_plan_view(8, 2, 5), QL_AOV_ALBEDO);
    expect_at_least("first patch", value_at(&close, 2 * 8 + 6, 0), 0.99);
    expect_at_most("beside it", value_at(&close, 2 * 8 + 5, 0), 0.01);
    expect_at_least("second patch", value_at(&close, 5 * 8 + 1, 1), 0.99);
    shot distant = shoot(add_plan_view(1, 8, 5), QL_AOV_ALBEDO);
    expect_at_most("smallest mip, error", fabs(value_at(&distant, 0, 0) - 1 / 16.0), 0.01);
}

TEST(edits_leave_a_material_as_it_was_described)
{
    const ql_material_desc given = {.base_color = {0, 0, 0, 1},
                                    .roughness = QL_NONE,
                                    .emission = {1, 2, 3},
                                    .normal_texture = make_checker_mask(),
                                    .glass = {0.5f, 2, {0.9f, 0.5f, 0.2f}, 3},
                                    .clearcoat = {1, 0.25f},
                                    .anisotropy = {0.5f, 30},
                                    .parallax = {make_checker_mask(), 0.125f}};
    ql_material material = make_material(given);
    ql_texture_destroy(renderer, given.normal_texture);
    update_material(material, ql_material_describe(renderer, material));

    ql_material_desc kept = ql_material_describe(renderer, material);
    assert_true(kept.base_color.r == 0 && kept.base_color.a == 1 && kept.roughness < 0 && kept.emission.b == 3);
    assert_true(kept.clearcoat.roughness == 0.25f && kept.parallax.depth_m == 0.125f);
    assert_true(kept.parallax.height_texture.id == given.parallax.height_texture.id);
    assert_true(ql_texture_size(renderer, kept.normal_texture).x == 4);
    expect_at_most("grain", fabsf(kept.anisotropy.rotation_degrees - 30), 1e-4);
    expect_at_most("tint", fabsf(powf(kept.glass.tint.g, 3 / kept.glass.tint_distance_m) - 0.5f), 1e-5);
    ql_texture_destroy(renderer, kept.normal_texture);
    expect_fault("belongs to");
}

static void expect_refusal(bool succeeded, const ql_error *error, const char *words)
{
    assert_false(succeeded);
    print_message("    refused: %s\n", error->message);
    assert_non_null(strstr(error->message, words));
}

TEST(edits_that_are_refused_change_nothing)
{
    ql_error error;
    ql_mesh_desc square = square_at(0, true);
    ql_mesh mesh = make_mesh(square);
    ql_material material = lambert(0.25f);
    ql_texture mask = make_checker_mask();
    add_object(mesh, material, roof_place);

    square.vertex_count = 3;
    expect_refusal(ql_mesh_update(renderer, mesh, &square, &error), &error, "ql_mesh_update: index 5 is 3");
    square = square_at(NAN, true);
    expect_refusal(ql_mesh_update(renderer, mesh, &square, &error), &error, "not a finite number");
    expect_refusal(ql_mesh_update(renderer, mesh, NULL, &error), &error, "`desc` is NULL");
    expect_refusal(ql_mesh_update(renderer, (ql_mesh){99}, &square, &error), &error, "stale");
    assert_true(is_roofed());

    expect_refusal(ql_material_update(renderer, material, &(ql_material_desc){.ior = NAN}, &error), &error, "NaN");
    expect_refusal(ql_material_update(renderer, material, &(ql_material_desc){.sheen.color_texture = {99}}, &error),
                   &error, "sheen.color_texture is a stale id");
    expect_refusal(ql_material_update(NULL, material, NULL, &error), &error, "`renderer` is NULL");
    assert_true(ql_material_describe(renderer, material).base_color.r == 0.25f);

    const uint8_t texel[4] = {0};
    const ql_texture_desc one = {1, 1, texel, .dynamic = true};
    const ql_texture_patch outside = {UINT32_MAX, 0, 1, 1, texel};
    expect_refusal(ql_texture_update(renderer, mask, &(ql_texture_desc){.pixels = texel}, &error), &error, "no pixels");
    expect_refusal(ql_texture_write(renderer, mask, &outside, &error), &error, "`dynamic`");
    expect_refusal(ql_texture_write(renderer, make_texture(one), &outside, &error), &error, "outside");
    expect_refusal(ql_texture_update(renderer, ql_view_texture(add_roof_view()), &one, &error), &error, "a view");
    assert_true(ql_texture_size(renderer, mask).y == 4);
}

TEST(edits_take_a_texture_from_a_file)
{
    const char *path = TEST_CACHE "/texture.png";
    ql_error error = {0};
    show_light_as_it_is();
    add_floor(glow(0.5f), (vector){0}, 9);
    ql_picture picture;
    ql_view *view = add_view(6, 4, (vector){0, 1, 0.1}, (vector){0});
    expect_success(ql_view_capture(view, QL_AOV_DISPLAY, &picture, &error) && ql_picture_save(&picture, path, &error),
                   &error);
    ql_picture_free(&picture);

    ql_texture texture = ql_texture_load(renderer, path, NULL, &error);
    expect_success(texture.id != 0, &error);
    assert_true(ql_texture_size(renderer, texture).x == 6 && ql_texture_size(renderer, texture).y == 4);
    add_floor(make_material((ql_material_desc){.base_color_texture = texture}), (vector){0, 0.1, 0}, 9);
    shot albedo = shoot(view, QL_AOV_ALBEDO);
    expect_at_most("colour, error", error_from(&albedo, 1, 0.5), 0.03);

    expect_refusal(ql_texture_load(renderer, TEST_FILES "/booth.gltf", NULL, &error).id, &error, "booth.gltf");
    expect_refusal(ql_texture_load(renderer, "absent.png", NULL, &error).id, &error, "absent.png");
}
