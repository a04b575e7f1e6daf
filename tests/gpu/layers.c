// Blended surfaces and glass against their formulas. Most sheets only glow, so that each has a known radiance.
#include "display.h"

static const char *const pipelines[] = {"deferred", "forward"};

static ql_material glowing(ql_rgb emission, float alpha)
{
    return make_material((ql_material_desc){.base_color = {0, 0, 0, alpha},
                                            .specular = QL_NONE,
                                            .emission = emission,
                                            .double_sided = true,
                                            .blended = alpha < 1});
}

static ql_object add_sheet(ql_mesh mesh, ql_material material, double z, float degrees)
{
    ql_quat upright = ql_quat_from_axis((ql_vec3){1, 0, 0}, 90);
    return add_object(mesh, material,
                      (ql_transform){{0, 0, z},
                                     ql_quat_multiply(ql_quat_from_axis((ql_vec3){0, 1, 0}, degrees), upright),
                                     {3, 3, 3}});
}

static ql_view *add_front_view(void)
{
    return add_view(48, 32, (vector){0, 0, 3}, (vector){0});
}

// The error of the picture's left and right thirds, as a share of the largest channel expected.
static double error_on_sides(const shot *picture, vector left, vector right)
{
    double worst = 0;
    for (uint32_t i = 0; i < picture->pixel_count; i++) {
        uint32_t third = i % picture->width * 3 / picture->width;
        vector expected = third == 0 ? left : right;
        if (third != 1 && fabs(ray_at(picture, i).direction.x) < 0.4)
            worst = worse(worst, length(subtract(vector_at(picture, i), expected)) / length(expected));
    }
    return worst;
}

TEST(layers_of_crossing_sheets_are_right_on_both_sides)
{
    set("sky.color", "0,0,1");
    add_sheet(make_grid(1, NULL), glowing((ql_rgb){1, 0, 0}, 0.6f), 0, 30);
    add_sheet(make_grid(30, NULL), glowing((ql_rgb){0, 1, 0}, 0.3f), 0, -30);
    ql_view *view = add_front_view();
    for (size_t i = 0; i < COUNT_OF(pipelines); i++) {
        set("pipeline", "%s", pipelines[i]);
        shot picture = shoot(view, QL_AOV_RADIANCE);
        expect_at_most(pipelines[i],
                       error_on_sides(&picture, (vector){0.6, 0.4 * 0.3, 0.28}, (vector){0.7 * 0.6, 0.3, 0.28}), 0.05);
    }
}

// Its far side comes later in the mesh on one half, and earlier on the other.
static vector tube(vector point)
{
    return (vector){0.5 * sin(M_PI * point.x), 0.5 * cos(M_PI * point.x), point.z};
}

TEST(layers_of_one_mesh_are_lit_and_shadowed_in_order)
{
    const uint8_t top_white[] = {0, 0, 0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 0, 0, 0, 255};
    ql_material veil = make_material(
        (ql_material_desc){.base_color = {1, 1, 1, 0.4f},
                           .base_color_texture = make_texture((ql_texture_desc){4, 1, top_white, .nearest = true}),
                           .specular = QL_NONE,
                           .double_sided = true,
                           .blended = true});
    add_object(make_grid(24, tube), veil, (ql_transform){0});
    add_floor(lambert(0.5f), (vector){0, -1, 0}, 4);
    add_floor((ql_material){0}, (vector){0, 5, 2}, 2);
    add_sun((vector){0, 1, 0}, (float)M_PI);

    shot picture = shoot(add_plan_view(32, 0.6f, 2), QL_AOV_RADIANCE);
    double worst = 0;
    for (uint32_t i = 0; i < picture.pixel_count; i++) {
        double z = floor_at(&picture, i).z;
        if (fabs(z) > 0.1)
            worst = worse(worst, value_at(&picture, i, 1) - (z < 0 ? 0.4 + 0.36 * 0.5 : 0));
    }
    expect_at_most("error", worst, 0.02);
}

TEST(layers_past_the_nearest_still_cover_what_is_behind)
{
    enum {
        SHEETS = 20
    };
    set("sky.color", "0,0,1");
    ql_mesh square = make_grid(1, NULL);
    for (int i = 0; i < SHEETS; i++) {
        int place = i * 7 % SHEETS;
        add_sheet(square, glowing(place < 3 ? (ql_rgb){1, 0, 0} : (ql_rgb){0, 1, 0}, 0.1f), -0.05 * place, 0);
    }
    shot picture = shoot(add_front_view(), QL_AOV_RADIANCE);
    vector expected = {1 - pow(0.9, 3), pow(0.9, 3) - pow(0.9, SHEETS), pow(0.9, SHEETS)};
    expect_at_most("error", error_on_sides(&picture, expected, expected), 0.02);
}

TEST(layers_are_hidden_by_solids_and_lie_on_them)
{
    ql_mesh square = make_grid(1, NULL);
    ql_material veil = glowing((ql_rgb){0, 1, 0}, 0.5f);
    add_sheet(square, glowing((ql_rgb){1, 0, 0}, 1), 0, 0);
    add_sheet(square, veil, -0.5, 0);
    add_sheet(square, veil, 0, 0);
    shot picture = shoot(add_front_view(), QL_AOV_RADIANCE);
    expect_at_most("error", error_on_sides(&picture, (vector){0.5, 0.5, 0}, (vector){0.5, 0.5, 0}), 0.01);
}

TEST(layers_follow_a_textures_alpha_from_clear_to_solid)
{
    const uint8_t pixels[] = {255, 255, 255, 0, 255, 255, 255, 51, 255, 255, 255, 204, 255, 255, 255, 255};
    set("sky.color", "0,0,1");
    add_floor(make_material((ql_material_desc){.base_color = {0, 0, 0, 1},
                                               .specular = QL_NONE,
                                               .emission = {1, 0, 0},
                                               .blended = true,
                                               .base_color_texture = make_texture((ql_texture_desc){
                                                   4, 1, pixels, QL_TEXTURE_BLENDED, .nearest = true})}),
              (vector){0}, 1);
    ql_view *view = add_plan_view(64, 2, 1);
    shot picture = shoot(view, QL_AOV_RADIANCE);
    shot depths = shoot(view, QL_AOV_DEPTH);
    double worst = 0;
    for (uint32_t i = 0; i < picture.pixel_count; i++) {
        uint32_t texel = i % 64 / 16;
        double alpha = pixels[4 * texel + 3] / 255.0;
        worst = worse(worst, length(subtract(vector_at(&picture, i), (vector){alpha, 0, 1 - alpha})));
        worst = worse(worst, (value_at(&depths, i, 0) > 0) - (alpha > 0.5));
    }
    expect_at_most("error", worst, 0.01);
}

// Where the edge of a glowing wall shows through a pane that is turned by 45°, and how wide it is, in metres.
static vector look_through(ql_material_desc pane)
{
    start_world();
    add_wall(glowing((ql_rgb){1, 1, 1}, 1), (vector){4, 0, -5}, 4);
    add_sheet(make_grid(1, NULL), make_material(pane), 0, 45);
    shot picture =
        shoot(add_view_through(128, 128, (ql_camera){.position = {0, 0, 5}, .ortho_height_m = 2}), QL_AOV_RADIANCE);

    double passed = value_at(&picture, 64 * 128 + 127, 0);
    vector found = {1, 0, passed};
    for (uint32_t x = 0; x < 128; x++) {
        double share = value_at(&picture, 64 * 128 + x, 0) / passed;
        found.x -= share / 64;
        found.y += 4 * share * (1 - share) / 64;
    }
    return found;
}

TEST(layers_of_glass_bend_absorb_and_blur)
{
    ql_material_desc pane = {.roughness = QL_NONE, .glass.transmission = 1};
    vector thin = look_through(pane);
    expect_at_most("shift through a thin wall, m", fabs(thin.x), 0.01);
    expect_at_most("error in the light that passes", fabs(thin.z - 0.958), 0.01); // Schlick's Fresnel at 45°.

    // The sheet is scaled by 3. Snell's law turns the ray by 45° - asin(sin 45° / 1.5).
    pane.glass = (ql_glass){1, 0.4f, .tint = {0.5f, 1, 1}, .tint_distance_m = 0.6f};
    vector thick = look_through(pane);
    expect_at_most("error in the shift, m", fabs(thick.x - 1.2 * sin(M_PI / 4 - asin(M_SQRT1_2 / 1.5))), 0.02);
    expect_at_most("error in the light that is left", fabs(thick.z / thin.z - 0.25), 0.01);

    pane = (ql_material_desc){.roughness = 0.7f, .glass.transmission = 1};
    expect_at_most("blur when smooth, m", thin.y, 0.02);
    expect_at_least("blur when rough, m", look_through(pane).y, 0.08);
}

TEST(layers_of_glass_keep_energy_and_cast_no_shadow)
{
    set("sky.color", "1,1,1");
    add_floor(make_material((ql_material_desc){.roughness = 0.3f, .glass.transmission = 0.7f}), (vector){0, 1, 0}, 4);
    shot furnace = shoot(add_view(32, 32, (vector){0, 2, 2}, (vector){0, 1, 0}), QL_AOV_RADIANCE);
    expect_at_most("energy lost or gained", error_from(&furnace, 1, 1), 0.02);

    set("sky.color", "0,0,0");
    add_floor(lambert(1), (vector){0}, 4);
    add_sun((vector){0, 1, 0}, (float)M_PI);
    shot under = shoot(add_plan_view(8, 2, 0.5), QL_AOV_RADIANCE);
    expect_at_most("light lost under it", error_from(&under, 1, 1), 0.02);
}

TEST(layers_that_cover_most_of_a_pixel_are_focused_as_themselves)
{
    show_light_as_it_is();
    set("lens.depth_of_field", "true");
    set("lens.focal_length_mm", "100");
    set("lens.f_number", "0.7");
    set("lens.focus_m", "1");
    ql_view *view = add_view(64, 64, (vector){0}, (vector){0, 0, -1});
    add_wall(glow(0), (vector){0, 0, -50}, 50);
    add_wall(make_material((ql_material_desc){.base_color = {0, 0, 0, 0.9f}, .emission = {1, 1, 1}, .blended = true}),
             (vector){-1, 0, -1}, 1);

    shot picture = shoot(view, QL_AOV_RADIANCE);
    uint32_t middle = 32 * 64 + 32;
    expect_at_least("inside its edge", value_at(&picture, middle - 2, 1), 0.85);
    expect_at_most("outside it", value_at(&picture, middle + 1, 1), 0.05);
}
