#include "base/points.h"
#include "scene/scene.h"

// The count, if it is not among them.
static uint32_t place_of(const wind_state *wind, uint32_t object)
{
    uint32_t place = 0;
    while (place < wind->pushers.count && wind->pushers.items[place].object != object)
        place++;
    return place;
}

float wind_pusher_radius_m(const scene *world, uint32_t object)
{
    const wind_state *wind = &world->lands.wind;
    return object_at(world, object)->parts_plants ? wind->pushers.items[place_of(wind, object)].radius_m : 0;
}

bool wind_set_pusher(scene *world, uint32_t object, float radius_m)
{
    wind_state *wind = &world->lands.wind;
    uint32_t place = place_of(wind, object);
    if (place == wind->pushers.count && !ARRAY_PUSH(wind->pushers, (pusher){.object = object}))
        return false;

    wind->pushers.items[place].radius_m = radius_m;
    object_at(world, object)->parts_plants = radius_m > 0;
    if (radius_m == 0)
        ARRAY_SWAP_REMOVE(wind->pushers, place);
    world->revision++;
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

static int compare_nearness(const void *first, const void *second)
{
    float apart_m = ((const pusher *)first)->distance_m - ((const pusher *)second)->distance_m;
    return (apart_m > 0) - (apart_m < 0);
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
    if (wind->pushers.count > 1)
        qsort(wind->pushers.items, wind->pushers.count, sizeof(pusher), compare_nearness);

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

    gpu_pusher pushers[MOST_PUSHERS];
    gpu_wind described = {wind->velocity_mps,
                          {{(float)fmod(anchor.x, period_m), (float)fmod(anchor.z, period_m)}},
                          {{(float)fmod(drift_m.x, period_m), (float)fmod(drift_m.z, period_m)}},
                          .strength = glms_vec2_norm(wind->velocity_mps) / GALE_MPS};
    for (uint32_t i = 0; i < MIN(wind->pushers.count, MOST_PUSHERS) && wind->pushers.items[i].distance_m < FLT_MAX; i++)
        pushers[described.pusher_count++] = describe_pusher(&wind->pushers.items[i]);
    if (described.pusher_count > 0)
        described.pushers = graph_constants(frame, pushers, described.pusher_count * sizeof *pushers);
    return graph_constants(frame, &described, sizeof described);
}
