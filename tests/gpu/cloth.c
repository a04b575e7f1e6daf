// Cloth, whose every point tells its place on the sheet by its colour.
#include "arm.h"
#include "props.h"
#include "shot.h"
#include "world_files.h"

enum {
    MOST_CELLS = 48,
    MOST_POINTS = (MOST_CELLS + 1) * (MOST_CELLS + 1),
};

static const double top_m = 1.5;

// A square metre that hangs in the plane z = 0.
static ql_object add_sheet_of(uint32_t cells, const ql_cloth_desc *desc)
{
    uint32_t side = cells + 1;
    ql_vec3 positions[MOST_POINTS], normals[MOST_POINTS];
    ql_rgba colors[MOST_POINTS];
    uint32_t indices[6 * MOST_POINTS];
    for (uint32_t i = 0, count = 0; i < side * side; i++) {
        uint32_t column = i % side, row = i / side;
        colors[i] = (ql_rgba){(float)column / (float)cells, (float)row / (float)cells, 1, 1};
        positions[i] = (ql_vec3){colors[i].r - 0.5f, (float)top_m - colors[i].g, 0};
        normals[i] = (ql_vec3){0, 0, 1};
        const uint32_t corners[] = {i, i + side, i + 1, i + 1, i + side, i + side + 1};
        for (size_t k = 0; column < cells && row < cells && k < COUNT_OF(corners); k++)
            indices[count++] = corners[k];
    }
    ql_mesh mesh = make_mesh((ql_mesh_desc){.vertex_count = side * side,
                                            .positions = positions,
                                            .normals = normals,
                                            .colors = colors,
                                            .index_count = 6 * cells * cells,
                                            .indices = indices});
    ql_object sheet = add_object(mesh, lambert(1), (ql_transform){0});
    ql_object_set_cloth(world, sheet, desc);
    return sheet;
}

static ql_object add_sheet(const ql_cloth_desc *desc)
{
    return add_sheet_of(32, desc);
}

static vector seen_point(const shot *depths, uint32_t pixel)
{
    ray sight = ray_at(depths, pixel);
    return add_scaled(sight.origin, sight.direction, value_at(depths, pixel, 0));
}

typedef struct findings {
    double stretch, nearest_post_m, lowest_m, furthest_z_m;
} findings;

// No two points may be further apart than they are on the sheet. The post stands at z = 0.3.
static void examine(ql_view *view, findings *found)
{
    shot depths = shoot(view, QL_AOV_DEPTH);
    shot places = shoot(view, QL_AOV_ALBEDO);
    const uint32_t steps[] = {3, 3 * depths.width, 2 * depths.width + 2, 2 * depths.width - 2, 20, 20 * depths.width};
    for (uint32_t i = 0; i < depths.pixel_count; i++) {
        if (value_at(&places, i, 2) < 0.9)
            continue;

        vector point = seen_point(&depths, i);
        found->nearest_post_m = fmin(found->nearest_post_m, hypot(point.x, point.z - 0.3));
        found->lowest_m = fmin(found->lowest_m, point.y);
        found->furthest_z_m = fmax(found->furthest_z_m, point.z);
        for (size_t k = 0; k < COUNT_OF(steps); k++) {
            uint32_t other = i + steps[k];
            if (other < depths.pixel_count && value_at(&places, other, 2) > 0.9)
                found->stretch =
                    fmax(found->stretch, length(subtract(seen_point(&depths, other), point)) /
                                                 length(subtract(vector_at(&places, other), vector_at(&places, i))) -
                                             1);
        }
    }
}

static findings watch(ql_view *view, double from_s, double to_s, double frames_per_s)
{
    findings found = {0, INFINITY, INFINITY, -INFINITY};
    for (long frame = lround(from_s * frames_per_s); frame <= lround(to_s * frames_per_s); frame++) {
        ql_world_set_time(world, (double)frame / frames_per_s);
        examine(view, &found);
    }
    return found;
}

static ql_view *add_sheet_view(void)
{
    return add_view_through(128, 128,
                            (ql_camera){.position = {0, 3.2, 3},
                                        .rotation = ql_quat_from_axis((ql_vec3){1, 0, 0}, -38),
                                        .ortho_height_m = 1.6f});
}

TEST(cloth_stretches_under_3_percent_in_a_gale_and_stays_out_of_a_capsule)
{
    set("wind.speed_mps", "20");
    set("wind.direction_degrees", "170");
    ql_object sheet = add_sheet(&(ql_cloth_desc){0});
    ql_view *view = add_sheet_view();
    findings free = watch(view, 0, 1.5, 12);
    expect_at_most("stretch", free.stretch, 0.03);
    expect_at_least("blown out, metres", free.furthest_z_m, 0.85);
    expect_at_most("into the post's place", free.nearest_post_m, 0.05);

    const ql_capsule post = {0.15f, {0, -1, 0.3f}, .to = {0, 3, 0.3f}};
    ql_object_set_cloth(world, sheet, &(ql_cloth_desc){.capsules = &post, .capsule_count = 1});
    findings held = watch(view, 2, 3.5, 12);
    expect_at_most("stretch round a post", held.stretch, 0.03);
    expect_at_least("nearest to its axis, metres", held.nearest_post_m, post.radius_m);
    expect_at_most("and it touches", held.nearest_post_m, post.radius_m + 0.01);
}

TEST(cloth_of_over_2048_particles_blows_out_and_keeps_its_size)
{
    set("wind.speed_mps", "10");
    set("wind.direction_degrees", "170");
    add_sheet_of(MOST_CELLS, &(ql_cloth_desc){0});
    findings found = watch(add_sheet_view(), 0, 0, 1);
    expect_at_most("stretch", found.stretch, 0.03);
    expect_at_least("blown out, metres", found.furthest_z_m, 0.8);
}

TEST(cloth_sleeps_in_real_time_only_while_no_view_can_see_it_move)
{
    const struct {
        double ahead_m;
        bool steps;
    } cases[] = {{3, true}, {-3, true}, {80, true}, {-80, false}, {500, false}, {3, true}};
    add_sheet_of(4, &(ql_cloth_desc){0});
    ql_view *view = add_view_through(32, 32, (ql_camera){.fov_degrees = 10});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ql_view_look_at(view, (ql_point){0, 1, cases[i].ahead_m}, (ql_point){0, 1, cases[i].ahead_m - 1});
        ql_world_advance(world, 0.01);
        draw_frames(1);
        assert_int_equal(has_pass("cloth"), cases[i].steps);
    }
}

TEST(cloth_is_the_same_at_any_frame_rate_and_calm_after_a_teleport)
{
    set("wind.speed_mps", "2");
    ql_object sheet = add_sheet(&(ql_cloth_desc){0});
    ql_view *view = add_sheet_view();
    watch(view, 0, 0.5, 2);
    shot slow = shoot(view, QL_AOV_DEPTH);
    watch(view, 0, 0.5, 60);
    shot fast = shoot(view, QL_AOV_DEPTH);
    double apart_m = 0;
    for (uint32_t i = 0; i < slow.pixel_count; i++)
        apart_m = worse(apart_m, slow.values[i] > 0 && fast.values[i] > 0 ? slow.values[i] - fast.values[i] : 0);
    expect_at_most("between 2 and 60 frames a second, metres", apart_m, 0.005);

    set("wind.speed_mps", "0");
    ql_object_set_position(world, sheet, (ql_point){1e6, 0, 0});
    watch(view, 0.6, 0.6, 10);
    ql_object_set_position(world, sheet, (ql_point){0});
    findings after = watch(view, 0.7, 1, 10);
    expect_at_most("swing, metres", fabs(after.furthest_z_m), 0.01);
    expect_at_most("hem, from where it hangs", fabs(after.lowest_m - (top_m - 1)), 0.03);
}

typedef struct fold_sums {
    double error, turn, count;
} fold_sums;

static void sum_folds(ql_view *view, fold_sums *sums)
{
    shot depths = shoot(view, QL_AOV_DEPTH);
    shot normals = shoot(view, QL_AOV_NORMAL);
    shot places = shoot(view, QL_AOV_ALBEDO);
    for (uint32_t i = 0; i + depths.width < depths.pixel_count; i++) {
        if (value_at(&places, i, 2) < 0.9 ||
            length(subtract(vector_at(&places, i), vector_at(&places, i + depths.width))) > 0.04 ||
            value_at(&places, i + 1, 2) < 0.9)
            continue;
        vector point = seen_point(&depths, i);
        vector fold = unit(
            cross(subtract(seen_point(&depths, i + depths.width), point), subtract(seen_point(&depths, i + 1), point)));
        sums->error += length(subtract(fold, vector_at(&normals, i)));
        sums->turn += length(subtract(fold, (vector){0, 0, 1}));
        sums->count++;
    }
}

TEST(cloth_lies_on_the_ground_with_the_normals_of_its_folds)
{
    const double ground_m = 0.9;
    set("wind.speed_mps", "3");
    set("wind.direction_degrees", "180");
    add_floor(lambert(0.5f), (vector){0, ground_m, 0}, 3);
    add_sheet(&(ql_cloth_desc){0});
    ql_view *view = add_sheet_view();
    findings found = watch(view, 0, 1, 1);
    expect_at_most("above the ground, metres", fabs(found.lowest_m - ground_m - 0.005), 0.005);

    fold_sums sums = {0};
    for (int second = 1; second <= 4; second++) {
        ql_world_set_time(world, second);
        sum_folds(view, &sums);
    }
    expect_at_most("normals' mean error", sums.error / sums.count, 0.12);
    expect_at_least("and their turn from rest", sums.turn / sums.count, 0.4);
}

TEST(cloth_is_pinned_to_a_skeleton_and_is_saved)
{
    write_arm();
    load_world(world,
               write_world(
                   "cloth.world.json",
                   "'settings': {'wind.speed_mps': 0}, 'objects': [{'model': 'arm.gltf', 'play': [{'start_s': 1, "
                   "'once': true}],"
                   "'cloth': {'pins': [{'min': [2, -1, -1], 'max': [2, 1, 1]}], 'drag': 10, 'stiffness': 0,"
                   "'capsules': [{'radius_m': 0.01, 'from_node': 'shoulder', 'from': [0, 9, 0], 'to': [0, 9, 1]}]}}]"));
    ql_error error = {0};
    expect_success(ql_world_save(world, test_path("saved_cloth.world.json"), NULL, &error), &error);
    start_world();
    load_world(world, test_path("saved_cloth.world.json"));

    ql_view *view = add_view_through(64, 64,
                                     (ql_camera){.position = {-2, 0, 0},
                                                 .rotation = ql_quat_from_axis((ql_vec3){0, 1, 0}, -90),
                                                 .ortho_height_m = 3.2f});
    for (int second = 0; second < 8; second += 2) {
        ql_world_set_time(world, second);
        shoot(view, QL_AOV_ID);
    }
    shot depths = shoot(view, QL_AOV_DEPTH);
    const vector hand = arm_point(2, 60, 0);
    double worst_m = 0;
    for (uint32_t row = 0; row < depths.height; row++) {
        uint32_t pixel = row * depths.width + depths.width / 2;
        double under_hand_m = hand.y - ray_at(&depths, pixel).origin.y;
        if (fabs(under_hand_m - 1) < 0.9)
            worst_m = worse(worst_m, seen_point(&depths, pixel).x - hand.x);
    }
    expect_at_most("from hanging under the hand, metres", worst_m, 0.15);

    ql_object_set_cloth(world, add_arm(),
                        &(ql_cloth_desc){.capsules = &(ql_capsule){.from_node = "knee"}, .capsule_count = 1});
    expect_fault("no node named \"knee\"");
}
