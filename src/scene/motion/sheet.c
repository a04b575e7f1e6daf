// One instance's cloth: its memory, its clock, and what it collides with.
#include "base/points.h"
#include "scene/motion/cloth_shared.h"
#include "scene/scene.h"
#include "shading/view.h"

// Its clock counts these from time zero, and each takes one step or more.
static const double TICKS_PER_S = 960;

static const library_mesh *mesh_of(const scene *world, uint32_t instance)
{
    return pool_at(&world->assets->meshes, instance_at(world, instance)->mesh);
}

static float3 scale_of(const scene *world, uint32_t instance)
{
    mat3s linear = instance_placement(instance_at(world, instance)).linear;
    return (float3){{glms_vec3_norm(linear.col[0]), glms_vec3_norm(linear.col[1]), glms_vec3_norm(linear.col[2])}};
}

static ql_point middle_of(const scene *world, uint32_t instance)
{
    const gpu_instance *row = instance_at(world, instance);
    const gpu_mesh *mesh = table_row(&world->assets->mesh_table, row->mesh);
    affine placement = instance_placement(row);
    return affine_apply(&placement, (ql_point){mesh->centre.x, mesh->centre.y, mesh->centre.z});
}

static float drag_per_m(const ql_cloth_desc *desc)
{
    const float half_air_kg_per_m3 = 0.6f;
    return half_air_kg_per_m3 * MIN(or_default(desc->drag, 1), 10) / MAX(or_default(desc->kg_per_m2, 0.3f), 0.01f);
}

// A link stretches by all the load that hangs from it, times the square of the step. So steps shorten as the air
// speeds up, and for a finer mesh.
static uint32_t steps_in_a_tick(const scene *world, const ql_cloth_desc *desc, const cloth_sheet *sheet,
                                float3 velocity_mps)
{
    const float gravity_mps2 = 9.81f, most_load = 0.02f, most_steps = 8;
    float2 wind_mps = world->lands.wind.velocity_mps;
    float air_mps = glms_vec3_distance((float3){{wind_mps.x, 0, wind_mps.y}}, velocity_mps);
    float load = (gravity_mps2 + drag_per_m(desc) * air_mps * air_mps) * sheet->shape.longest_tether_m;
    float steps_per_s = sqrtf(load / most_load) / fmaxf(sheet->shape.mean_edge_m, 1e-9f);
    return (uint32_t)CLAMP(ceil(steps_per_s / TICKS_PER_S), 1, most_steps);
}

static gpu_address states_at(const cloth_sheet *sheet)
{
    return sheet->buffer.address + sheet->shape.offsets[WEAVE_PARTS];
}

// The third is the end of the buffer.
static gpu_address palette_at(const cloth_sheet *sheet, uint64_t side)
{
    return states_at(sheet) + sheet->shape.particle_count * (sizeof(cloth_state) + side * 3 * sizeof(float4));
}

static float stretch_of(const ql_cloth_desc *desc)
{
    return 1 + CLAMP(desc->stretch, 0, 1);
}

cloth_sheet *sheet_create(scene *world, uint32_t instance, const ql_cloth_desc *desc)
{
    cloth_sheet *sheet = memory_zeroed(1, sizeof *sheet);
    if (!sheet)
        return NULL;

    gpu *device = world->assets->device;
    bool is_made = weave_build(&mesh_of(world, instance)->triangles,
                               instance_placement(instance_at(world, instance)).linear, desc, &sheet->shape) &&
                   gpu_buffer_create(device, GPU_MEMORY_DEVICE, palette_at(sheet, 2), &sheet->buffer) &&
                   gpu_upload(device, &sheet->buffer, 0, sheet->shape.data, sheet->shape.offsets[WEAVE_PARTS]);
    memory_free(sheet->shape.data);
    sheet->shape.data = NULL;
    if (!is_made) {
        sheet_destroy(device, sheet);
        return NULL;
    }

    // A particle may swing to the far side of its anchor, and a limb may push it a little further.
    const float furthest_tethers = 2.2f;
    sheet->mesh_revision = mesh_of(world, instance)->revision;
    sheet->scale = scale_of(world, instance);
    sheet->padding =
        furthest_tethers * sheet->shape.longest_tether_m * stretch_of(desc) / fmaxf(glms_vec3_min(sheet->scale), 1e-9f);
    return sheet;
}

void sheet_destroy(gpu *device, cloth_sheet *sheet)
{
    if (sheet)
        gpu_buffer_destroy(device, &sheet->buffer);
    memory_free(sheet);
}

bool sheet_fits(const scene *world, uint32_t instance, const cloth_sheet *sheet)
{
    const float most_change = 0.05f;
    return sheet->mesh_revision == mesh_of(world, instance)->revision &&
           glms_vec3_distance(scale_of(world, instance), sheet->scale) <= most_change * glms_vec3_norm(sheet->scale);
}

// A ray goes down from its middle, past all that it belongs to, whenever that has moved.
static void find_ground(scene *world, uint32_t instance, cloth_sheet *sheet)
{
    const float least_move_m = 0.05f, least_rise = 0.5f;
    const gpu_instance *row = instance_at(world, instance);
    const gpu_mesh *mesh = table_row(&world->assets->mesh_table, row->mesh);
    ql_point middle = middle_of(world, instance);
    if (!sheet->starts_afresh && point_length(point_minus(middle, sheet->looked_from)) < least_move_m)
        return;

    cast_filter filter = {UINT32_MAX, .ignored = row->object_number - 1};
    while (object_parent(world, filter.ignored) != NO_INDEX)
        filter.ignored = object_parent(world, filter.ignored);
    cast_target met;
    sweep path = sweep_begin(middle, (ql_vec3){0, -1, 0}, 0, (mesh->radius + row->padding) * row->scale);
    bool is_found = scene_cast(world, &filter, &path, &met) && met.object != NO_INDEX;
    sheet->ground = point_step(middle, sweep_to_world(&path, path.contact), 1);
    sheet->ground_normal = is_found ? float3_from(point_narrow(sweep_to_world(&path, path.normal))) : GLMS_VEC3_ZERO;

    // What is as steep as a wall is no ground.
    if (sheet->ground_normal.y < least_rise)
        sheet->ground_normal = GLMS_VEC3_ZERO;
    sheet->looked_from = middle;
}

// Out of view, it may yet show in a shadow or a mirror, if it is near.
bool sheet_shows(const scene *world, uint32_t instance, const cloth_sheet *sheet, const view_shape *view)
{
    const float near_tethers = 50;
    const gpu_instance *row = instance_at(world, instance);
    const gpu_mesh *mesh = table_row(&world->assets->mesh_table, row->mesh);
    float radius_m = (mesh->radius + row->padding) * row->scale, swing_m = sheet->shape.longest_tether_m;
    float3 centre = point_offset(middle_of(world, instance), view->position);
    float distance_m = glms_vec3_norm(centre) - radius_m;
    return distance_m < near_tethers * swing_m || (view_sees_sphere(view, centre, radius_m) &&
                                                   swing_m * view->focal_px > (view->orthographic ? 1 : distance_m));
}

// A slow frame takes only some of its steps, and a jump in place or time starts it again, a little before now.
void sheet_plan(scene *world, uint32_t instance, const ql_cloth_desc *desc, cloth_sheet *sheet, graph *frame)
{
    const double longest_s = graph_is_patient(frame) ? 2 : 0.1;
    const double settling_s = graph_is_patient(frame) ? 2 : 0.25;
    const double longest_gap_s = 2, least_jump_m = 2, fastest_mps = 60;
    affine placement = instance_placement(instance_at(world, instance));
    double tick = floor(world->time_s * TICKS_PER_S);
    double elapsed_s = (tick - sheet->tick) / TICKS_PER_S;
    float3 shift = point_offset(middle_of(world, instance), sheet->origin);
    sheet->starts_afresh = !sheet->has_begun || sheet->failures != graph_failures(frame) || elapsed_s < 0 ||
                           elapsed_s > longest_gap_s ||
                           glms_vec3_norm(shift) > fmax(least_jump_m, fastest_mps * elapsed_s);

    double taken_s = sheet->starts_afresh ? settling_s : fmin(elapsed_s, longest_s);
    bool sleeps = instance_at(world, instance)->placement.flags & INSTANCE_HIDDEN ||
                  (sheet->is_unseen && !graph_is_patient(frame));
    sheet->due_steps = sleeps && sheet->has_begun ? 0 : (uint32_t)lround(taken_s * TICKS_PER_S);
    if (sheet->due_steps == 0)
        return;

    sheet->shift = sheet->starts_afresh ? shift : glms_vec3_scale(shift, (float)(taken_s / elapsed_s));
    sheet->tick_steps = steps_in_a_tick(
        world, desc, sheet, sheet->starts_afresh ? GLMS_VEC3_ZERO : glms_vec3_divs(shift, (float)elapsed_s));
    sheet->due_steps *= sheet->tick_steps;
    if (!desc->no_ground)
        find_ground(world, instance, sheet);
    scene_begin_change(world);
    instance_pose(world, instance, &placement);
    sheet->side ^= sheet->changed_step != world->step;
    sheet->changed_step = sheet->starts_afresh ? NO_INDEX : world->step;
    sheet->has_begun = true;
    sheet->failures = graph_failures(frame);
    sheet->tick = tick;
}

static ql_point capsule_end(const scene *world, uint32_t body, const char *name, ql_vec3 offset)
{
    const library_model *model = object_model(world, object_at(world, body));
    affine placement =
        object_node_placement(world, body, name && model ? model_find_node(&model->asset, name) : QL_NO_NODE);
    return affine_apply(&placement, (ql_point){offset.x, offset.y, offset.z});
}

// Each is widened by what a triangle between particles would cut from it.
static gpu_address place_capsules(const scene *world, uint32_t body, const ql_cloth_desc *desc, ql_point origin,
                                  cloth_sheet *sheet, graph *frame)
{
    cloth_capsule placed[QL_MOST_CAPSULES];
    for (uint32_t i = 0; i < desc->capsule_count; i++) {
        const ql_capsule *given = &desc->capsules[i];
        const ql_point ends[] = {
            capsule_end(world, body, given->from_node, given->from),
            capsule_end(world, body, given->to_node ? given->to_node : given->from_node, given->to)};
        for (int end = 0; end < 2; end++) {
            float3 *moments = end ? placed[i].tos : placed[i].froms;
            moments[1] = point_offset(ends[end], origin);
            moments[0] = sheet->starts_afresh
                             ? moments[1]
                             : glms_vec3_sub(point_offset(sheet->capsule_ends[i][end], sheet->origin), sheet->shift);
            sheet->capsule_ends[i][end] = ends[end];
        }
        placed[i].radius_m = hypotf(fmaxf(given->radius_m, 0), 0.7f * sheet->shape.mean_edge_m);
    }
    return desc->capsule_count > 0 ? graph_constants(frame, placed, desc->capsule_count * sizeof *placed) : 0;
}

cloth_job sheet_job(const scene *world, uint32_t instance, const ql_cloth_desc *desc, cloth_sheet *sheet, graph *frame)
{
    const float clearance_m = 0.004f;
    const double gust_period_s = 8;
    const gpu_instance *row = instance_at(world, instance);
    ql_point origin = middle_of(world, instance);
    const weave *shape = &sheet->shape;
    float stiffness = MIN(or_default(desc->stiffness, 0.3f), 1);
    float2 wind_mps = world->lands.wind.velocity_mps;
    double step_s = 1 / (TICKS_PER_S * sheet->tick_steps);
    bool has_ground = glms_vec3_norm2(sheet->ground_normal) > 0;
    cloth_job job = {
        skin_describe_joints(world, row->node_number),
        sheet->buffer.address,
        sheet->buffer.address + shape->offsets[WEAVE_LINKS],
        sheet->buffer.address + shape->offsets[WEAVE_FANS],
        sheet->buffer.address + shape->offsets[WEAVE_COLOR_ENDS],
        place_capsules(world, cloth_body(world, row->object_number - 1, desc), desc, origin, sheet, frame),
        states_at(sheet),
        palette_at(sheet, sheet->side),
        shape->particle_count,
        shape->color_count,
        desc->capsule_count,
        instance,
        sheet->due_steps,
        sheet->starts_afresh,
        sheet->shift,
        (float)fmod(sheet->tick / TICKS_PER_S - sheet->due_steps * step_s, gust_period_s),
        glms_vec4(sheet->ground_normal,
                  has_ground ? glms_vec3_dot(sheet->ground_normal, point_offset(origin, sheet->ground)) - clearance_m
                             : 1),
        {{wind_mps.x, 0, wind_mps.y}},
        drag_per_m(desc),
        stiffness * stiffness * stiffness / (float)(sheet->tick_steps * sheet->tick_steps),
        stretch_of(desc),
        (float)step_s,
        shape->link_count};
    sheet->origin = origin;
    return job;
}

gpu_skin sheet_describe(const scene *world, const cloth_sheet *sheet)
{
    return (gpu_skin){sheet->buffer.address + sheet->shape.offsets[WEAVE_KEYS], palette_at(sheet, sheet->side),
                      palette_at(sheet, sheet->side ^ (sheet->changed_step == world->step)), .kind = SKIN_CLOTH,
                      .key_mask = sheet->shape.key_mask};
}
