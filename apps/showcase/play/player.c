#include "showcase/play/player.h"

#include "showcase/cave/cave.h"
#include "showcase/folk/traveller.h"
#include "showcase/shots.h"

static const float shoulder_m = 1.42f;

// The share of a gap that is closed in a step, if 63% of it is in `time_s`.
static float eased(float step_s, float time_s)
{
    return 1 - expf(-step_s / time_s);
}

static vec3s camera_ahead(const player *self)
{
    return glms_quat_rotatev(turn_of(xyz(glm_deg(self->pitch), glm_deg(self->yaw), 0)), xyz(0, 0, 1));
}

static vec3s shoulders(const player *self)
{
    return xyz(self->body.feet.x, self->shown_y + shoulder_m, self->body.feet.z);
}

// A wall pushes it in at once, and it eases out again.
static void swing_camera(player *self, float step_s)
{
    const float lens_room_m = 0.18f;
    const float nearest_m = 0.5f;
    float room_m =
        walker_clearance_m(&self->body, shoulders(self), times(camera_ahead(self), -self->boom_m), lens_room_m);
    self->clear_m = fmaxf(fminf(glm_lerp(self->clear_m, room_m, eased(step_s, 0.3f)), room_m), nearest_m);
}

ql_camera player_camera(const player *self)
{
    vec3s ahead = camera_ahead(self);
    return (ql_camera){to_ql_point(minus(shoulders(self), times(ahead, self->clear_m))),
                       ql_quat_look(to_ql_vec3(ahead)), 50, .focus_m = self->clear_m};
}

// It floats by her left shoulder. Out of doors it is no brighter than a lantern, or it would outshine the night.
static void carry_pearl(player *self, float step_s)
{
    const float outdoor_candela = 1.5f;
    const float cave_candela = 7000;
    if (self->has_pearl) {
        vec3s out = placement_point((placement){.yaw = self->body.yaw}, xyz(0.62f, 0.05f, 0.55f));
        vec3s wanted =
            plus(shoulders(self), times(unit(out), walker_clearance_m(&self->body, shoulders(self), out, 0.12f)));
        self->pearl = blend(self->pearl, wanted, eased(step_s, 0.12f));
    }
    float candela = outdoor_candela * powf(cave_candela / outdoor_candela, cave_share_within(self->cave, self->pearl));
    pearl_set(&self->cast->pearl, self->body.world, self->pearl, 0.06f, candela);
}

static void show_figure(player *self, float step_s)
{
    const walker *body = &self->body;
    self->shown_y = body->fall_mps > 0 ? body->feet.y : glm_lerp(self->shown_y, body->feet.y, eased(step_s, 0.05f));
    ql_transform stance =
        placement_transform((placement){xyz(body->feet.x, self->shown_y, body->feet.z), .yaw = body->yaw});
    ql_object_set_transform(body->world, self->cast->traveller, &stance);
    traveller_keep_pace(body->world, self->cast->traveller, body->made_good_mps);
}

void player_step(player *self, const player_wishes *wishes, float step_s)
{
    const float zoom_per_notch = 0.88f;
    const float pace = 1.25f; // Of her clips'.
    self->yaw -= wishes->turn_radians.x;
    self->pitch = glm_clamp(self->pitch + wishes->turn_radians.y, -0.7f, 1.35f);
    self->boom_m = glm_clamp(self->boom_m * powf(zoom_per_notch, wishes->zoom), 0.9f, 14);

    vec3s way = placement_point((placement){.yaw = self->yaw}, xyz(-wishes->stick.x, 0, wishes->stick.y));
    float speed_mps = pace * (wishes->runs ? TRAVELLER_RUN_MPS : TRAVELLER_WALK_MPS);
    walker_step(&self->body, times(way, speed_mps / fmaxf(glms_vec3_norm(way), 1)), step_s);
    show_figure(self, step_s);
    carry_pearl(self, step_s);
    swing_camera(self, step_s);
}

void player_visit(player *self, const demo_scene *shot)
{
    const float long_ago_s = 100;
    walker_stand(&self->body, shot_stand(shot));
    self->yaw = self->body.yaw + (shot == &homestead_shot ? PI : 0);
    self->pitch = 0.1f;
    self->has_pearl = true;
    show_figure(self, long_ago_s);
    carry_pearl(self, long_ago_s);
    swing_camera(self, long_ago_s);
}

void player_start(player *self, ql_world *world)
{
    const world_cast *cast = world_last_cast();
    *self = (player){cast, {world, .waters = &cast->waters}, .cave = cave_site(), .boom_m = 4};
    ql_object_part_plants(world, cast->traveller, 0.6f);
    ql_object_stir_water(world, cast->traveller, 0.25f);
    ql_object_leave_prints(world, cast->traveller, &(ql_print_desc){.width_m = 0.12f, .length_m = 0.27f});
    player_visit(self, &homestead_shot);
}
