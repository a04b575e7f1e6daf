#include "room.h"

void add_room(ql_material material, vector origin)
{
    const double wall_m = 0.15;
    const vector inner = {2, 3, 2.5};
    const vector outer = {inner.x + wall_m, inner.y + wall_m, inner.z + wall_m};
    const vector boxes[][2] = {{{-20, -1, -20}, {20, 0, 20}},
                               {{-outer.x, inner.y, -outer.z}, outer},
                               {{-outer.x, 0, -outer.z}, {-inner.x, inner.y, outer.z}},
                               {{inner.x, 0, -outer.z}, {outer.x, inner.y, outer.z}},
                               {{-inner.x, 0, -outer.z}, {inner.x, inner.y, -inner.z}},
                               {{-inner.x, 0, inner.z}, {inner.x, inner.y, outer.z}}};
    for (size_t i = 0; i < COUNT_OF(boxes); i++)
        add_box(material, add_scaled(origin, boxes[i][0], 1), add_scaled(origin, boxes[i][1], 1));
}

ql_view *add_room_view(uint32_t side_px, vector origin)
{
    return add_view(side_px, side_px, add_scaled(origin, (vector){1.5, 1.6, 2}, 1),
                    add_scaled(origin, (vector){-2, 1.2, -2.5}, 1));
}
