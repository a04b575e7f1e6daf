#include "roof.h"

enum {
    SIZE_PX = 32,
    ON_ROOF = 16 * SIZE_PX + 16,
    IN_SHADOW = 16 * SIZE_PX + 8,
};

void add_sunlit_floor(void)
{
    show_light_as_it_is();
    set("aa.mode", "none");
    add_floor(lambert(0.5f), (vector){0}, 8);
    add_sun((vector){1, 1, 0}, (float)(2 * M_PI * M_SQRT2));
}

ql_object add_roof_over_floor(void)
{
    add_sunlit_floor();
    return add_floor(lambert(0.25f), (vector){0, 4, 0}, 1.5);
}

ql_view *add_roof_view(void)
{
    return add_plan_view(SIZE_PX, 16, 10);
}

void expect_roof(ql_view *view, bool is_drawn, bool casts)
{
    draw_frames(1);
    shot picture = read_last_frame(view);
    expect_at_most("roof, error", fabs(light_at(&picture, ON_ROOF, 1) - (is_drawn ? 0.5 : 1)), 0.03);
    expect_at_most("shadow, error", fabs(light_at(&picture, IN_SHADOW, 1) - (casts ? 0 : 1)), 0.03);
}
