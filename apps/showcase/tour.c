// A cubic Hermite curve through waypoints. Each has a speed, and a leg takes as long as an even change from one speed
// to the next would, so the camera slows from flight to a walk without overshooting.
#include "showcase/tour.h"

#include "showcase/shots.h"

// A place from a shot's first camera, in metres. With no shot it is x, y and z.
typedef struct tour_mark {
    const demo_scene *shot;
    float right, up, ahead;
    float m_per_s;
} tour_mark;

static const tour_mark marks[] = {
    {&meadow_shot, 2, 0, -6, 4},
    {&meadow_shot, 2, 0.4f, 22, 6},
    {&meadow_shot, 18, 12, 100, 35},
    {NULL, -1600, 100, 960, 110},
    {NULL, -1150, 70, 850, 170},
    {NULL, -500, 25, 760, 150},

    {&cave_shot, 0, 32, 220, 70},
    {&cave_shot, 3, 4, 64, 14},
    {&cave_shot, 0.8f, 0, 40, 6},
    {&cave_shot, -0.8f, 0.3f, 20, 3.5f},
    {&cave_shot, -1.3f, 0.3f, 12, 2},
    {&cave_shot, 0.7f, 0.3f, 9.5f, 1.5f},
    {&cave_shot, 2.4f, 0.3f, 12, 2},
    {&cave_shot, 1, 0.2f, 22, 4},
    {&cave_shot, 1.2f, 0, 40, 8},
    {&cave_shot, 2.5f, 1.5f, 54, 13},
    {&cave_shot, 4, 11, 85, 30},

    {&homestead_shot, 0, 20, -90, 50},
    {&homestead_shot, 0, 1, -9, 6},
    {&homestead_shot, 0, 0.3f, -1, 1.2f},
    {&homestead_shot, -0.5f, 2, 4, 5},
    {&homestead_shot, 8, 6, 50, 40},

    {&lake_shot, -170, 25, -10, 65},
    {&lake_shot, -42, 24, -10, 24},
    {&lake_shot, -1, 1.6f, -10, 7},
    {&lake_shot, 1, 0.2f, 6, 4},
    {&lake_shot, -2, 5, 26, 10},
    {&lake_shot, -50, 20, 65, 35},
    {NULL, -200, 45, 480, 85},
    {NULL, -10, 70, 170, 70},

    {&town_shot, 0, 6, -20, 10},
    {&town_shot, 0, 0, 0, 3.5f},
    {&town_shot, 0, 1, 14, 4},
    {&town_shot, 0, 13, 34, 10},
    {&town_shot, -45, 52, 100, 35},
    {NULL, -330, 190, -150, 110},
    {NULL, -1100, 330, 900, 230},
    {NULL, -2900, 260, 3300, 230},

    {&desert_shot, -420, 70, -100, 100},
    {&desert_shot, -170, 25, -270, 70},
    {&desert_shot, -5, 4, -80, 25},
    {&desert_shot, 0, 0.2f, -8, 5},
    {&desert_shot, 0, -1, 16, 5},
    {&desert_shot, -5, 10, 130, 45},
    {NULL, -2350, 260, 3000, 200},
    {NULL, -2200, 420, -300, 240},
    {NULL, -2150, 900, -2800, 200},

    {&snowfield_shot, -170, 70, -450, 80},
    {&snowfield_shot, 6, 56, -95, 24},
    {&snowfield_shot, 0, 4.4f, -12, 5},
    {&snowfield_shot, -3.5f, -2, 16, 5},
    {&snowfield_shot, -25, 5, 110, 35},
    {&snowfield_shot, -250, 110, 330, 90},
    {NULL, -2900, 900, -3300, 170},
    {NULL, -300, 560, -1700, 240},
    {NULL, 2700, 400, 900, 240},

    {&harbour_shot, -520, 170, -450, 130},
    {&harbour_shot, -70, 50, -420, 80},
    {&harbour_shot, 0, 1, -60, 22},
    {&harbour_shot, -3, 0, 15, 10},
    {&harbour_shot, 12, 16, 110, 22},
    {&harbour_shot, 40, 125, 400, 60},
    {NULL, 3650, 200, 950, 130},
    {NULL, 2100, 190, 1450, 230},
    {NULL, -500, 170, 1800, 220},

    {&meadow_shot, 70, 45, -420, 90},
    {&meadow_shot, 3, 4, -55, 18},
};

typedef struct waypoint {
    vec3s place, velocity;
    float time_s;
} waypoint;

static waypoint waypoints[LENGTH_OF(marks) + 1]; // The last is the first again.

static vec3s place_of(int index)
{
    const tour_mark *mark = &marks[(index + LENGTH_OF(marks)) % LENGTH_OF(marks)];
    if (!mark->shot)
        return xyz(mark->right, mark->up, mark->ahead);
    return placement_point(shot_viewpoint(mark->shot), xyz(-mark->right, mark->up, mark->ahead));
}

// The shorter of its two legs has more say in a waypoint's heading, since that one has less room to turn in.
static vec3s heading_at(int index)
{
    vec3s before = minus(place_of(index), place_of(index - 1));
    vec3s after = minus(place_of(index + 1), place_of(index));
    return unit(
        plus(times(unit(before), sqrtf(glms_vec3_norm(after))), times(unit(after), sqrtf(glms_vec3_norm(before)))));
}

void tour_plan(void)
{
    float time_s = 0;
    for (int i = 0; i < LENGTH_OF(waypoints); i++) {
        waypoint *at = &waypoints[i];
        *at = (waypoint){place_of(i), times(heading_at(i), marks[i % LENGTH_OF(marks)].m_per_s), 0};
        if (i > 0)
            time_s += 2 * glms_vec3_distance(at[-1].place, at->place) /
                      (glms_vec3_norm(at[-1].velocity) + glms_vec3_norm(at->velocity));
        at->time_s = time_s;
    }

    float haste = time_s / TOUR_LAP_S;
    for (waypoint *at = waypoints; at < waypoints + LENGTH_OF(waypoints); at++)
        *at = (waypoint){at->place, times(at->velocity, haste), at->time_s / haste};
}

// In doubles: at a walk, far from the origin, a float's steps would shake the picture.
static ql_point tour_point(double time_s)
{
    time_s -= TOUR_LAP_S * floor(time_s / TOUR_LAP_S);
    const waypoint *from = waypoints;
    while (from + 2 < waypoints + LENGTH_OF(waypoints) && from[1].time_s <= time_s)
        from++;

    float span_s = from[1].time_s - from->time_s;
    float along = (float)(time_s - from->time_s) / span_s;
    vec3s leg = minus(from[1].place, from->place);
    vec3s gone = curve_at(
        (vec3s[]){grey(0), times(from->velocity, span_s / 3), minus(leg, times(from[1].velocity, span_s / 3)), leg},
        along);
    return (ql_point){(double)from->place.x + gone.x, (double)from->place.y + gone.y, (double)from->place.z + gone.z};
}

// It looks the way that it goes, a little into each turn, and keeps the horizon in the picture as it climbs and dives.
ql_camera tour_camera(double time_s)
{
    ql_point behind = tour_point(time_s - 0.8);
    ql_point ahead = tour_point(time_s + 1.4);
    vec3s way = xyz((float)(ahead.x - behind.x), (float)(ahead.y - behind.y), (float)(ahead.z - behind.z));
    float flying = ramp(40, 400, glms_vec3_norm(way));
    way = unit(way);
    way.y = 0.3f * way.y - 0.13f * flying;
    return (ql_camera){tour_point(time_s), ql_quat_look(to_ql_vec3(way)), .fov_degrees = 50};
}
