// Objects that opt out of casting or receiving shadows. Frames are real-time ones, so that cached maps must follow.
#include "props.h"
#include "shot.h"

// `lit` has a bit for each third of the floor, from the left.
static void expect_lit_thirds(ql_view *view, uint32_t lit)
{
    draw_frames(1);
    shot frame = read_last_frame(view);
    uint32_t seen = 0;
    for (uint32_t i = 0; i < 3; i++)
        seen |= (uint32_t)(value_at(&frame, frame.width * (frame.height / 2) + frame.width * (2 * i + 1) / 6, 1) > 50)
                << i;
    assert_int_equal(seen, lit);
}

static void expect_choices_hold(const ql_light_desc *light)
{
    set("aa.mode", "none");
    ql_light_create(world, light);
    ql_view *view = add_plan_view(33, 3, 0.5);
    ql_object floor = ql_object_create(
        world, &(ql_object_desc){.mesh = make_grid(1, NULL), .transform.scale = {4, 4, 4}, .ignores_shadows = true});

    ql_error error = {0};
    ql_object_desc desc = {ql_model_load(renderer, TEST_FILES "/awning.gltf", &error),
                           .transform = {{0, 1, 0}, ql_quat_from_axis((ql_vec3){1, 0, 0}, -90)}};
    ql_object awning = ql_object_create(world, &desc);
    expect_success(awning.id != 0, &error);
    expect_lit_thirds(view, 7);
    ql_object_set_shadows(world, floor, true, true);
    expect_lit_thirds(view, 6);

    // First while it is still, and then while it is restless.
    for (int round = 0; round < 2; round++) {
        ql_object_set_shadows(world, awning, false, true);
        expect_lit_thirds(view, 7);
        ql_object_set_shadows(world, awning, true, true);
        expect_lit_thirds(view, 6);
        ql_object_set_position(world, awning, (vector){0, 1.01, 0});
        expect_lit_thirds(view, 6);
    }

    ql_object_set_shadows(world, floor, true, false);
    expect_lit_thirds(view, 7);
    ql_object_destroy(world, awning);
    ql_object_set_shadows(world, awning, true, true);
    expect_fault("object");
}

TEST(shadow_choices_hold_under_a_sun)
{
    expect_choices_hold(&(ql_light_desc){.kind = QL_LIGHT_SUN});
}

TEST(shadow_choices_hold_under_a_lamp)
{
    expect_choices_hold(&(ql_light_desc){.position = {0, 10, 0}});
}
