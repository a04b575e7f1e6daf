// Culling must draw less and change nothing. The spatial tree is checked against where objects are known to be.
#include "props.h"
#include "shot.h"

// Turns a grid into a ball, a little open at the poles.
static vector ball(vector point)
{
    double ring = cos(1.5 * point.z);
    return (vector){ring * sin(M_PI * point.x), -sin(1.5 * point.z), ring * cos(M_PI * point.x)};
}

static ql_transform sized(vector position, double scale)
{
    return (ql_transform){position, .scale = narrowed((vector){scale, scale, scale})};
}

static vector random_within(vector half_size)
{
    vector point = {half_size.x * random_signed(), 0, 0};
    point.y = half_size.y * random_signed();
    point.z = half_size.z * random_signed();
    return point;
}

static double triangles_in_frame(void)
{
    draw_frames(1);
    ql_renderer_wait(renderer, NULL);
    return (double)ql_renderer_stats(renderer).triangles_drawn;
}

static void expect_wall_to_hide(void)
{
    ql_view *view = add_view(160, 120, (vector){0, 0, 10}, (vector){0});
    set("culling.occlusion", "false");
    double all = triangles_in_frame();
    expect_at_least("triangles with no culling", all, 50000);

    set("culling.occlusion", "true");
    expect_at_most("share drawn in the first frame", triangles_in_frame() / all, 0.1);
    for (int i = 1; i < 5; i++) {
        ql_view_look_at(view, (vector){0.3 * i, 0, 10 - 0.2 * i}, (vector){0});
        expect_at_most("share drawn while moving", triangles_in_frame() / all, 0.1);
    }

    ql_view_look_at(view, (vector){0, 0, 10}, (vector){0, 0, 20});
    draw_frames(1);
    ql_view_look_at(view, (vector){0, 0, 10}, (vector){0});
    expect_at_most("share drawn after turning round", triangles_in_frame() / all, 0.1);
}

static void add_hidden_balls(void)
{
    set("lod.error_px", "0");
    ql_mesh mesh = make_grid(16, ball);
    for (int i = 0; i < 400; i++)
        add_object(mesh, (ql_material){0},
                   sized(add_scaled(random_within((vector){6, 4, 9}), (vector){0, 0, -10}, 1), 0.5));
}

TEST(culling_leaves_undrawn_what_is_behind_a_wall)
{
    add_hidden_balls();
    add_wall((ql_material){0}, (vector){0}, 4.5);
    expect_wall_to_hide();
}

// No brick is large enough to be taken for an occluder.
TEST(culling_leaves_undrawn_what_is_behind_a_wall_of_small_bricks)
{
    add_hidden_balls();
    for (int row = -12; row <= 12; row++)
        for (int column = -16; column <= 16; column++)
            add_wall((ql_material){0}, (vector){0.5 * column, 0.5 * row, 0}, 0.26);
    expect_wall_to_hide();
}

// One instance reaches round the wall, so only its clusters can be culled.
TEST(culling_leaves_undrawn_the_hidden_clusters_of_a_visible_object)
{
    set("lod.error_px", "0");
    add_object(make_grid(200, NULL), (ql_material){0}, sized((vector){0, -1, -19.5}, 20));
    add_wall((ql_material){0}, (vector){0}, 20);
    expect_wall_to_hide();
}

static void expect_same_depth_along_path(ql_camera camera)
{
    enum {
        MOVERS = 40
    };
    ql_mesh mesh = make_grid(12, ball);
    ql_material mask =
        make_material((ql_material_desc){.base_color_texture = make_checker_mask(), .alpha_cutoff = 0.5f});
    ql_object movers[MOVERS];
    add_floor((ql_material){0}, (vector){0, -3, 0}, 40);
    for (int i = 0; i < 600; i++) {
        ql_transform place = sized(random_within((vector){25, 3, 25}), i % 3 ? 0.7 : 0.06);
        place.scale.y *= (float)(1 + i % 4);
        place.rotation = ql_quat_from_axis(narrowed(random_within((vector){1, 1, 1})), (float)i);
        movers[i % MOVERS] = add_object(mesh, i % 5 ? (ql_material){0} : mask, place);
    }
    for (int i = 0; i < 18; i++)
        movers[i] = add_wall(i % 5 ? (ql_material){0} : mask, random_within((vector){15, 1, 15}), 4);

    ql_view *culled = add_view_through(150, 97, camera);
    ql_view *whole = add_view_through(150, 97, camera);
    ql_view_set(whole, "culling.occlusion", "false", NULL);
    double worst = 0;
    double triangles[2] = {0};
    for (int frame = 0; frame < 24; frame++) {
        for (int i = 0; i < MOVERS; i += 2)
            ql_object_set_position(
                world, movers[i],
                add_scaled(ql_object_transform(world, movers[i]).position, random_within((vector){1, 0.2, 1}), 1));

        // Every eighth frame jumps, without saying so.
        int jumps = frame / 8;
        double angle = 0.04 * frame + 2.5 * jumps;
        vector eye = {(24 - 0.6 * frame) * sin(angle), 1, (24 - 0.6 * frame) * cos(angle)};
        shot depths[2];
        for (int i = 0; i < 2; i++) {
            ql_view_look_at(i ? whole : culled, eye, (vector){0});
            depths[i] = shoot(i ? whole : culled, QL_AOV_DEPTH);
            triangles[i] += frame % 8 ? (double)ql_renderer_stats(renderer).triangles_drawn : 0;
        }
        worst = worse(worst, largest_difference(&depths[0], &depths[1]));
    }
    expect_at_most("depth difference, m", worst, 0);
    expect_at_most("share of triangles drawn between jumps", triangles[0] / triangles[1], 0.9);
}

TEST(culling_never_changes_depth_in_perspective)
{
    expect_same_depth_along_path((ql_camera){0});
}

TEST(culling_never_changes_depth_in_an_orthographic_view)
{
    expect_same_depth_along_path((ql_camera){.ortho_height_m = 12});
}

// Each pixel is one place on a board. Pieces, of many sizes, are added, moved and taken away, enough to split and empty
// the tree's nodes, and each place must show the piece that is there.
TEST(culling_tree_follows_objects_that_come_move_and_go)
{
    enum {
        SIDE = 128,
        PLACES = SIDE * SIDE
    };
    ql_object *board = scratch(PLACES, sizeof *board);
    ql_mesh square = make_grid(1, NULL);
    ql_view *view = add_plan_view(SIDE, SIDE, 1);
    const int added_percent[] = {90, 50, 50, 0, 0, 70};

    for (size_t round = 0; round < COUNT_OF(added_percent); round++) {
        for (uint32_t step = 0; step < PLACES * (round == 4 ? 12 : 2); step++) {
            uint32_t from = (uint32_t)((random_signed() + 1) / 2 * (PLACES - 1));
            uint32_t to = (uint32_t)((random_signed() + 1) / 2 * (PLACES - 1));
            uint32_t row = to / SIDE;
            vector place = {to % SIDE + 0.5 - SIDE / 2.0, 0, row + 0.5 - SIDE / 2.0};
            if (step % 2 && board[from].id && !board[to].id) {
                ql_object_set_position(world, board[from], place);
                board[to] = board[from];
                board[from] = (ql_object){0};
            } else {
                ql_object_destroy(world, board[to]);
                board[to] = (ql_object){0};
                if ((random_signed() + 1) * 50 < added_percent[round])
                    board[to] = add_object(square, (ql_material){0}, sized(place, step % 3 ? 0.4 : 0.02));
            }
        }

        uint32_t wrong = 0;
        for (int frame = 0; frame < 3; frame++) {
            shot ids = shoot(view, QL_AOV_ID);
            for (uint32_t i = 0; i < PLACES; i++)
                wrong += value_at(&ids, i, 0) != (board[i].id ? ql_object_number(world, board[i]) : 0);
        }
        expect_at_most("wrong places", wrong, 0);
    }
}

// There are more clusters than the first frame has room for. A picture is black where nothing was drawn.
TEST(culling_draws_coarser_clusters_when_a_list_is_full)
{
    enum {
        SIDE = 72
    };
    set("lod.error_px", "0");
    set("culling.occlusion", "false");
    set("debug.view", "lod");
    ql_mesh mesh = make_grid(128, ball);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        add_object(mesh, (ql_material){0},
                   sized((vector){i % SIDE + 0.4 - SIDE / 2.0, 0, row + 0.4 - SIDE / 2.0}, 0.49));
    }

    ql_view *view = add_plan_view(SIDE, SIDE, 2);
    draw_frames(1);
    shot first = read_last_frame(view);
    uint32_t missing = 0;
    uint32_t coarse = 0;
    for (uint32_t i = 0; i < first.pixel_count; i++) {
        vector color = vector_at(&first, i);
        missing += length(color) == 0;
        coarse += color.x != color.y || color.y != color.z;
    }
    expect_at_most("missing objects", missing, 0);
    expect_at_least("coarser objects", coarse, 1);
}
