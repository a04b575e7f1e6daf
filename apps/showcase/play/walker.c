#include "showcase/play/walker.h"

static const float body_radius_m = 0.28f;
static const float step_up_m = 0.34f;
static const float head_m = 1.42f;       // To the middle of a sphere of the body's radius.
static const float steepest_rise = 0.6f; // The y of the normal of a slope of 53 degrees.

static bool cast(const walker *self, vec3s from, vec3s way, float radius_m, ql_hit *hit)
{
    ql_cast_desc desc = {{to_ql_point(from), to_ql_vec3(way)}, glms_vec3_norm(way), radius_m, .layers = SCENERY_LAYER};
    return desc.distance_m > 1e-5f && ql_world_cast(self->world, &desc, hit);
}

float walker_clearance_m(const walker *self, vec3s from, vec3s way, float radius_m)
{
    ql_hit hit;
    return cast(self, from, way, radius_m, &hit) ? (float)hit.distance_m : glms_vec3_norm(way);
}

// False if there is none within a long fall.
static bool find_floor(const walker *self, vec3s feet, float above_m, ql_hit *floor)
{
    return cast(self, plus(feet, xyz(0, above_m, 0)), xyz(0, -400, 0), 0, floor);
}

void walker_stand(walker *self, placement where)
{
    *self = (walker){self->world, self->waters, where.position, .yaw = where.yaw};
    ql_hit floor;
    if (find_floor(self, self->feet, head_m, &floor))
        self->feet.y = (float)floor.point.y;
}

// The part of a level move that is left when what it has into each wall is taken out.
static vec3s slide(const walker *self, vec3s move)
{
    const float gap_m = 0.02f;
    const float heights_m[] = {step_up_m + body_radius_m, 1, head_m};
    for (int walls = 0; walls < 3; walls++) {
        ql_hit wall;
        bool is_met = false;
        for (int i = 0; i < LENGTH_OF(heights_m) && !is_met; i++)
            is_met = cast(self, plus(self->feet, xyz(0, heights_m[i], 0)), plus(move, times(unit(move), gap_m)),
                          body_radius_m, &wall) &&
                     wall.normal.y < steepest_rise;
        if (!is_met)
            return move;

        vec3s out = unit(xyz(wall.normal.x, 0, wall.normal.z));
        move = minus(move, times(out, 1.02f * fminf(glms_vec3_dot(move, out), 0)));
    }
    return grey(0);
}

static bool is_drowned(const walker *self, ql_point floor)
{
    const float wading_m = 0.5f;
    for (int i = 0; self->waters && i < self->waters->count; i++)
        if (ql_water_height(self->world, self->waters->items[i], floor.x, floor.z) > floor.y + wading_m)
            return true;
    return false;
}

static bool can_stand(const walker *self, vec3s feet, ql_hit *floor)
{
    if (!find_floor(self, feet, step_up_m + body_radius_m, floor) || is_drowned(self, floor->point))
        return false;

    // The face of a kerb may be steep, so it is the ground a pace on that tells a cliff from it.
    const float pace_m = 0.3f;
    vec3s beyond = plus(feet, times(unit(minus(feet, self->feet)), pace_m));
    ql_hit next;
    return floor->point.y <= feet.y || floor->normal.y >= steepest_rise ||
           (find_floor(self, beyond, step_up_m + body_radius_m, &next) && next.normal.y >= steepest_rise);
}

// It keeps to a floor that falls away by no more than a step.
static void settle(walker *self, float floor_m, float step_s)
{
    const float gravity_mps2 = 9.81f;
    bool is_down = self->fall_mps == 0 && self->feet.y - floor_m < step_up_m;
    self->fall_mps += gravity_mps2 * step_s;
    self->feet.y -= self->fall_mps * step_s;
    if (is_down || self->feet.y <= floor_m) {
        self->feet.y = floor_m;
        self->fall_mps = 0;
    }
}

static void take_short_step(walker *self, vec3s wish_mps, float step_s)
{
    const float turn_radians_per_s = 9;
    const float gain_mps2 = 9;
    float wanted_mps = glms_vec3_norm(wish_mps);
    float off_course = wanted_mps > 0 ? remainderf(atan2f(wish_mps.x, wish_mps.z) - self->yaw, TAU) : 0;
    self->yaw += glm_clamp(off_course, -turn_radians_per_s * step_s, turn_radians_per_s * step_s);
    self->speed_mps +=
        glm_clamp(wanted_mps * fmaxf(cosf(off_course), 0) - self->speed_mps, -gain_mps2 * step_s, gain_mps2 * step_s);

    vec3s move = slide(self, times(xyz(sinf(self->yaw), 0, cosf(self->yaw)), self->speed_mps * step_s));
    ql_hit floor;
    bool has_floor = can_stand(self, plus(self->feet, move), &floor);
    if (!has_floor) {
        move = grey(0);
        has_floor = find_floor(self, self->feet, step_up_m, &floor);
    }

    self->feet = plus(self->feet, move);
    self->made_good_mps = glms_vec3_norm(move) / step_s;
    if (has_floor)
        settle(self, (float)floor.point.y, step_s);
}

void walker_step(walker *self, vec3s wish_mps, float step_s)
{
    const float longest_s = 1 / 30.0f;
    int steps = (int)ceilf(step_s / longest_s);
    for (int step = 0; step < steps; step++)
        take_short_step(self, wish_mps, step_s / (float)steps);
}
