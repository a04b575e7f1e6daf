#include "showcase/waters.h"

#include "showcase/land/river.h"

enum {
    LAKE_CORNERS = 24
};

static const ql_rgb fresh_color = {0.008f, 0.026f, 0.02f};
static const float fresh_clarity_m = 4;
static const float lake_reach_m = 0.9f * LAKE_RADIUS_M;
static const float tide_limit_x_m = 3640; // Where the river has fallen to the sea's level.

// It ends at the coast, so that it floods no cellar inland and costs the inland shots little.
static ql_object fill_sea(demo_stage *stage)
{
    const float side_m = 200000;
    return stage_water(stage, &(ql_water_desc){{tide_limit_x_m + side_m / 2, SEA_LEVEL_M, 0},
                                               .size_m = {side_m, side_m},
                                               .color = {0.005f, 0.055f, 0.07f},
                                               .clarity_m = 7,
                                               .foam = 1.7f,
                                               .wind_mps = 13,
                                               .fetch_m = 11000,
                                               .swell_m = 0.6f});
}

static ql_object fill_lake(demo_stage *stage)
{
    ql_vec2 outline[LAKE_CORNERS];
    for (int i = 0; i < LAKE_CORNERS; i++) {
        vec3s out = times(compass(TAU * share_of(i, LAKE_CORNERS)), lake_reach_m);
        outline[i] = (ql_vec2){out.x, out.z};
    }
    return stage_water(stage, &(ql_water_desc){{LAKE.x, LAKE_LEVEL_M, LAKE.y},
                                               .outline = outline,
                                               .outline_count = LAKE_CORNERS,
                                               .color = fresh_color,
                                               .clarity_m = fresh_clarity_m,
                                               .wind_mps = 1.2f,
                                               .fetch_m = 100,
                                               .wave_scale = 0.4f});
}

// A reach runs from a step of the course until it has dipped under the lake or the sea. Returns the step after it.
static int fill_reach(demo_stage *stage, const river_course *course, int step)
{
    const float under_banks_m = 6;
    ql_river_point points[RIVER_STEPS + 1];
    uint32_t count = 0;
    for (float within_m = 0; step <= RIVER_STEPS && (count < 4 || within_m < 30); step++) {
        river_point at = course->points[step];
        within_m = glm_max(lake_reach_m - apart_m(at.place, LAKE), at.place.x - tide_limit_x_m);
        points[count++] = (ql_river_point){{at.place.x, at.level_m - 0.006f * glm_max(within_m, 0), at.place.y},
                                           2 * (at.half_width_m + under_banks_m)};
    }
    stage_water(stage, &(ql_water_desc){.river = points,
                                        .river_count = count,
                                        .color = fresh_color,
                                        .clarity_m = fresh_clarity_m,
                                        .flow_mps = 0.8f,
                                        .wind_mps = 0.6f,
                                        .wave_scale = 0.55f});
    return step;
}

world_waters waters_build(demo_stage *stage)
{
    river_course course;
    river_trace(&course);
    int step = fill_reach(stage, &course, 0);
    while (apart_m(course.points[step + 1].place, LAKE) < lake_reach_m)
        step++;
    fill_reach(stage, &course, step);

    world_waters waters = {.sea = fill_sea(stage)};
    waters.lake = fill_lake(stage);
    return waters;
}
