// Passes that overlap must give the picture that they give in turn.
#include "props.h"
#include "shot.h"

#include <string.h>

// A first frame runs in turn whatever the setting, so there are several.
static shot draw_busy_frames(const char *in_turn, uint32_t *first_shadow_pass)
{
    start_world();
    set("debug.in_turn", "%s", in_turn);
    set("gi.mode", "dynamic");
    set("reflections.mode", "traced");
    set("probes.mode", "auto");
    set("fog.density", "0.03");
    set("sky.color", "20,30,40");
    add_floor(make_material((ql_material_desc){.roughness = 0.2f}), (vector){0}, 10);
    ql_object box = add_box(lambert(0.6f), (vector){-1, 0, -1}, (vector){1, 2, 1});
    add_sun((vector){1, 2, 0.5}, 300);
    ql_light_create(world, &(ql_light_desc){.position = {2, 0.5, 2}, .intensity = 100, .range_m = 5});

    ql_view *view = add_view(64, 36, (vector){3, 3, 6}, (vector){0});
    for (int frame = 0; frame < 5; frame++) {
        ql_object_set_position(world, box, (vector){0.1 * frame, 1, 0});
        ql_world_advance(world, 0.02);
        draw_frames(1);
    }
    shot picture = read_last_frame(view);
    ql_stats stats = ql_renderer_stats(renderer);
    ql_view_destroy(view);

    *first_shadow_pass = 0;
    while (*first_shadow_pass < stats.pass_count && strncmp(stats.passes[*first_shadow_pass].name, "shadows.", 8) != 0)
        ++*first_shadow_pass;
    return picture;
}

TEST(overlapping_passes_change_their_order_and_not_the_picture)
{
    uint32_t places[2];
    ql_renderer_set_offline(renderer, true); // Trees for rays are otherwise ready when they happen to be.
    shot in_turn = draw_busy_frames("true", &places[0]);
    shot overlapped = draw_busy_frames("false", &places[1]);
    ql_renderer_set_offline(renderer, false);
    expect_at_least("brightness", mean_of(&in_turn, 1), 20);
    expect_at_most("difference", largest_difference(&in_turn, &overlapped), 0);
    expect_at_most("the shadows' place", places[1], places[0] - 1);
}
