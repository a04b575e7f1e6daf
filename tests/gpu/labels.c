// Several AOVs at once, labels, and transparent backgrounds.
#include "arm.h"
#include "props.h"
#include "shot.h"

static ql_labels label(ql_view *view)
{
    ql_error error = {0};
    ql_picture ids;
    ql_labels labels;
    expect_success(ql_view_capture(view, QL_AOV_ID, &ids, &error) && ql_view_label(view, &ids, &labels, &error),
                   &error);
    ql_picture_free(&ids);
    return labels;
}

static vector reproject(const ql_labels *labels, vector place, double width, double height)
{
    vector offset = subtract(place, labels->position);
    double x = dot(offset, (vector){labels->right.x, labels->right.y, labels->right.z});
    double y = dot(offset, (vector){labels->down.x, labels->down.y, labels->down.z});
    double z = dot(offset, (vector){labels->forward.x, labels->forward.y, labels->forward.z});
    double scale = labels->focal_px / (labels->is_orthographic ? 1 : z);
    return (vector){width / 2 + x * scale, height / 2 + y * scale, z};
}

TEST(labels_box_a_turned_cube_where_its_pixels_are_through_either_lens)
{
    const vector far_away = {100000, 0, -50000};
    ql_mesh cube = ql_mesh_create_shape(renderer, &(ql_shape_desc){.kind = QL_SHAPE_BOX}, NULL);
    ql_object crate =
        add_object(cube, lambert(1), (ql_transform){far_away, ql_quat_from_axis((ql_vec3){1, 2, 0}, 40), {2, 1, 0.5f}});
    ql_world_set_name(world, "objects", crate.id, "crate");
    add_object(cube, lambert(1), (ql_transform){.position = add_scaled(far_away, (vector){0, 0, 50}, 1)});
    ql_view *view =
        add_view(96, 64, add_scaled(far_away, (vector){1, 1, 4}, 1), add_scaled(far_away, (vector){0.5, 0, 0}, 1));

    for (int is_orthographic = 0; is_orthographic < 2; is_orthographic++) {
        ql_camera camera = ql_view_camera(view);
        camera.ortho_height_m = is_orthographic ? 4 : 0;
        ql_view_set_camera(view, &camera);
        ql_labels labels = label(view);
        assert_int_equal(labels.count, 1);
        const ql_label *found = labels.items;
        assert_true(found->object.id == crate.id && found->has_box);
        assert_string_equal(found->name, "crate");

        vector least = {INFINITY, INFINITY, 0};
        vector most = {0};
        for (int i = 0; i < 8; i++) {
            vector shown = reproject(&labels, found->corners[i], 96, 64);
            least = (vector){fmin(least.x, shown.x), fmin(least.y, shown.y), 0};
            most = (vector){fmax(most.x, shown.x), fmax(most.y, shown.y), 0};
        }
        double error_px = worse(worse(found->left - least.x, found->top - least.y), most.x - found->right);
        expect_at_most("pixels from the corners' box", worse(error_px, most.y - found->bottom), 1.5);
        assert_float_equal(length(subtract(found->corners[1], found->corners[0])), 2, 0.01);
        assert_float_equal(length(subtract(found->corners[4], found->corners[0])), 0.5, 0.01);

        shot ids = shoot(view, QL_AOV_ID);
        assert_float_equal(mean_of(&ids, 0) * ids.pixel_count, (double)found->pixels * found->id, 0.01);
        ql_labels_free(&labels);
    }
}

TEST(labels_box_a_bent_limb_exactly)
{
    ql_object_play(world, add_arm(), &(ql_play_desc){.clip = "bend"});
    ql_world_advance(world, 0.75);
    ql_labels labels = label(add_plan_view(16, 6, 5));
    assert_int_equal(labels.count, 1);
    vector tip = arm_point(2, 45, 0);
    expect_at_most("metres from its tip", hypot(labels.items->bounds.max.x - tip.x, labels.items->bounds.max.y - tip.y),
                   0.001);
    ql_labels_free(&labels);
}

TEST(labels_by_material_join_its_objects)
{
    set("aov.id", "material");
    ql_material paint = lambert(0.5f);
    add_box(paint, (vector){-3, 0, -1}, (vector){-2, 1, 1});
    add_box(paint, (vector){2, 0, -1}, (vector){3, 2, 1});
    add_box(lambert(0.2f), (vector){-1, 0, -1}, (vector){1, 1, 0});
    ql_world_set_name(world, "materials", paint.id, "paint");
    ql_labels labels = label(add_plan_view(32, 8, 5));
    assert_int_equal(labels.count, 2);

    const ql_label *found = &labels.items[labels.items[0].name[0] ? 0 : 1];
    assert_string_equal(found->name, "paint");
    assert_true(found->pixels == 64 && found->left == 4 && found->right == 28 && found->top == 12 &&
                found->bottom == 20);
    expect_at_most("its box's error",
                   length(subtract(found->bounds.min, (vector){-3, 0, -1})) +
                       length(subtract(found->bounds.max, (vector){3, 2, 1})),
                   0.01);
    ql_labels_free(&labels);
}

TEST(labels_come_with_other_aovs_that_equal_those_taken_alone)
{
    static const ql_aov aovs[] = {QL_AOV_VELOCITY, QL_AOV_RADIANCE, QL_AOV_DEPTH, QL_AOV_DISPLAY, QL_AOV_NORMAL};
    add_sun((vector){1, 2, 1}, 1000);
    add_object(make_sphere(8), lambert(0.5f), (ql_transform){0});
    ql_view *views[] = {add_view(24, 16, (vector){0, 0, 4}, (vector){0}),
                        add_view(24, 16, (vector){3, 1, 0}, (vector){0})};
    shoot(views[0], QL_AOV_DEPTH);
    ql_view_look_at(views[0], (vector){0.3, 0, 4}, (vector){0.3, 0, 0});

    ql_picture pictures[2][COUNT_OF(aovs)];
    ql_error error = {0};
    expect_success(ql_views_capture_aovs(views, 2, aovs, COUNT_OF(aovs), pictures[0], &error), &error);
    for (size_t v = 0; v < 2; v++) {
        shot velocity = shot_from(views[v], &pictures[v][0]);
        assert_float_equal(value_at(&velocity, 8 * 24 + 11, 0), v == 0 ? -0.3 * 8 / tan(radians(30)) / 3 : 0, 0.1);
        for (size_t i = 1; i < COUNT_OF(aovs); i++) {
            shot together = shot_from(views[v], &pictures[v][i]);
            shot alone = shoot(views[v], aovs[i]);
            expect_at_most("difference", largest_difference(&together, &alone), 0);
        }
    }
    assert_false(ql_views_capture_aovs(views, 1, (ql_aov[]){QL_AOV_ID, QL_AOV_ID}, 2, pictures[0], NULL));
}

// From the left: sky, a half-clear sheet, a wall whose edge halves column 12, and sky.
static ql_view *add_sheet_and_wall(void)
{
    set("sky.color", "100,100,100");
    set("still.samples", "8");
    add_floor(make_material((ql_material_desc){.base_color = {1, 0, 0, 0.25f}, .blended = true}), (vector){-2, 0, 0},
              2);
    add_floor(lambert(0.5f), (vector){2.25, 0, 0}, 2.25);
    return add_plan_view(16, 16, 5);
}

TEST(layers_and_edges_give_a_transparent_still_its_alpha)
{
    enum {
        SKY = 8 * 16 + 1,
        SHEET = 8 * 16 + 6,
        WALL = 8 * 16 + 10,
        EDGE = 8 * 16 + 12
    };
    ql_view *view = add_sheet_and_wall();
    for (int is_traced = 0; is_traced < 2; is_traced++) {
        set("gi.mode", is_traced ? "traced" : "off");
        set("still.samples", is_traced ? "64" : "8");
        set("still.transparent", "false");
        shot opaque = shoot(view, QL_AOV_RADIANCE);
        set("still.transparent", "true");
        shot cut = shoot(view, QL_AOV_RADIANCE);
        assert_int_equal(cut.channels, 4);
        assert_true(value_at(&cut, SKY, 3) == 0 && value_at(&cut, SKY, 0) == 0 && value_at(&cut, WALL, 3) == 1);
        assert_float_equal(value_at(&cut, SHEET, 3), 0.25, is_traced ? 0.1 : 0.005);
        assert_float_equal(value_at(&cut, EDGE, 3), 0.5, 0.02);

        double worst = 0;
        for (uint32_t pixel = 0; pixel < cut.pixel_count; pixel++)
            worst = worse(worst, value_at(&cut, pixel, 1) + 100 * (1 - value_at(&cut, pixel, 3)) -
                                     value_at(&opaque, pixel, 1));
        expect_at_most("laid over the sky, its error in cd/m²", worst, 0.5);
    }

    // A display picture is not premultiplied, so an edge has the wall's own colour.
    set("gi.mode", "off");
    set("still.samples", "8");
    shot shown = shoot(view, QL_AOV_DISPLAY);
    assert_true(value_at(&shown, SKY, 3) == 0 && value_at(&shown, WALL, 3) == 255);
    assert_float_equal(value_at(&shown, EDGE, 3), 128, 2);
    assert_float_equal(value_at(&shown, EDGE, 1), value_at(&shown, WALL, 1), 3);
}
