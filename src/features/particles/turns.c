// Works out each emitter's turn: where it is, what it has borne, and whether anyone could tell.
#include "features/particles/particles.h"

enum {
    AMBIENT_BYTES = 2 * sizeof(float4)
};

// An emitter's way since the last frame.
typedef struct stride {
    mounted now;
    affine last;
    float elapsed_s;
    bool has_moved;
} stride;

typedef struct planning {
    graph *frame;
    emitter_set *set;
    scene *world;
    particle_eyes eyes;
    particle_frame planned;
} planning;

// Against the cone round a view's frustum, or the cylinder round its box.
bool eyes_see_emitter(particle_eyes eyes, const awake_emitter *awake, float visible_m)
{
    for (const view_shape *shape = eyes.shapes; shape < eyes.shapes + eyes.count; shape++) {
        float3 offset = point_offset(awake->centre, shape->position);
        float ahead_m = glms_vec3_dot(offset, shape->forward);
        float aside_m = glms_vec3_norm(glms_vec3_cross(offset, shape->forward));
        float spread = (hypotf((float)shape->size.x, (float)shape->size.y) / 2 + 4) / shape->focal_px;
        float outside_m = shape->orthographic ? aside_m - spread : (aside_m - ahead_m * spread) / hypotf(1, spread);
        if (MAX(outside_m, -ahead_m) <= awake->radius_m &&
            (visible_m == 0 || glms_vec3_norm(offset) - awake->radius_m < visible_m))
            return true;
    }
    return false;
}

static bool is_any_eye_near(particle_eyes eyes, const awake_emitter *awake, float visible_m)
{
    for (uint32_t i = 0; visible_m > 0 && i < eyes.count; i++)
        if (glms_vec3_norm(point_offset(awake->centre, eyes.shapes[i].position)) - awake->radius_m < visible_m)
            return true;
    return visible_m == 0;
}

static bool placements_are_equal(const affine *first, const affine *second)
{
    bool are_equal = points_are_equal(first->translation, second->translation);
    for (int axis = 0; axis < 3; axis++)
        are_equal &= glms_vec3_eqv(first->linear.col[axis], second->linear.col[axis]);
    return are_equal;
}

static void note_place(wanderings *been, ql_point place, float speed_mps, double time_s, float life_s)
{
    if (fabs(time_s - been->turned_s) > life_s) {
        bool has_rested = points_are_equal(been->boxes[0].min, been->boxes[0].max);
        *been = (wanderings){{bounds_empty(), been->boxes[0]}, time_s, has_rested ? 0 : been->fastest_mps};
    }
    bounds_add(&been->boxes[0], &(ql_bounds){place, place});
    been->fastest_mps = MAX(been->fastest_mps, speed_mps);
}

// One whose parent is gone stops, and stays where it was.
static stride follow_parent(const scene *world, particle_emitter *own, float life_s)
{
    const float fastest_mps = 500;
    stride way = {mount_locate(world, &own->held), own->placement, .elapsed_s = (float)(world->time_s - own->placed_s)};
    if (way.now.is_lost) {
        own->stopped_s = MIN(own->stopped_s, own->is_placed ? emitter_age_s(own, world) - MAX(way.elapsed_s, 0) : 0);
        own->held = (mount){.parent_from_own = own->is_placed ? own->placement : own->held.parent_from_own};
        way.now = mount_locate(world, &own->held);
    }

    ql_point place = way.now.world_from_own.translation;
    if (!own->is_placed) {
        own->home = place;
        own->been = (wanderings){{bounds_empty(), bounds_empty()}, .turned_s = world->time_s};
    }

    float gone_m = glms_vec3_norm(point_offset(place, way.last.translation));
    bool has_jumped = !own->is_placed || !(way.elapsed_s > 0 && gone_m <= fastest_mps * way.elapsed_s);
    way.has_moved = own->is_placed && !placements_are_equal(&way.last, &way.now.world_from_own);
    way.last = has_jumped ? way.now.world_from_own : way.last;
    note_place(&own->been, place, has_jumped ? 0 : gone_m / way.elapsed_s, world->time_s, life_s);
    own->placement = way.now.world_from_own;
    own->placed_s = world->time_s;
    own->is_placed = true;
    return way;
}

static awake_emitter bound_emitter(const scene *world, const particle_emitter *own, const gpu_emitter *row,
                                   uint32_t index)
{
    ql_bounds been = own->been.boxes[0];
    bounds_add(&been, &own->been.boxes[1]);
    float reach_m = emitter_reach_m(row, &own->desc.forces, affine_largest_scale(&own->placement),
                                    own->been.fastest_mps, glms_vec2_norm(world->lands.wind.velocity_mps));
    return (awake_emitter){index, bounds_centre(&been), .radius_m = bounds_radius(&been) + reach_m};
}

// How many bursts there have been.
static uint64_t count_bursts(const particle_emitter *own, double age_s, double interval_s)
{
    double end_s = emitter_end_s(own);
    if (age_s < 0 || end_s <= 0)
        return 0;
    return (uint64_t)MIN(MIN(floor(age_s / interval_s) + 1, MAX(ceil(end_s / interval_s), 1)), 1e15);
}

static bool make_state(graph *frame, particle_emitter *own, const gpu_emitter *row)
{
    uint64_t each = sizeof(gpu_particle) + (row->kind == KIND_TRAIL ? TRAIL_KNOTS * sizeof(float4) : 0);
    if (own->state.block ||
        gpu_buffer_create(graph_device(frame), GPU_MEMORY_DEVICE, AMBIENT_BYTES + each * row->capacity, &own->state))
        return true;
    graph_fail(frame, QL_ERROR_MEMORY, "the device has no memory for an emitter's %u particles", row->capacity);
    return false;
}

static void describe_place(const scene *world, const particle_emitter *own, const stride *way, emitter_turn *turn)
{
    split_position(own->placement.translation, &turn->cell, &turn->offset);
    ql_point corner = {(double)turn->cell.x * CELL_M, (double)turn->cell.y * CELL_M, (double)turn->cell.z * CELL_M};
    turn->last_offset = point_offset(way->last.translation, corner);
    turn->cell_from_home_m = point_offset(corner, own->home);
    turn->floor_m = (float)(own->desc.collision.floor_m - corner.y);
    for (int axis = 0; axis < 3; axis++) {
        turn->axes[axis] = own->placement.linear.col[axis];
        turn->last_axes[axis] = way->last.linear.col[axis];
    }

    affine own_from_world = affine_identity();
    if (own->desc.local)
        affine_invert(&own->placement, &own_from_world);
    float2 wind_mps = glms_vec2_scale(world->lands.wind.velocity_mps, own->desc.forces.wind);
    turn->acceleration = glms_mat3_mulv(own_from_world.linear, float3_from(own->desc.forces.acceleration));
    turn->air_mps = glms_mat3_mulv(own_from_world.linear, (float3){{wind_mps.x, 0, wind_mps.y}});
    turn->layers = way->now.object == NO_INDEX ? DEFAULT_LAYERS : object_at(world, way->now.object)->layers;
    turn->object_number = way->now.object + 1;
}

// Also takes the emitter's state to be of this frame.
static emitter_turn take_turn(const scene *world, particle_emitter *own, const gpu_emitter *row, awake_emitter *awake)
{
    double age_s = emitter_age_s(own, world);
    double interval_s = emitter_interval_s(&own->desc);
    uint64_t bursts = count_bursts(own, age_s, interval_s);
    uint64_t born = bursts * row->burst;
    bool goes_on = own->has_state && world->time_s >= own->state_s && born >= own->born_count;
    double behind_s = MIN(goes_on ? world->time_s - own->state_s : age_s, row->life_s);
    awake->steps = goes_on && behind_s == 0 && own->is_awake ? 0 : (uint32_t)(MAX(behind_s, 0) / PARTICLE_STEP_S) + 2;

    const emitter_turn turn = {.ambient = own->state.address,
                               .particles = own->state.address + AMBIENT_BYTES,
                               .knots = own->state.address + AMBIENT_BYTES + sizeof(gpu_particle) * row->capacity,
                               .newest_slot = (uint32_t)((born - 1) % row->capacity),
                               .newest_number = (uint32_t)(born - 1),
                               .newest_burst = (uint32_t)(bursts - 1),
                               .newest_age_s =
                                   (float)MAX(bursts > 1 ? age_s - (double)(bursts - 1) * interval_s : age_s, 0),
                               .count = (uint32_t)MIN(born, row->capacity),
                               .new_count = (uint32_t)MIN(born - (goes_on ? own->born_count : 0), row->capacity),
                               .flow = own->flow,
                               .is_waking = !own->is_awake || !goes_on};
    own->born_count = born;
    own->state_s = world->time_s;
    own->has_state = true;
    return turn;
}

// The CPU's rows stand at the emitter, as large as its particles' reach, so that the world's bounds and the shadow maps
// hold them. To move one also has the GPU keep its last placement, and hides it until it is placed again.
static void stir_instances(scene *world, const particle_emitter *own, const gpu_emitter *row, float radius_m)
{
    const float widest_m = 8; // Or a long fall would make the world far larger than what stops it.
    float scale = 2 * MIN(radius_m, widest_m) / row->mesh_side;
    const affine whole = {glms_mat3_scale(glms_mat3_identity(), scale),
                          point_add_scaled(own->placement.translation, row->mesh_centre, -scale)};
    scene_begin_change(world);
    world->bounds_are_loose = true;
    for (uint32_t i = 0; i < own->instances.count; i++)
        instance_move(world, own->instances.items[i], &whole, true);
}

// One that nobody sees sleeps, and catches up later; unless it is moving, since it could not tell where it had been.
// Meshes cast shadows from out of view.
static void plan_emitter(planning *at, uint32_t index)
{
    scene *world = at->world;
    particle_emitter *own = emitter_at(at->set, index);
    const gpu_emitter *row = emitter_row(at->set, index);
    stride way = follow_parent(world, own, row->life_s);
    if (emitter_age_s(own, world) > emitter_end_s(own) + row->life_s) {
        emitters_remove(at->set, world, index);
        return;
    }

    awake_emitter awake = bound_emitter(world, own, row, index);
    bool is_mesh = row->kind == KIND_MESH;
    bool is_seen = !way.now.is_hidden && (is_mesh ? is_any_eye_near(at->eyes, &awake, row->visible_m)
                                                  : eyes_see_emitter(at->eyes, &awake, row->visible_m));
    bool is_awake = (is_seen || (way.has_moved && !own->desc.local)) && emitter_age_s(own, world) >= 0 &&
                    particles_can_move(at->frame, row) && make_state(at->frame, own, row);
    if (is_mesh && (is_awake != own->is_awake || (is_awake && (way.elapsed_s != 0 || way.has_moved))))
        stir_instances(world, own, row, awake.radius_m);

    if (is_awake) {
        emitter_turn turn = take_turn(world, own, row, &awake);
        describe_place(world, own, &way, &turn);
        turn.elapsed_s = MAX(way.elapsed_s, 0);
        turn.layers = is_seen ? turn.layers : 0;
        if (is_mesh)
            turn.instances = graph_constants(at->frame, own->instances.items, own->instances.count * sizeof(uint32_t));
        at->planned.has_meshes |= is_mesh;
        at->planned.meets_world |= (row->flags & EMITTER_MEETS_WORLD) != 0;
        at->planned.awake[at->planned.count] = awake;
        at->planned.turns[at->planned.count++] = turn;
    }
    own->is_awake = is_awake;
}

particle_frame particles_plan(graph *frame, emitter_set *set, scene *world, particle_eyes eyes, graph_buffer uploads)
{
    uint32_t most = set->items.slots.count;
    if (set->piece_count == 0)
        return (particle_frame){0};

    planning at = {frame, set, world, eyes,
                   .planned = {set, graph_scratch(frame, most, sizeof(awake_emitter)),
                               .turns = graph_scratch(frame, most, sizeof(emitter_turn))}};
    scene_apply_moves(world);
    for (uint32_t i = 0; at.planned.awake && at.planned.turns && i < most; i++) {
        emitter_at(set, i)->has_state &= set->failures == graph_failures(frame);
        if (pool_is_live(&set->items, i))
            plan_emitter(&at, i);
    }
    set->failures = graph_failures(frame);
    if (at.planned.count == 0)
        return (particle_frame){0};

    gpu_address rows = table_upload(&set->rows, frame, uploads);
    for (uint32_t i = 0; i < at.planned.count; i++)
        at.planned.turns[i].emitter = rows + at.planned.awake[i].index * sizeof(gpu_emitter);
    at.planned.turns_address = graph_constants(frame, at.planned.turns, at.planned.count * sizeof(emitter_turn));
    at.planned.states = graph_buffer_with(frame, NULL, 0);
    return at.planned;
}
