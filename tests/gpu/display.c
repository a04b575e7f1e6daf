// Helpers for tests of the end of the frame.
#include "display.h"

void show_light_as_it_is(void)
{
    set("film.tone_map", "none");
    set("exposure.mode", "manual");
    set("exposure.ev100", "%.9g", log2(0.18 / 0.125));
}

double light_at(const shot *picture, uint32_t pixel, uint32_t channel)
{
    double encoded = value_at(picture, pixel, channel) / 255;
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

ql_material glow(float nits)
{
    return make_material(
        (ql_material_desc){.base_color = {0, 0, 0, 1}, .specular = QL_NONE, .emission = {nits, nits, nits}});
}

ql_object add_strip(ql_material material, vector centre, float width_m, float length_m, float degrees)
{
    ql_quat turn = ql_quat_from_axis((ql_vec3){0, 1, 0}, degrees);
    return add_object(make_grid(1, NULL), material, (ql_transform){centre, turn, {width_m / 2, 1, length_m / 2}});
}
