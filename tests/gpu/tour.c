// The showcase's fly-through. Nothing here draws.
#include "harness.h"

#include "showcase/shots.h"
#include "showcase/tour.h"

static vec3s step_between(ql_point from, ql_point to)
{
    return xyz((float)(to.x - from.x), (float)(to.y - from.y), (float)(to.z - from.z));
}

TEST(tour_passes_each_shot_smoothly_and_meets_nothing)
{
    const double step_s = 0.1;
    ql_error error = {0};
    ql_light sun;
    ql_model_info contents;
    expect_success(demo_build(&tour_shot, renderer, world, &sun, &contents, &error), &error);

    ql_point places[8];
    bool is_visited[LENGTH_OF(places)] = {0};
    for (int i = 0; i < LENGTH_OF(places); i++)
        places[i] = demo_at((uint32_t)i)->camera(0).position;

    double most_mps2 = 0;
    double most_degrees_per_s = 0;

    // It starts before the lap does, and so crosses the join.
    for (int step = -10; step < TOUR_LAP_S / step_s; step++) {
        ql_camera now = tour_camera(step * step_s);
        ql_camera next = tour_camera((step + 1) * step_s);
        vec3s way = step_between(now.position, next.position);
        vec3s last_way = step_between(tour_camera((step - 1) * step_s).position, now.position);
        most_mps2 = fmax(most_mps2, glms_vec3_distance(way, last_way) / (step_s * step_s));

        ql_quat from = now.rotation;
        ql_quat to = next.rotation;
        float cosine = fabsf(from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w);
        most_degrees_per_s = fmax(most_degrees_per_s, glm_deg(2 * acosf(fminf(cosine, 1))) / step_s);

        const ql_cast_desc ball = {{now.position, to_ql_vec3(way)}, glms_vec3_norm(way), .radius_m = 0.3f};
        if (ql_world_cast(world, &ball, NULL))
            fail_msg("the camera meets something after %.1f s", step * step_s);
        for (int i = 0; i < LENGTH_OF(places); i++)
            is_visited[i] |= glms_vec3_norm(step_between(now.position, places[i])) < 12;
    }

    expect_at_most("acceleration", most_mps2, 60);
    expect_at_most("degrees turned in a second", most_degrees_per_s, 75);
    for (int i = 0; i < LENGTH_OF(places); i++)
        expect_at_least(demo_at((uint32_t)i)->name, is_visited[i], 1);
}
