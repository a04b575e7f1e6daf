// Presets.
#include "props.h"
#include "shot.h"

TEST(presets_change_the_picture_and_high_restores_the_defaults)
{
    ql_world *plain = ql_world_create(renderer, NULL);
    ql_world *tested = world;
    world = plain;
    add_floor(lambert(0.5f), (vector){0}, 4);
    add_box(lambert(0.8f), (vector){0, 1, 0}, (vector){1, 2, 1});
    ql_view *view = add_view(48, 32, (vector){2, 3, 4}, (vector){0});
    shot defaults = shoot(view, QL_AOV_RADIANCE);

    const char *const others[] = {"low", "medium", "ultra"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        set("preset", "%s", others[i]);
        shot other = shoot(view, QL_AOV_RADIANCE);
        expect_at_least(others[i], largest_difference(&other, &defaults), 1);
    }

    set("preset", "reference");
    assert_true(ql_view_set(view, "preset", "high", NULL));
    shot high = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("high", largest_difference(&high, &defaults), 0);

    world = tested;
    ql_world_destroy(plain);
}
