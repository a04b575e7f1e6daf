// Scattering, and the wind in what is scattered.
#include "land.h"

#include <string.h>

enum {
    SIDE = 96,
    MOST_LISTED = 4096,
};

static const ql_bounds yard = {{-100, 0, -100}, {100, 0, 100}};

static ql_scattered *list(ql_object scatter, ql_bounds box, uint32_t *count)
{
    ql_scattered *items = scratch(MOST_LISTED, sizeof *items);
    *count = ql_scatter_list(world, scatter, &box, items, MOST_LISTED);
    assert_in_range(*count, 0, MOST_LISTED);
    return items;
}

static ql_object add_balls(ql_object ground, ql_scatter_desc desc)
{
    const ql_scatter_kind ball = {.mesh = make_sphere(8), lambert(1)};
    desc.ground = ground;
    desc.kinds = &ball;
    desc.kind_count = 1;
    return add_scatter(desc);
}

TEST(scattered_things_keep_to_their_rules_and_are_the_same_each_time)
{
    ql_object terrain = add_terrain((ql_terrain_desc){.function = hills_at, .position.y = 100});
    add_edit(terrain, (ql_edit_desc){QL_EDIT_HOLE, &(vector){50, 0, 0}, 1, .radius_m = 20});
    add_edit(terrain, (ql_edit_desc){QL_EDIT_RAISE, &(vector){-50, 0, 0}, 1, .radius_m = 20, .bare = true});
    const ql_scatter_desc rules = {.spacing_m = 4,
                                   .cover = {.above_m = 95, .fade_m = 0.1f, .below_degrees = 20, .fade_degrees = 1}};
    uint32_t count;
    uint32_t again;
    const ql_scattered *items = list(add_balls(terrain, rules), yard, &count);
    const ql_scattered *twins = list(add_balls(terrain, rules), yard, &again);
    assert_int_equal(again, count);
    for (uint32_t i = 0; i < count; i++) {
        const ql_transform *one = &items[i].transform;
        const ql_transform *other = &twins[i].transform;
        assert_memory_equal(one, other, offsetof(ql_transform, scale) + sizeof one->scale); // Padding follows.
        assert_int_equal(items[i].kind, twins[i].kind);
    }
    assert_in_range(count, 300, 2000);
    for (const ql_scattered *item = items; item < items + count; item++) {
        vector foot = item->transform.position;
        ql_ground ground;
        assert_true(ql_terrain_ground(world, terrain, foot.x, foot.z, &ground));
        assert_float_equal(foot.y, ground.height_m, 1e-4);
        assert_true(foot.y > 94.8 && ground.normal.y > cos(radians(22)) && hypot(foot.x + 50, foot.z) > 20);
    }

    const uint8_t quarter[4] = {0, 64};
    ql_object flat = add_terrain((ql_terrain_desc){0});
    list(add_balls(flat, (ql_scatter_desc){.spacing_m = 4}), yard, &count);
    expect_at_most("error in the density", fabs(count / 2500.0 - 1), 0.03);
    list(add_balls(flat, (ql_scatter_desc){.spacing_m = 2,
                                           .cover.mask = {.pixels = quarter, .width = 1, 1, QL_CHANNEL_GREEN}}),
         yard, &count);
    expect_at_most("and under a mask", fabs(count / 2500.0 - 1), 0.06);
    list(add_balls(flat, (ql_scatter_desc){.spacing_m = 2, .cover = {.share = 0.25f, .patch_m = 8}}), yard, &count);
    expect_at_most("and in patches", fabs(count / 2500.0 - 1), 0.2);
}

TEST(scattered_things_are_drawn_and_hit_where_they_are_listed_and_follow_edits)
{
    ql_object terrain = add_terrain((ql_terrain_desc){0});
    ql_object balls = add_balls(terrain, (ql_scatter_desc){.spacing_m = 6});
    ql_view *view = add_plan_view(SIDE, 24, 20);
    for (int raised_m = 0; raised_m <= 3; raised_m += 3) {
        add_edit(terrain, (ql_edit_desc){QL_EDIT_RAISE, &(vector){0}, 1, .radius_m = 30, .height_m = (float)raised_m});
        shot depths = shoot(view, QL_AOV_DEPTH);
        uint32_t count;
        const ql_scattered *items = list(balls, (ql_bounds){{-11, 0, -11}, {11, 0, 11}}, &count);
        assert_in_range(count, 9, 20);
        for (const ql_scattered *item = items; item < items + count; item++) {
            ql_vec2 point = {0};
            ql_hit hit = {0};
            assert_true(ql_view_project(view, item->transform.position, &point) && ql_view_pick(view, point, &hit));
            assert_true(hit.object.id == balls.id);
            assert_float_equal(value_at(&depths, (uint32_t)point.y * SIDE + (uint32_t)point.x, 0),
                               20.0 - raised_m - item->transform.scale.y, 0.3);
        }
    }
}

// A roof over the left of a floor whose red runs out toward the least z.
TEST(plants_grow_on_a_meshs_top_by_its_vertex_colours)
{
    const ql_vec3 corners[] = {{-40, 0, -40}, {-40, 0, 40}, {40, 0, 40}, {40, 0, -40}};
    const ql_rgba colors[] = {{0, 1, 1, 1}, {1, 1, 1, 1}, {1, 1, 1, 1}, {0, 1, 1, 1}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    ql_mesh painted = make_mesh((ql_mesh_desc){4, corners, .colors = colors, .index_count = 6, indices});
    ql_object floor = add_object(painted, lambert(1), (ql_transform){{0, 1, 0}});
    ql_object_set_parent(world, add_floor(lambert(1), (vector){-20, 9, 0}, 20), floor, QL_KEEP_WORLD);

    uint32_t count;
    const ql_cover by_red = {.mask.vertex_colors = true};
    ql_object balls = add_balls(floor, (ql_scatter_desc){.spacing_m = 1, .cover = by_red});
    const ql_scattered *items = list(balls, (ql_bounds){{0, 0, -40}, {40, 0, 40}}, &count);
    double mean_z = 0;
    for (uint32_t i = 0; i < count; i++)
        mean_z += items[i].transform.position.z / count;
    expect_at_most("error in their number", fabs(count / 1600.0 - 1), 0.06);
    expect_at_most("error in their mean z", fabs(mean_z - 40 / 3.0), 1.5);
    assert_float_equal(list(balls, (ql_bounds){{-30, 0, -9}, {-10, 0, 9}}, &count)->transform.position.y, 9, 1e-4);

    ql_object_destroy(world, balls);
    ql_object grass = add_grass((ql_grass_desc){floor, by_red, .width_m = 0.05f, .blades_per_m2 = 60});
    double shares[2] = {0};
    for (int end = 0; end < 2; end++) {
        vector eye = {20, 3, end ? 37 : -37};
        shot ids = shoot(add_view(SIDE, SIDE, eye, add_scaled(eye, (vector){1, -1.5, 0}, 1)), QL_AOV_ID);
        for (uint32_t pixel = 0; pixel < ids.pixel_count; pixel++)
            shares[end] += (value_at(&ids, pixel, 0) == ql_object_number(world, grass)) / (double)ids.pixel_count;
    }
    expect_at_least("share of grass where the mesh is red", shares[1], 0.2);
    expect_at_most("and where it hardly is", shares[0], 0.1 * shares[1]);
}

// A cone, 8 m tall and 4 m wide.
static ql_scatter_kind make_fir(float green)
{
    ql_vec3 corners[17] = {{0, 8, 0}};
    uint32_t indices[48];
    for (uint32_t i = 0; i < 16; i++) {
        corners[i + 1] = (ql_vec3){2 * cosf((float)(i * M_PI / 8)), 0, -2 * sinf((float)(i * M_PI / 8))};
        memcpy(&indices[3 * (size_t)i], (uint32_t[]){0, i + 1, (i + 1) % 16 + 1}, 3 * sizeof *indices);
    }
    return (ql_scatter_kind){.mesh = make_mesh((ql_mesh_desc){17, corners, .index_count = 48, indices}),
                             matt(0, green, 0)};
}

TEST(a_scattered_mesh_stands_with_its_foliage)
{
    ql_scatter_kind tree = make_fir(1);
    tree.foliage = tree.mesh;
    tree.foliage_material = tree.material;
    tree.mesh = ql_mesh_create_shape(renderer, &(ql_shape_desc){QL_SHAPE_BOX, .size = {6, 1, 6}}, NULL);
    tree.material = matt(1, 0, 0);
    ql_object terrain = add_terrain((ql_terrain_desc){.layers = &(ql_terrain_layer){matt(0, 0, 1)}, 1});
    add_scatter((ql_scatter_desc){terrain, &tree, 1, 20, .scale_spread = QL_NONE});
    ql_mesh_destroy(renderer, tree.foliage);

    shot albedo = shoot(add_plan_view(SIDE, 80, 20), QL_AOV_ALBEDO);
    double counts[2] = {0};
    for (uint32_t pixel = 0; pixel < albedo.pixel_count; pixel++)
        for (uint32_t channel = 0; channel < 2; channel++)
            counts[channel] += value_at(&albedo, pixel, channel) > 0.5;
    expect_at_most("error in the foliage's share of the box", fabs(counts[1] / (counts[0] + counts[1]) - 0.3), 0.1);
}

// Twice as wide, they would each take four times the triangles.
TEST(stand_ins_are_no_finer_than_the_trees_that_they_replace)
{
    ql_scatter_kind ball = {.mesh = make_sphere(64), lambert(1), .scale = 4};
    ql_object terrain = add_terrain((ql_terrain_desc){.size_m = {200, 200}});
    ql_object wood = add_scatter((ql_scatter_desc){terrain, &ball, 1, 4, .scale_spread = QL_NONE});
    double triangles[2] = {0};
    for (int far = 0; far < 2; far++) {
        ql_view *view = add_view_through(
            SIDE, SIDE,
            (ql_camera){{0, far ? 1800 : 900, 0}, ql_quat_look((ql_vec3){0, -1, 0}), .fov_degrees = far ? 2 : 4});
        for (int is_hidden = 0; is_hidden < 2; is_hidden++) {
            ql_object_set_hidden(world, wood, is_hidden);
            shoot(view, QL_AOV_DEPTH);
            triangles[far] += (is_hidden ? -1 : 1) * (double)ql_renderer_stats(renderer).triangles_drawn;
        }
        ql_view_destroy(view);
    }
    expect_at_most("triangles of a quarter as many stand-ins, over the trees'", triangles[1] / triangles[0], 0.42);
}

TEST(a_wood_reaches_the_horizon_with_few_instances)
{
    ql_terrain_layer red = {matt(1, 0, 0), .variation = QL_NONE};
    ql_object terrain = add_terrain((ql_terrain_desc){.size_m = {100000, 100000}, .layers = &red, 1});
    ql_scatter_kind fir = make_fir(0.5f);
    add_scatter((ql_scatter_desc){terrain, &fir, 1, 5});
    shot albedo = shoot(add_view(SIDE, SIDE, (vector){0, 100, 0}, (vector){0, 50, -100}), QL_AOV_ALBEDO);
    double reddest = 0;
    for (uint32_t row = SIDE / 8; row < SIDE / 2; row++) {
        double red_share = 0;
        for (uint32_t x = 0; x < SIDE; x++)
            red_share += value_at(&albedo, row * SIDE + x, 0) / SIDE;
        reddest = fmax(reddest, red_share);
    }
    expect_at_most("most bare ground in any far row", reddest, 0.3);
    expect_at_least("green on the horizon", value_at(&albedo, (SIDE / 10) * SIDE + SIDE / 2, 1), 0.1);
    expect_at_most("instances, of 400 million trees", ql_world_land_stats(world).scattered, 100000);
}

static vector tip_of(const shot *depths)
{
    uint32_t tip = 0;
    for (uint32_t pixel = 0; pixel < depths->pixel_count; pixel++)
        tip = value_at(depths, pixel, 0) < value_at(depths, tip, 0) ? pixel : tip;
    return floor_at(depths, tip);
}

TEST(wind_bends_a_tree_with_its_velocity_and_its_shadow)
{
    add_floor(lambert(1), (vector){0}, 10);
    ql_material bending =
        make_material((ql_material_desc){.base_color = {0, 0, 0, 1}, .specular = QL_NONE, .sway = {8, 3}});
    add_object(make_fir(0).mesh, bending, (ql_transform){.scale = {0.1f, 1, 0.1f}});
    add_sun((vector){0, 1, 0}, (float)M_PI);
    set("wind.speed_mps", "20");
    set("wind.direction_degrees", "90");
    set("lod.error_px", "0");
    ql_view *view = add_plan_view(2 * SIDE, 6, 20);
    shot before = shoot(view, QL_AOV_DEPTH);
    expect_at_least("lean downwind, in m", tip_of(&before).x, 0.4);

    ql_world_advance(world, 0.3);
    shot velocity = shoot(view, QL_AOV_VELOCITY);
    shot after = shoot(view, QL_AOV_DEPTH);
    vector moved_px = scaled(subtract(tip_of(&after), tip_of(&before)), 2 * SIDE / 6.0);
    uint32_t tip =
        (uint32_t)(SIDE + tip_of(&after).z * SIDE / 3) * 2 * SIDE + (uint32_t)(SIDE + tip_of(&after).x * SIDE / 3);
    expect_at_least("its tip's travel, in pixels", length(moved_px), 4);
    expect_at_most("error in its velocity",
                   hypot(value_at(&velocity, tip, 0) - moved_px.x, value_at(&velocity, tip, 1) - moved_px.z),
                   0.3 * length(moved_px));

    shot under = shoot(add_plan_view(2 * SIDE, 6, 0.5), QL_AOV_RADIANCE);
    uint32_t half_way =
        (uint32_t)(SIDE + tip_of(&after).z * SIDE / 6) * 2 * SIDE + (uint32_t)(SIDE + tip_of(&after).x * SIDE / 6);
    expect_at_most("light under its leaning trunk", value_at(&under, half_way, 1), 0.2);

    set("wind.speed_mps", "0");
    shot calm = shoot(view, QL_AOV_DEPTH);
    expect_at_most("lean in a calm", length(tip_of(&calm)), 0.05);
}

// The mean square of the steps between neighbours: speckle raises it, and smearing lowers it.
static double crispness(const shot *picture)
{
    double sum = 0;
    for (uint32_t pixel = 1; pixel < picture->pixel_count; pixel++)
        sum += pow(light_at(picture, pixel, 1) - light_at(picture, pixel - 1, 1), 2);
    return sum / picture->pixel_count;
}

TEST(distant_trees_in_a_wind_are_neither_speckled_nor_smeared)
{
    show_light_as_it_is();
    light_evenly();
    ql_terrain_layer pale = {matt(0.6f, 0.6f, 0.6f), .variation = QL_NONE};
    ql_scatter_kind fir = make_fir(0.15f);
    add_scatter((ql_scatter_desc){add_terrain((ql_terrain_desc){.size_m = {300, 300}, .layers = &pale, 1}), &fir, 1, 12,
                                  .flexibility = 2});
    set("wind.speed_mps", "12");
    set("aa.mode", "taa");
    ql_view *view = add_view_through(
        SIDE, SIDE / 2, (ql_camera){{0, 60, 330}, ql_quat_look((ql_vec3){0, -60, -300}), .fov_degrees = 10});
    for (int frame = 0; frame < 48; frame++) {
        ql_world_advance(world, 1.0 / 60);
        draw_frames(1);
    }
    shot live = read_last_frame(view);
    set("still.samples", "32");
    shot truth = shoot(view, QL_AOV_DISPLAY);
    set("still.samples", "1");
    shot aliased = shoot(view, QL_AOV_DISPLAY);
    expect_at_most("error over that with no anti-aliasing",
                   mean_difference(&live, &truth) / mean_difference(&aliased, &truth), 0.7);
    expect_at_most("error in crispness", fabs(crispness(&live) / crispness(&truth) - 1), 0.3);
}
