#include "showcase/fleet.h"

#include <assert.h>

enum {
    MOST_BOATS = 32
};

typedef struct mooring {
    ql_object boat, water;
    placement where;
} mooring;

static mooring moorings[MOST_BOATS];
static int mooring_count;

// The hull lies in the plane through the water at its bow and its two quarters.
static void float_boat(ql_world *world, const mooring *moored)
{
    const vec3s feelers[] = {xyz(0, 0, 2.2f), xyz(-1.1f, 0, -1.1f), xyz(1.1f, 0, -1.1f)};
    vec3s wet[LENGTH_OF(feelers)];
    for (int i = 0; i < LENGTH_OF(feelers); i++) {
        wet[i] = placement_point(moored->where, feelers[i]);
        wet[i].y = (float)ql_water_height(world, moored->water, wet[i].x, wet[i].z);
    }

    vec3s up = unit(glms_vec3_cross(minus(wet[2], wet[0]), minus(wet[1], wet[0])));
    ql_quat heel = {up.z, 0, -up.x, 1 + up.y};
    ql_transform afloat = {
        .position = {moored->where.position.x, (wet[0].y + wet[1].y + wet[2].y) / 3, moored->where.position.z},
        .rotation = ql_quat_multiply(heel, ql_quat_from_axis((ql_vec3){0, 1, 0}, glm_deg(moored->where.yaw)))};
    ql_object_set_transform(world, moored->boat, &afloat);
}

void fleet_clear(void)
{
    mooring_count = 0;
}

ql_object fleet_moor(demo_stage *stage, ql_object water, placement where)
{
    if (stage->error.status != QL_OK)
        return (ql_object){0};

    assert(mooring_count < MOST_BOATS);
    mooring *moored = &moorings[mooring_count++];
    *moored = (mooring){ql_object_create(stage->world, &(ql_object_desc){.empty = true}), water, where};
    float_boat(stage->world, moored);
    return moored->boat;
}

void fleet_float(ql_world *world, ql_point eye)
{
    const float furthest_m = 500;
    for (const mooring *moored = moorings; moored < moorings + mooring_count; moored++)
        if (hypot(moored->where.position.x - eye.x, moored->where.position.z - eye.z) < furthest_m)
            float_boat(world, moored);
}
