#include "land.h"

float hills_at(void *user, double x, double z)
{
    (void)user;
    return (float)(15 * sin(x / 31) * cos(z / 43) + 2 * sin(x / 5.3 + z / 7.1) + 0.3 * cos(x / 1.3) * sin(z / 1.1));
}

ql_object add_terrain(ql_terrain_desc desc)
{
    ql_error error = {0};
    ql_object terrain = ql_terrain_create(world, &desc, &error);
    expect_success(terrain.id != 0, &error);
    return terrain;
}

ql_edit add_edit(ql_object terrain, ql_edit_desc desc)
{
    ql_error error = {0};
    ql_edit edit = ql_terrain_edit(world, terrain, &desc, &error);
    expect_success(edit.id != 0, &error);
    return edit;
}

ql_object add_scatter(ql_scatter_desc desc)
{
    ql_error error = {0};
    ql_object scatter = ql_scatter_create(world, &desc, &error);
    expect_success(scatter.id != 0, &error);
    return scatter;
}

ql_object add_grass(ql_grass_desc desc)
{
    ql_error error = {0};
    ql_object grass = ql_grass_create(world, &desc, &error);
    expect_success(grass.id != 0, &error);
    return grass;
}

ql_material matt(float red, float green, float blue)
{
    return make_material((ql_material_desc){.base_color = {red, green, blue, 1}, .roughness = 1, .specular = QL_NONE});
}

uint32_t draw_until_settled(void)
{
    const uint32_t most_frames = 2000;
    uint32_t frames = 0;
    do
        draw_frames(1);
    while (++frames < most_frames && !ql_world_land_stats(world).is_settled);
    assert_true(frames < most_frames);
    return frames;
}

vector point_at(const shot *depths, uint32_t pixel)
{
    ray sight = ray_at(depths, pixel);
    return add_scaled(sight.origin, sight.direction, value_at(depths, pixel, 0));
}

void light_evenly(void)
{
    set("sky.color", "1,1,1");
}

double mean_difference(const shot *first, const shot *second)
{
    double sum = 0;
    for (uint32_t pixel = 0; pixel < first->pixel_count; pixel++)
        sum += fabs(light_at(first, pixel, 1) - light_at(second, pixel, 1));
    return sum / first->pixel_count;
}
