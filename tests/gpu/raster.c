// Coverage and depth of the compute rasteriser, the hardware one, and the two mixed.
#include "props.h"
#include "shot.h"

enum {
    SHEET_CELLS = 72
};

static const vector up = {0, 1, 0};
static const double sheet_half_m = 1000;
static const struct {
    const char *name, *mode;
    int split_px;
} rasterisers[] = {
    {"compute", "compute", 0}, {"hardware", "hardware", 0}, {"split at 2", "auto", 2}, {"split at 16", "auto", 16}};

static const char *use_rasteriser(size_t index)
{
    set("raster.mode", "%s", rasterisers[index].mode);
    set("raster.split_px", "%d", rasterisers[index].split_px);
    return rasterisers[index].name;
}

// Cells grow from 3 mm in the middle to 300 m at the rim. The jitter is too small to fold one over.
static vector jitter_and_spread(vector point)
{
    const double growth = 12;
    double x = point.x + 0.3 * random_signed() / SHEET_CELLS;
    double z = point.z + 0.3 * random_signed() / SHEET_CELLS;
    return scaled((vector){sinh(growth * x), 0, sinh(growth * z)}, sheet_half_m / sinh(growth));
}

static ql_object add_sheet(ql_transform transform)
{
    return add_object(make_grid(SHEET_CELLS, jitter_and_spread), (ql_material){0}, transform);
}

static ql_view *add_tilted_view(uint32_t width, uint32_t height, vector eye, float near_m, float ortho_height_m)
{
    ql_quat roll = ql_quat_from_axis((ql_vec3){0, 0, 1}, 17);
    ql_quat rotation = ql_quat_multiply(ql_quat_look(narrowed(scaled(eye, -1))), roll);
    return add_view_through(width, height, (ql_camera){eye, rotation, 70, near_m, ortho_height_m});
}

static void expect_whole_sheet(ql_view *view)
{
    shot first = {0};
    for (size_t r = 0; r < COUNT_OF(rasterisers); r++) {
        const char *name = use_rasteriser(r);
        shot depths = shoot(view, QL_AOV_DEPTH);
        first = r == 0 ? depths : first;

        uint32_t wrong = 0;
        double worst = 0;
        for (uint32_t i = 0; i < depths.pixel_count; i++) {
            double depth_m = depth_of_plane(ray_at(&depths, i), (vector){0}, up);
            double drawn_m = value_at(&depths, i, 0);
            bool is_seen = depth_m > 1.002 * depths.camera.near_m && length(floor_at(&depths, i)) < 0.8 * sheet_half_m;
            wrong += is_seen ? drawn_m == 0 : depth_m < 0.998 * depths.camera.near_m && drawn_m != 0;
            if (is_seen && depth_m < 50 * depths.camera.position.y)
                worst = worse(worse(worst, drawn_m / depth_m - 1), drawn_m / value_at(&first, i, 0) - 1);
        }
        print_message("  %s\n", name);
        expect_at_most("pinholes and stray pixels", wrong, 0);
        expect_at_most("relative depth error", worst, 1e-3);
    }
}

TEST(raster_sheet_is_whole_from_above)
{
    add_sheet((ql_transform){0});
    expect_whole_sheet(add_tilted_view(131, 97, (vector){0.3, 2, 0.5}, 0.05f, 0));
}

TEST(raster_sheet_is_whole_across_the_near_plane)
{
    add_sheet((ql_transform){0});
    expect_whole_sheet(add_tilted_view(127, 65, (vector){0.1, 0.1, 0.3}, 0.2f, 0));
}

TEST(raster_sheet_is_whole_where_triangles_fill_the_picture)
{
    add_sheet((ql_transform){0});
    expect_whole_sheet(add_tilted_view(97, 131, (vector){60, 1.5, 90}, 0.01f, 0));
}

TEST(raster_sheet_is_whole_in_an_orthographic_view)
{
    add_sheet((ql_transform){0});
    expect_whole_sheet(add_tilted_view(129, 75, (vector){1, 1, 2}, 1, 4));
}

// The depth picture is refined after rasterising, so only ids show which surface the rasterisers found nearer.
static void expect_nearer_sheet_wins(ql_view *view, ql_transform second)
{
    uint32_t numbers[] = {ql_object_number(world, add_sheet((ql_transform){0})),
                          ql_object_number(world, add_sheet(second))};
    for (size_t r = 0; r < COUNT_OF(rasterisers); r++) {
        const char *name = use_rasteriser(r);
        shot ids = shoot(view, QL_AOV_ID);
        uint32_t wrong = 0;
        uint32_t judged = 0;
        for (uint32_t i = 0; i < ids.pixel_count; i++) {
            ray sight = ray_at(&ids, i);
            double first_m = depth_of_plane(sight, (vector){0}, up);
            double second_m = depth_of_plane(sight, second.position, rotated(second.rotation, up));

            // Nearer the horizon, snapping to 1/256 pixel moves a depth by more than the sheets' gap.
            if (first_m > 0 && first_m < 6 * ids.camera.position.y && second_m > 0 &&
                fabs(second_m / first_m - 1) > 0.0009) {
                judged++;
                wrong += value_at(&ids, i, 0) != numbers[second_m < first_m];
            }
        }
        assert_true(judged > ids.pixel_count / 3);
        expect_at_most(name, wrong, 0);
    }
}

TEST(raster_tells_sheets_a_thousandth_apart)
{
    const vector eyes[] = {{0.3, 1, 1}, {40, 1, 30}};
    for (size_t i = 0; i < 2 * COUNT_OF(eyes); i++) {
        start_world();
        vector eye = eyes[i / 2];
        expect_nearer_sheet_wins(add_view(101, 75, eye, add_scaled(eye, (vector){-0.3, -1, -1}, 1)),
                                 (ql_transform){.position = {0.4, i % 2 ? 0.001 : -0.001, 0.2}});
    }
}

TEST(raster_crossing_sheets_meet_on_their_line)
{
    expect_nearer_sheet_wins(add_view(101, 75, (vector){0.3, 1, 1}, (vector){0}),
                             (ql_transform){.rotation = ql_quat_from_axis((ql_vec3){1, 0, 2}, 2)});
}

TEST(raster_top_and_left_edges_own_their_pixels)
{
    // The squares' edges and diagonals run through pixel centres.
    const uint32_t sides_px[] = {1, 4, 40};
    ql_view *view = add_plan_view(64, 64, 1);
    for (size_t s = 0; s < COUNT_OF(sides_px); s++) {
        double half_m = sides_px[s] / 2.0;
        ql_object square = add_floor((ql_material){0}, (vector){half_m - 28.5, 0, half_m - 26.5}, half_m);
        for (size_t r = 0; r < COUNT_OF(rasterisers); r++) {
            const char *name = use_rasteriser(r);
            shot ids = shoot(view, QL_AOV_ID);
            uint32_t wrong = 0;
            for (uint32_t i = 0; i < ids.pixel_count; i++)
                wrong += (value_at(&ids, i, 0) != 0) != (i % 64 - 3 < sides_px[s] && i / 64 - 5 < sides_px[s]);
            expect_at_most(name, wrong, 0);
        }
        ql_object_destroy(world, square);
    }
}

TEST(raster_back_faces_show_only_if_double_sided)
{
    ql_mesh meshes[] = {make_grid(1, NULL), make_grid(32, NULL)};
    ql_view *views[] = {add_view(24, 24, (vector){0, 1, 0.1}, (vector){0}),
                        add_view(24, 24, (vector){0, -1, 0.1}, (vector){0})};
    for (uint32_t choice = 0; choice < 8; choice++) {
        bool double_sided = choice & 1U;
        ql_object square =
            add_object(meshes[choice / 4], make_material((ql_material_desc){.double_sided = double_sided}),
                       (ql_transform){.scale = {choice & 2U ? -1 : 1, 1, 1}});
        double worst = 0;
        for (size_t r = 0; r < COUNT_OF(rasterisers); r++) {
            use_rasteriser(r);
            shot above = shoot(views[0], QL_AOV_NORMAL);
            shot below = shoot(views[1], QL_AOV_NORMAL);
            worst = worse(worse(worst, mean_of(&above, 1) - 1), mean_of(&below, 1) + double_sided);
        }
        expect_at_most("error of the mean normal", worst, 1e-4);
        ql_object_destroy(world, square);
    }
}

static uint32_t count_mask_faults(ql_view *view)
{
    shot ids = shoot(view, QL_AOV_ID);
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < ids.pixel_count; i++) {
        vector point = floor_at(&ids, i);
        if (ray_at(&ids, i).direction.y < 0 && is_clear_of_edges(checker_is_solid, point, 0.01))
            wrong += (value_at(&ids, i, 0) != 0) != checker_is_solid(point);
    }
    return wrong;
}

TEST(raster_alpha_masks_cut_small_large_and_clipped_triangles)
{
    const uint32_t cells[] = {1, 12, 100};
    ql_material mask =
        make_material((ql_material_desc){.alpha_cutoff = 0.5f, .base_color_texture = make_checker_mask()});
    ql_view *whole = add_plan_view(61, 2.5f, 1);
    ql_view *clipped = add_view(81, 61, (vector){0.1, 0.4, 0.4}, (vector){0, 0, -0.4});
    for (size_t c = 0; c < COUNT_OF(cells); c++) {
        ql_object sheet = add_object(make_grid(cells[c], NULL), mask, (ql_transform){0});
        for (size_t r = 0; r < COUNT_OF(rasterisers); r++) {
            const char *name = use_rasteriser(r);
            expect_at_most(name, count_mask_faults(whole) + count_mask_faults(clipped), 0);
        }
        ql_object_destroy(world, sheet);
    }
}

// Each pixel's column has its own stack of long thin objects, so a lost cluster or triangle shows as a wrong id.
TEST(raster_still_is_complete_when_lists_overflow)
{
    enum {
        SIZE = 64,
        LAYERS = 2200
    };
    set("culling.occlusion", "false");
    ql_mesh square = make_grid(1, NULL);
    ql_view *view = add_plan_view(SIZE, SIZE, 1);
    uint32_t tops[SIZE];
    for (uint32_t i = 0; i < SIZE * LAYERS; i++) {
        uint32_t layer = (i / SIZE + 37 * (i % SIZE)) % LAYERS;
        ql_transform place = {{i % SIZE + 0.5 - SIZE / 2.0, -0.01 * layer, 0}, .scale = {0.5f, 1, SIZE / 2.0f}};
        ql_object strip = add_object(square, (ql_material){0}, place);
        if (layer == 0)
            tops[i % SIZE] = ql_object_number(world, strip);
    }

    for (size_t r = 0; r < 2; r++) {
        const char *name = use_rasteriser(r);
        shot ids = shoot(view, QL_AOV_ID);
        uint32_t wrong = 0;
        for (uint32_t i = 0; i < ids.pixel_count; i++)
            wrong += value_at(&ids, i, 0) != tops[i % SIZE];
        expect_at_most(name, wrong, 0);
        assert_true(ql_renderer_stats(renderer).complete);
        assert_true(ql_renderer_stats(renderer).triangles_drawn > 1U << 18U); // The large triangles' first room.
    }
}

TEST(raster_stills_shade_an_edge_by_its_coverage)
{
    set("still.samples", "16");
    set("raster.split_px", "0"); // As measured on this device.
    add_floor(make_material((ql_material_desc){.emission = {1, 1, 1}}), (vector){0}, 1.3);

    shot picture = shoot(add_plan_view(4, 4, 1), QL_AOV_RADIANCE);
    const double covered[] = {0.3, 1, 1, 0.3};
    double worst = 0;
    for (uint32_t i = 0; i < picture.pixel_count; i++)
        worst = worse(worst, value_at(&picture, i, 0) - covered[i % 4] * covered[i / 4]);
    expect_at_most("coverage error", worst, 1.0 / 16);
}
