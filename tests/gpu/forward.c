// The forward pipeline against the deferred one, and multisampling against coverage.
#include "props.h"
#include "shot.h"

static vector hills(vector point)
{
    return (vector){point.x, 0.1 * sin(5 * point.x) * cos(4 * point.z), point.z};
}

TEST(forward_and_deferred_agree)
{
    set("sky.color", "0.2,0.3,0.5");
    ql_texture checker = make_checker_mask();
    add_object(make_grid(30, hills), make_material((ql_material_desc){.base_color = {0.6f, 0.5f, 0.3f, 1}}),
               (ql_transform){.scale = {6, 6, 6}});
    for (int i = 0; i < 24; i++) {
        ql_material_desc desc = {.base_color = {0.9f, 0.2f + 0.03f * (float)i, 0.3f, 1},
                                 .metallic = (float)(i % 2),
                                 .roughness = 0.35f + 0.025f * (float)i,
                                 .emission = {0, i % 7 ? 0 : 0.4f, 0},
                                 .alpha_cutoff = i % 3 ? 0 : 0.5f,
                                 .double_sided = true,
                                 .base_color_texture = i % 3 ? (ql_texture){0} : checker,
                                 .wave = {{0, i % 4 ? 0 : 0.2f, 0}, {0.5f, 0, 0}}};
        vector at = {4 * random_signed(), 1, 0};
        at.z = 4 * random_signed();
        add_object(make_grid(4, NULL), make_material(desc),
                   (ql_transform){at, ql_quat_from_axis((ql_vec3){1, 0, 1}, 9 * (float)i), {0.5f, 0.5f, 0.5f}});
        ql_light_create(
            world, &(ql_light_desc){.position = {at.z, 2.5, at.x}, .intensity = 1, .range_m = 5, .no_shadow = i % 4});
    }
    add_sun((vector){1, 1, 0.3}, 2);

    ql_view *view = add_view(160, 90, (vector){0, 4, 7}, (vector){0});
    shot deferred = shoot(view, QL_AOV_RADIANCE);
    set("pipeline", "forward");
    shot forward = shoot(view, QL_AOV_RADIANCE);

    uint32_t apart = 0;
    double total = 0;
    for (uint32_t i = 0; i < forward.pixel_count; i++) {
        double difference =
            length(subtract(vector_at(&forward, i), vector_at(&deferred, i))) / length(vector_at(&deferred, i));
        apart += !(difference <= 0.02);
        total += difference;
    }
    expect_at_most("mean difference", total / forward.pixel_count, 0.005);
    expect_at_most("share of pixels over 2% apart", (double)apart / forward.pixel_count, 0.002);
    expect_at_least("it is another way of drawing", total, 1e-3);
}

// The mean error in coverage along the edges of a glowing square, or of its mask, that is turned a little.
static double edge_error(ql_material_desc desc, bool (*is_solid)(vector), const char *mode)
{
    const double angle = radians(7);
    start_world();
    set("aa.mode", "%s", mode);
    desc.emission = (ql_rgb){1, 1, 1};
    add_object(make_grid(3, NULL), make_material(desc),
               (ql_transform){.rotation = ql_quat_from_axis((ql_vec3){0, 1, 0}, 7)});
    shot picture = shoot(add_plan_view(64, 2.5f, 1), QL_AOV_RADIANCE);

    double error = 0;
    uint32_t edge_count = 0;
    for (uint32_t i = 0; i < picture.pixel_count; i++) {
        double covered = 0;
        for (int k = 0; k < 256; k++) {
            int row = k / 16;
            vector at = add_scaled(floor_at(&picture, i), (vector){k % 16 - 7.5, 0, row - 7.5}, 2.5 / 64 / 16);
            covered +=
                is_solid((vector){at.x * cos(angle) - at.z * sin(angle), 0, at.x * sin(angle) + at.z * cos(angle)}) /
                256.0;
        }
        error += fabs(value_at(&picture, i, 0) - covered);
        edge_count += covered > 0 && covered < 1;
    }
    return error / edge_count;
}

static bool is_in_square(vector point)
{
    return fabs(point.x) < 1 && fabs(point.z) < 1;
}

TEST(forward_multisampling_covers_the_edges_of_triangles_and_of_masks)
{
    ql_material_desc masked = {.base_color_texture = make_checker_mask(), .alpha_cutoff = 0.5f};
    expect_at_least("with one sample", edge_error((ql_material_desc){0}, is_in_square, "none"), 0.2);
    expect_at_most("a triangle's edge", edge_error((ql_material_desc){0}, is_in_square, "msaa"), 0.08);
    expect_at_most("a mask's edge", edge_error(masked, checker_is_solid, "msaa"), 0.08);
}

TEST(forward_multisampling_keeps_each_view_of_a_batch_apart)
{
    set("aa.mode", "msaa");
    set("sky.color", "0.3,0.3,0.3");
    add_floor(lambert(0.5f), (vector){0}, 4);
    add_box(lambert(0.8f), (vector){0}, (vector){1, 1, 1});
    add_wall(make_material((ql_material_desc){.base_color = {1, 0, 0, 0.5f}, .double_sided = true, .blended = true}),
             (vector){0, 1, 1.5}, 0.7);
    add_sun((vector){1, 2, 1}, 3);
    ql_view *views[] = {add_view(64, 48, (vector){2, 2, 4}, (vector){0}),
                        add_view(64, 48, (vector){-3, 1, 3}, (vector){0})};

    ql_picture pictures[2];
    ql_error error = {0};
    expect_success(ql_views_capture(views, 2, QL_AOV_RADIANCE, pictures, &error), &error);
    for (int i = 0; i < 2; i++) {
        shot batched = shot_from(views[i], &pictures[i]);
        shot alone = shoot(views[i], QL_AOV_RADIANCE);
        expect_at_most("difference", largest_difference(&batched, &alone), 1e-4);
    }
}
