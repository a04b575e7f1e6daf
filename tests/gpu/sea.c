#include "sea.h"

ql_object add_water(ql_water_desc desc)
{
    ql_error error = {0};
    ql_object water = ql_water_create(world, &desc, &error);
    expect_success(water.id != 0, &error);
    return water;
}

double variance_of(const shot *picture, uint32_t channel)
{
    double mean = mean_of(picture, channel);
    double sum = 0;
    for (uint32_t i = 0; i < picture->pixel_count; i++)
        sum += pow(value_at(picture, i, channel) - mean, 2);
    return sum / picture->pixel_count;
}
