// Shadows beyond the last cascade, from distance fields, against geometry.
#include "props.h"
#include "shot.h"

static const vector toward_sun = {0.6, 0.8, 0};

// A lit floor then shows 1.
static void add_sun_of(float radius_degrees)
{
    ql_light_create(world, &(ql_light_desc){QL_LIGHT_SUN, .direction = narrowed(scaled(toward_sun, -1)),
                                            .intensity = (float)(M_PI / toward_sun.y),
                                            .source_radius_degrees = radius_degrees});
}

static ql_view *add_far_view(uint32_t size_px, float size_m)
{
    set("shadows.distance_m", "50");
    return add_plan_view(size_px, size_m, 2000);
}

static ql_object add_ball(ql_mesh ball, vector centre, float radius_m)
{
    return add_object(ball, lambert(0), (ql_transform){centre, .scale = {radius_m, radius_m, radius_m}});
}

// The worst error of the floor's pixels, away from the shadows' edges.
static double floor_error(ql_view *view, bool (*is_dark)(vector), double margin_m)
{
    shot picture = shoot(view, QL_AOV_RADIANCE);
    shot depth = shoot(view, QL_AOV_DEPTH);
    double worst = 0;
    uint32_t counts[2] = {0};
    for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++) {
        vector point = floor_at(&picture, pixel);
        double floor_m = depth_of_plane(ray_at(&picture, pixel), point, (vector){0, 1, 0});
        bool is_floor = fabs(value_at(&depth, pixel, 0) - floor_m) < 0.1;
        if (is_floor && is_clear_of_edges(is_dark, point, margin_m)) {
            worst = worse(worst, value_at(&picture, pixel, 1) - !is_dark(point));
            counts[is_dark(point)]++;
        }
    }
    assert_true(counts[0] > 50 && counts[1] > 50);
    return worst;
}

// Where a ray from the floor toward the sun reaches a height.
static vector lifted(vector point, double height_m)
{
    return add_scaled((vector){point.x, 0, point.z}, toward_sun, height_m / toward_sun.y);
}

// Balls of radius 2 hang 6 m up, one in each square of 10 m.
static bool is_behind_a_ball(vector point)
{
    vector at = lifted(point, 6);
    vector aside = {remainder(at.x, 10), 0, remainder(at.z, 10)};
    return length(cross(aside, toward_sun)) < 2;
}

TEST(far_shadows_fall_where_geometry_says_in_both_pipelines)
{
    ql_mesh ball = make_sphere(16);
    ql_material white = lambert(1);
    for (int x = -7; x <= 7; x++) {
        for (int z = -7; z <= 7; z++) {
            add_ball(ball, (vector){10.0 * x, 6, 10.0 * z}, 2);
            if (x % 3 == 0 && z % 3 == 0)
                add_floor(white, (vector){10.0 * x, 0, 10.0 * z}, 15);
        }
    }
    add_sun_of(0);
    ql_view *view = add_far_view(160, 100);
    expect_at_most("error", floor_error(view, is_behind_a_ball, 0.6), 0.03);
    set("pipeline", "forward");
    expect_at_most("error, forward", floor_error(view, is_behind_a_ball, 0.6), 0.03);
    set("shadows.fields", "false");
    expect_at_least("error with none", floor_error(view, is_behind_a_ball, 0.6), 0.97);
}

// A wall with no thickness, 10 m high and 120 m long, on x = 0.
static bool is_behind_the_wall(vector point)
{
    return point.x < 0 && lifted(point, 10).x > 0 && fabs(point.z) < 60;
}

TEST(far_shadows_of_a_sheet_reach_its_foot_and_join_the_cascades)
{
    add_floor(lambert(1), (vector){0}, 200);
    const ql_vec3 corners[] = {{0, 0, -60}, {0, 10, -60}, {0, 10, 60}, {0, 0, 60}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    add_object(make_mesh((ql_mesh_desc){4, corners, .index_count = 6, .indices = indices}), lambert(0),
               (ql_transform){0});
    add_sun_of(0);
    set("shadows.distance_m", "15");
    ql_view *view = add_view(160, 120, (vector){-4, 12, 60}, (vector){-4, 0, 30});
    expect_at_most("error", floor_error(view, is_behind_the_wall, 0.7), 0.03);
}

// Of a slab whose edge crosses the ray from the origin at this height.
static double penumbra_m(double height_m)
{
    start_world();
    add_floor(lambert(1), (vector){0}, 200);
    vector edge = lifted((vector){0}, height_m);
    add_box(lambert(0), (vector){edge.x - 10, height_m - 0.5, -20}, (vector){edge.x + 10, height_m, 0});
    add_sun_of(2);
    shot picture = shoot(add_far_view(128, 12), QL_AOV_RADIANCE);
    uint32_t count = 0;
    for (uint32_t row = 0; row < 128; row++)
        count += fabs(value_at(&picture, 128 * row + 64, 1) - 0.5) < 0.49;
    return count * 12.0 / 128;
}

// A field gives the outer half of a penumbra.
TEST(far_shadows_soften_with_the_casters_distance)
{
    for (int height_m = 40; height_m <= 80; height_m *= 2) {
        double half_m = height_m / toward_sun.y * tan(radians(2));
        expect_at_most("error of the width", fabs(penumbra_m(height_m) / half_m - 1), 0.25);
    }
}

// Leaves that face every way, in a cube of 10 m. Each shows half of the material's texture.
static ql_object add_crown(uint32_t leaf_count, float leaf_m, ql_material material, vector centre)
{
    ql_vec3 *positions = scratch(3 * (size_t)leaf_count, sizeof *positions);
    ql_vec2 *uvs = scratch(3 * (size_t)leaf_count, sizeof *uvs);
    for (uint32_t at = 0; at < 3 * leaf_count; at += 3) {
        vector corner = {5 * random_signed(), 5 * random_signed(), 5 * random_signed()};
        vector along = unit((vector){random_signed(), random_signed(), random_signed()});
        vector across = unit(cross(along, (vector){random_signed(), random_signed(), random_signed()}));
        positions[at] = narrowed(corner);
        positions[at + 1] = narrowed(add_scaled(corner, along, leaf_m));
        positions[at + 2] = narrowed(add_scaled(corner, across, leaf_m));
        uvs[at + 1] = (ql_vec2){1, 0};
        uvs[at + 2] = (ql_vec2){1, 1};
        uvs[at] = (ql_vec2){0, 0.5f};
    }
    ql_mesh mesh =
        make_mesh((ql_mesh_desc){3 * leaf_count, positions, .uvs = uvs, .material = material, .no_cache = true});
    return add_object(mesh, material, (ql_transform){.position = centre});
}

TEST(far_shadows_of_leaves_follow_beer_and_lambert_and_their_object)
{
    add_floor(lambert(1), (vector){0}, 200);
    add_sun_of(0);
    ql_material leaves =
        make_material((ql_material_desc){.base_color_texture = make_checker_mask(), .alpha_cutoff = 0.5f});
    ql_object crown = add_crown(8000, 0.3f, leaves, lifted((vector){0}, 30));
    ql_view *view = add_far_view(16, 2);

    // Half of each leaf is solid, and it shows half its area on average. The rays go 12.5 m through the cube.
    double optical_depth = 8000 * (0.3 * 0.3 / 2) * 0.5 * 0.5 / 1000 * 12.5;
    shot picture = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("error of the optical depth", fabs(-log(mean_of(&picture, 1)) / optical_depth - 1), 0.15);

    ql_object_set_shadows(world, crown, false, true);
    picture = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("shade when it casts none", error_from(&picture, 1, 1), 0.01);

    ql_object_set_shadows(world, crown, true, true);
    ql_object_set_layers(world, crown, 2);
    ql_view_set_layers(view, 3, 1);
    picture = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("shade from a layer that casts none", error_from(&picture, 1, 1), 0.01);

    ql_view_set_layers(view, 3, 3);
    ql_object_set_position(world, crown, lifted((vector){0, 0, 20}, 30));
    picture = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("shade once it has moved", error_from(&picture, 1, 1), 0.01);
}

static vector swell(vector point)
{
    return (vector){point.x, 0.04 * sin(5 * point.x) * cos(4 * point.z), point.z};
}

TEST(far_shadows_leave_a_coarse_hillside_and_what_stands_on_it_lit)
{
    add_object(make_grid(24, swell), lambert(1), (ql_transform){.scale = {500, 500, 500}});
    add_object(make_sphere(24), lambert(1), (ql_transform){{0, 2, 0}, .scale = {3, 3, 3}});
    add_sun_of(0);
    ql_view *views[] = {add_far_view(64, 900), add_far_view(32, 4)};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        set("shadows.fields", "true");
        shot shaded = shoot(views[i], QL_AOV_RADIANCE);
        set("shadows.fields", "false");
        shot plain = shoot(views[i], QL_AOV_RADIANCE);
        expect_at_most("light lost", largest_difference(&shaded, &plain), 0.03);
    }
}
