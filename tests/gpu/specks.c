#include "specks.h"

#include "props.h"

ql_emitter add_emitter(ql_emitter_desc desc)
{
    ql_emitter made = ql_emitter_create(world, &desc);
    assert_true(made.id != 0);
    return made;
}

ql_emitter_desc glowing_speck(vector place, float size_m)
{
    return (ql_emitter_desc){.transform.position = place,
                             .burst = 1,
                             .life_s = 10,
                             .launch = {.speed_mps = QL_NONE, .spread_degrees = QL_NONE},
                             .size_m = size_m,
                             .emission = {1, 1, 1},
                             .additive = 1,
                             .soft_m = QL_NONE,
                             .unlit = true};
}

ql_view *add_front_view(uint32_t size_px, float size_m, vector centre)
{
    return add_view_through(size_px, size_px,
                            (ql_camera){{centre.x, centre.y, centre.z + 10}, .ortho_height_m = size_m});
}

vector centre_of_light(const shot *picture, uint32_t channel)
{
    vector sum = {0};
    for (uint32_t pixel = 0; pixel < picture->pixel_count; pixel++)
        sum = add_scaled(sum, subtract(ray_at(picture, pixel).origin, picture->camera.position),
                         value_at(picture, pixel, channel));
    return add_scaled(picture->camera.position, sum, 1 / (mean_of(picture, channel) * picture->pixel_count));
}

double light_in(const shot *picture, uint32_t channel)
{
    return mean_of(picture, channel) * pow(picture->camera.ortho_height_m, 2);
}

double disc_area(double size_m)
{
    return M_PI / 3 * pow(size_m / 2, 2);
}

ql_texture white_texture(void)
{
    return make_texture((ql_texture_desc){1, 1, (uint8_t[]){255, 255, 255, 255}, .exact = true});
}
