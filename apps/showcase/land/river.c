#include "showcase/land/river.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"

river_point river_at(float share)
{
    const river_point marks[] = {
        {xy(-3500, -3350), SNOWFIELD_LEVEL_M - 14, 7},
        {xy(-2950, -2850), 590, 9},
        {xy(-2550, -2150), 330, 10},
        {xy(-2350, -1350), 95, 12},
        {xy(-2200, -500), 22, 15},
        {xy(-1750, 200), 6, 18},
        {xy(-1050, 520), LAKE_LEVEL_M, 20},
        {LAKE, LAKE_LEVEL_M, 22},
        {xy(400, 1100), LAKE_LEVEL_M, 24},
        {xy(1300, 950), -12, 26},
        {xy(2100, 1500), -22, 28},
        {xy(2950, 1250), -36, 32},
        {xy(3650, 1550), SEA_LEVEL_M, 45},
        {xy(HARBOUR.x + 450, HARBOUR.y), SEA_LEVEL_M, 150},
    };
    const int last = LENGTH_OF(marks) - 1;
    float along = glm_clamp_zo(share) * (float)last;
    int mark = share < 1 ? (int)along : last - 1;
    float within = along - (float)mark;

    // A Catmull-Rom curve through the marks, with meanders on it.
    river_point from = marks[mark];
    river_point to = marks[mark + 1];
    vec2s before = marks[mark > 0 ? mark - 1 : 0].place;
    vec2s after = marks[mark + 1 < last ? mark + 2 : last].place;
    river_point point = {.level_m = glm_lerp(from.level_m, to.level_m, within),
                         glm_lerp(from.half_width_m, to.half_width_m, within)};
    for (int axis = 0; axis < 2; axis++)
        point.place.raw[axis] = glm_hermite(within, from.place.raw[axis], (to.place.raw[axis] - before.raw[axis]) / 2,
                                            (after.raw[axis] - from.place.raw[axis]) / 2, to.place.raw[axis]) +
                                75 * noise_plane(2 * along, 0.4f, 200 + (uint32_t)axis);
    return point;
}

void river_trace(river_course *course)
{
    for (int step = 0; step <= RIVER_STEPS; step++)
        course->points[step] = river_at(share_of(step, RIVER_STEPS));
}

// Near stretches have nearly all the say in the level, which so has no step on the inside of a bend.
river_side river_beside(const river_course *course, vec2s place)
{
    const int stride = 20;
    const float beyond_m = 1300;
    float from_bank_m = beyond_m;
    double sums[2] = {0, 1e-60};
    for (int first = 0; first < RIVER_STEPS; first += stride) {
        if (apart_m(place, course->points[first + stride / 2].place) > beyond_m)
            continue;

        for (const river_point *at = course->points + first; at < course->points + first + stride; at++) {
            float distance_m = distance_to_stroke(place, at[0].place, at[1].place);
            double near_m2 = glms_vec2_distance2(place, at->place) + 400;
            double say = 1 / (near_m2 * near_m2 * near_m2 * near_m2);
            from_bank_m = glm_min(from_bank_m, distance_m - at->half_width_m);
            sums[0] += say * at->level_m;
            sums[1] += say;
        }
    }
    return (river_side){from_bank_m, (float)(sums[0] / sums[1])};
}
