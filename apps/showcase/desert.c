#include "showcase/desert.h"

#include "showcase/land/land.h"
#include "showcase/town/temple.h"

vec2s desert_lookout(void)
{
    return land_summit(DESERT, 200);
}

void desert_build(const town_kit *kit)
{
    // To the right, and ahead.
    vec2s places[] = {{{0.4f, -22}}, {{-1, 2}}, {{-2.2f, 8}}, {{-2, 18}}, {{-9, 45}}, {{-20, 108}}, {{-26, 122}}};
    vec2s lookout = desert_lookout();
    for (int i = 0; i < LENGTH_OF(places); i++)
        places[i] = glms_vec2_add(lookout, glms_vec2_rotate(xy(places[i].x, -places[i].y), glm_rad(DESERT_BEARING)));
    temple_build(kit, places[LENGTH_OF(places) - 1], 0.1f, 1);
    land_leave_prints(kit->palette.stage, places, LENGTH_OF(places) - 1,
                      (ql_print_desc){.width_m = 0.17f, .length_m = 0.34f, .weight = 0.6f});
}
