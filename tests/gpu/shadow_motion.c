// Shadows must change smoothly: across the cascades' seams, under a turning sun, and as lamps gain and lose theirs.
#include "props.h"
#include "shot.h"

// A long beam's shadow runs at eye level along a wall, from 2 m away to 80 m, through the cascades. Its edge is level
// in the picture, so its height can be read column by column.
TEST(shadow_motion_has_no_step_at_a_seam)
{
    enum {
        WIDTH = 640,
        HEIGHT = 40
    };
    set("shadows.resolution", "512");
    set("still.samples", "4");
    add_box(lambert(1), (vector){2, -2, -400}, (vector){3, 2, 1});
    add_box((ql_material){0}, (vector){-1.001, 1.11, -400}, (vector){-1, 200, 1});
    add_sun((vector){-1, 0.37, 0}, (float)(M_PI * hypot(1, 0.37)));
    shot picture = shoot(add_view_through(WIDTH, HEIGHT, (ql_camera){.fov_degrees = 7}), QL_AOV_RADIANCE);

    double worst = 0;
    double last_px = NAN;
    for (uint32_t x = WIDTH / 2 + 8; x < WIDTH; x++) {
        double lit_px = 0;
        for (uint32_t y = HEIGHT / 2 - 7; y < HEIGHT / 2 + 7; y++)
            lit_px += value_at(&picture, y * WIDTH + x, 1);
        worst = isnan(last_px) ? 0 : worse(worst, (lit_px - last_px) * (x - WIDTH / 2.0) / 100);
        last_px = lit_px;
    }
    expect_at_most("the edge's step over 1% of the distance, px", worst, 0.4);
    expect_at_most("its distance from its place, px", fabs(last_px - 7), 2);
}

// Far from the origin, where a grid of texels that turned about that would race over the ground.
TEST(shadow_motion_does_not_shimmer_under_a_turning_sun)
{
    const vector centre = {3000, 0, 2000};
    set("shadows.filter", "pcf");
    add_floor(lambert(1), centre, 300);
    for (int i = 0; i < 12; i++) {
        vector foot = add_scaled(centre, (vector){3 * sin(2.4 * i), 0, 3 * cos(1.7 * i)}, 1);
        add_box(lambert(1), foot, add_scaled(foot, (vector){0.4, 1, 0.4}, 1));
    }
    ql_light sun = add_sun((vector){1, 1, 0}, 1);
    ql_view *view = add_view(128, 72, add_scaled(centre, (vector){0, 3, 6}, 1), centre);

    double change = 0;
    shot last = {0};
    for (int frame = 0; frame < 20; frame++) {
        double angle = radians(20 + 0.01 * frame);
        ql_light_update(world, sun,
                        &(ql_light_desc){QL_LIGHT_SUN, .direction = narrowed((vector){-cos(angle), -1, -sin(angle)}),
                                         .intensity = (float)(M_PI * M_SQRT2)});
        shot now = shoot(view, QL_AOV_RADIANCE);
        for (uint32_t i = 0; frame > 0 && i < now.pixel_count; i++)
            change += fabs(value_at(&now, i, 1) - value_at(&last, i, 1));
        last = now;
    }
    expect_at_most("light that changes in a frame, in pixels", change / 19, 3);
}

// One lamp and its shadow stay before the camera, while others grow brighter, and take its room and then its place.
TEST(shadow_motion_fades_a_lamps_shadow_when_the_atlas_is_full)
{
    enum {
        RIVALS = 40
    };
    set("exposure.mode", "manual");
    set("exposure.ev100", "3");
    set("shadows.atlas_size", "512");
    add_floor(lambert(0.5f), (vector){0}, 50);
    add_floor((ql_material){0}, (vector){0, 1.5, 0}, 0.2);
    ql_light_create(world, &(ql_light_desc){.position = {0, 2, 0}, .intensity = 20, .range_m = 6});
    ql_view *view = add_plan_view(48, 3, 1);
    draw_frames(1);

    shot last = read_last_frame(view);
    expect_at_most("brightness in the shadow", value_at(&last, 24 * 48 + 24, 1), 3);
    double worst = 0;
    for (int frame = 0; frame < 90; frame++) {
        if (frame < RIVALS)
            ql_light_create(world,
                            &(ql_light_desc){.position = {0.01 * frame, -8, 0}, .intensity = 1e6f, .range_m = 7.9f});
        draw_frames(1);
        shot now = read_last_frame(view);
        for (uint32_t i = 0; i < now.pixel_count; i += 4) {
            double change = 0;
            for (uint32_t k = i; k < i + 4; k++)
                change += pow(value_at(&now, k, 1), 2.2) - pow(value_at(&last, k, 1), 2.2);
            worst = worse(worst, change / 4);
        }
        last = now;
    }
    double lit = value_at(&last, 24 * 48 + 24, 1);
    expect_at_least("brightness once the shadow is gone", lit, 60);
    expect_at_most("largest change in a frame, as a share of the light", worst / pow(lit, 2.2), 0.25);
}

TEST(shadow_motion_follows_a_lamp_and_lets_it_out_of_its_shade)
{
    add_floor(lambert(1), (vector){0}, 4);
    add_object(make_grid(1, NULL),
               make_material((ql_material_desc){.base_color_texture = make_checker_mask(), .alpha_cutoff = 0.5f}),
               (ql_transform){.position = {0, 1, 0}});
    ql_object shade =
        add_box(make_material((ql_material_desc){.emission = {1, 1, 1}}), (vector){0}, (vector){0.2, 0.2, 0.2});
    ql_light lamp = ql_light_create(world, &(ql_light_desc){0});
    ql_view *view = add_plan_view(64, 3, 0.5);

    double worst = 0;
    for (int frame = 0; frame < 4; frame++) {
        vector at = {0.21 * frame - 0.3, 2, 0.13 * frame};
        ql_light_update(world, lamp,
                        &(ql_light_desc){.position = at, .intensity = (float)M_PI, .source_radius_m = QL_NONE});
        ql_object_set_position(world, shade, subtract(at, (vector){0.1, 0.1, 0.1}));
        shot picture = shoot(view, QL_AOV_RADIANCE);
        for (uint32_t i = 0; i < picture.pixel_count; i++) {
            vector toward = subtract(at, floor_at(&picture, i));
            vector crossing = add_scaled(at, toward, -0.5);
            if (is_clear_of_edges(checker_is_solid, crossing, 0.07))
                worst =
                    worse(worst, value_at(&picture, i, 1) * pow(length(toward), 3) / 2 - !checker_is_solid(crossing));
        }
    }
    expect_at_most("error in the share of light", worst, 0.03);
}

// Each lamp hangs over a roof of its own, and all are as far from the camera as each other.
TEST(shadow_motion_keeps_most_shadows_among_too_many_equal_lamps)
{
    enum {
        SIDE = 12
    };
    set("shadows.lamps", "12");
    set("shadows.atlas_size", "2048");
    add_floor(lambert(1), (vector){0}, SIDE);
    ql_mesh square = make_grid(1, NULL);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        vector at = {i % SIDE + 0.5 - SIDE / 2.0, 0.4, row + 0.5 - SIDE / 2.0};
        ql_light_create(world, &(ql_light_desc){.position = at, .intensity = 1, .range_m = 0.8f});
        at.y = 0.2;
        add_object(square, (ql_material){0},
                   (ql_transform){at, ql_quat_from_axis((ql_vec3){1, 0, 0}, 180), {0.1f, 0.1f, 0.1f}});
    }

    shot picture = shoot(add_plan_view(SIDE, SIDE, 100), QL_AOV_RADIANCE);
    uint32_t dark = 0;
    for (uint32_t i = 0; i < picture.pixel_count; i++)
        dark += value_at(&picture, i, 1) < 0.05;
    expect_at_least("whole shadows, of the 96 that a still allows", dark, 0.8 * 96);
}
