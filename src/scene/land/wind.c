#include "base/points.h"
#include "scene/scene.h"

float wind_pusher_radius_m(const scene *world, uint32_t object)
{
    const wind_state *wind = &world->lands.wind;
    uint32_t place = ROSTER_FIND(wind->pushers, object);
    return place == NO_INDEX ? 0 : wind->pushers.items[place].radius_m;
}

bool wind_set_pusher(scene *world, uint32_t object, float radius_m)
{
    wind_state *wind = &world->lands.wind;
    uint32_t place = ROSTER_FIND(wind->pushers, object);
    if (place == NO_INDEX && radius_m == 0)
        return true;

    world->revision++;
    if (place == NO_INDEX)
        return ROSTER_ADD(wind->pushers, (pusher){.object = object, radius_m});

    wind->pushers.items[place].radius_m = radius_m;
    if (radius_m == 0)
        ROSTER_REMOVE(wind->pushers, place);
    return true;
}

// A jump leaves no trail.
static void follow(const scene *world, pusher *moved, double elapsed_s)
{
    const double springing_s = 0.35;
    const double longest_trail = 8; // In radii.
    ql_point head = object_placement(world, moved->object).translation;
    if (!moved->is_placed || point_length(point_minus(head, moved->tails[0])) > longest_trail * moved->radius_m)
        moved->heads[0] = moved->tails[0] = head;
    moved->is_placed = true;
    moved->heads[1] = moved->heads[0];
    moved->tails[1] = moved->tails[0];
    moved->heads[0] = head;
    moved->tails[0] = point_step(head, point_minus(moved->tails[0], head), exp(-fabs(elapsed_s) / springing_s));
}

void wind_update(scene *world, const wind_settings *settings, ql_point eye)
{
    wind_state *wind = &world->lands.wind;
    float radians = glm_rad(settings->direction_degrees);
    float2 velocity_mps = {{settings->speed_mps * sinf(radians), -settings->speed_mps * cosf(radians)}};
    float2 slowing = glms_vec2_sub(wind->velocity_mps, velocity_mps);
    if (wind->has_blown)
        wind->drift_m = point_step(wind->drift_m, (ql_point){slowing.x, 0, slowing.y}, wind->time_s);
    world->revision += !glms_vec2_eq(slowing, 0);

    scene_apply_moves(world);
    for (pusher *each = wind->pushers.items; each < wind->pushers.items + wind->pushers.count; each++) {
        follow(world, each, world->time_s - wind->time_s);
        each->distance_m =
            object_at(world, each->object)->is_unseen ? FLT_MAX : glms_vec3_norm(point_offset(each->heads[0], eye));
        world->revision += !points_are_equal(each->heads[0], each->heads[1]);
    }

    wind->velocity_mps = velocity_mps;
    wind->time_s = world->time_s;
    wind->has_blown = true;
}

static gpu_pusher describe_pusher(const pusher *source)
{
    gpu_pusher described = {.radius_m = source->radius_m};
    split_position(source->heads[0], &described.cell, &described.heads[0]);
    ql_point base = point_scale((ql_point){described.cell.x, described.cell.y, described.cell.z}, CELL_M);
    for (int i = 0; i < 2; i++) {
        described.heads[i] = point_offset(source->heads[i], base);
        described.tails[i] = point_offset(source->tails[i], base);
    }
    return described;
}

// The nearest first. The last place is for those that drop out.
static void find_nearest(const wind_state *wind, const pusher *nearest[MOST_PUSHERS + 1])
{
    for (uint32_t i = 0; i < wind->pushers.count; i++) {
        const pusher *each = &wind->pushers.items[i];
        uint32_t place = MIN(i, MOST_PUSHERS);
        for (; place > 0 && nearest[place - 1]->distance_m > each->distance_m; place--)
            nearest[place] = nearest[place - 1];
        nearest[place] = each;
    }
}

ql_point wind_blown_m(const scene *world)
{
    const wind_state *wind = &world->lands.wind;
    return point_step(wind->drift_m, (ql_point){wind->velocity_mps.x, 0, wind->velocity_mps.y}, world->time_s);
}

// Gusts are anchored to the first land, so that a world looks the same wherever it is put.
gpu_address wind_upload(const scene *world, graph *frame)
{
    const double period_m = WIND_PERIOD_CELLS * CELL_M;
    const wind_state *wind = &world->lands.wind;
    ql_point drift_m = wind_blown_m(world);
    ql_point anchor = world->lands.items.count > 0 ? world->lands.items.items[0]->ground->origin : (ql_point){0};

    const pusher *nearest[MOST_PUSHERS + 1] = {0};
    gpu_pusher pushers[MOST_PUSHERS];
    gpu_wind described = {wind->velocity_mps,
                          {{(float)fmod(anchor.x, period_m), (float)fmod(anchor.z, period_m)}},
                          {{(float)fmod(drift_m.x, period_m), (float)fmod(drift_m.z, period_m)}},
                          .strength = glms_vec2_norm(wind->velocity_mps) / GALE_MPS};
    find_nearest(wind, nearest);
    for (uint32_t i = 0; i < MOST_PUSHERS && nearest[i] && nearest[i]->distance_m < FLT_MAX; i++)
        pushers[described.pusher_count++] = describe_pusher(nearest[i]);
    if (described.pusher_count > 0)
        described.pushers = graph_constants(frame, pushers, described.pusher_count * sizeof *pushers);
    return graph_constants(frame, &described, sizeof described);
}
