// Finds the water that each view sees, and draws its mesh.
#include "base/points.h"
#include "features/water/patches.h"
#include "features/water/water.h"

extern const gpu_shader shader_water_raster, shader_water_edges, shader_water_levels;

enum {
    MOST_NEAR = 4,
    PATCHES_IN_A_DISPATCH = 65535,
};

static const float near_m = 40; // Further from a water, no wall is wet or lit by it.

typedef struct sighted_body {
    const water_body *body;
    ql_point eye; // From its position.
    double distance_m;
} sighted_body;

typedef struct mesh_work {
    graph *frame;
    const water_job *job;
    uint32_t cells;
    uint32_t eyes_under;
    patch_list patches;
    bool has_near, has_eye_in_water;
} mesh_work;

// What the deep water gives back least of, it absorbs most.
static void describe_optics(const ql_water_desc *desc, gpu_water *water)
{
    const float3 usual_color = {{0.004f, 0.024f, 0.034f}};
    const float lost_depth = 1.7f; // Optical, at the depth where a white disc is lost: Poole and Atkins (1929).
    const float most_ratio = 6;
    float3 color = {{desc->color.r, desc->color.g, desc->color.b}};
    water->color = color = glms_vec3_eq(color, 0) ? usual_color : color;
    for (int i = 0; i < 3; i++)
        water->extinction_per_m.raw[i] = lost_depth / MAX(or_default(desc->clarity_m, 8), 1e-3f) *
                                         MIN(sqrtf(glms_vec3_max(color) / MAX(color.raw[i], 1e-9f)), most_ratio);
}

// No crest or trough passes this.
static float reach_of(const gpu_water *water)
{
    return 6 * water->waves.height_m * water->wave_scale * MAX(water->choppiness, 1);
}

static void place_eye(const water_job *job, const sighted_body *seen, const view_shape *shape, gpu_water *water)
{
    const chart *plan = &seen->body->shape;
    float above_m = (float)seen->eye.y;
    float lens_m = hypotf(shape->near_m, hypotf((float)shape->size.x, (float)shape->size.y) / shape->focal_px *
                                             (shape->orthographic ? 1 : shape->near_m));
    float4 point = chart_at(plan, seen->eye.x, seen->eye.z);
    water->clearance_m = MAX(MAX(above_m - plan->high_m, plan->low_m - above_m) - reach_of(water) / 2, 0);
    if (point.w >= 0 && above_m - point.x < reach_of(water) + lens_m)
        water->eye_side = point.x - above_m > reach_of(water) + lens_m ? EYE_UNDER : EYE_AT_SURFACE;
    if (water->eye_side != EYE_AT_SURFACE)
        return;

    // The margin is for how much the surface may differ across the lens.
    float clearance_m = above_m - water_height_m(job->world, seen->body, seen->eye.x, seen->eye.z);
    water->clearance_m = isnan(clearance_m) ? 0 : fabsf(clearance_m) / 2;
    if (fabsf(clearance_m) > 2 * lens_m + reach_of(water) / 20)
        water->eye_side = clearance_m > 0 ? EYE_OUTSIDE : EYE_UNDER;
}

static void describe_water(const water_job *job, const sighted_body *seen, ql_point anchor, gpu_water *water)
{
    const water_body *body = seen->body;
    double time_s = job->world.contents->time_s;
    water->chart = body->shape.layout;
    water->anchor_m = (float2){{(float)anchor.x, (float)anchor.z}};
    water->eye_m = point_offset(seen->eye, anchor);
    water->wave_scale = water_wave_scale(body);
    water->choppiness = water_choppiness(body);
    water->foam = or_default(body->desc.foam, 1);
    water->number = pool_find(&job->world.contents->objects, body->object) + 1;
    water->seconds = (float)remainder(time_s, WAVE_LOOP_S);
    describe_optics(&body->desc, water);
    for (uint32_t i = 0; i < WAVE_CASCADES; i++)
        water->tile_origins[i] = tile_place(i, anchor.x, anchor.z);

    const wind_state *wind = &job->world.contents->lands.wind;
    water->gust_drift =
        tile_place(1, wind->drift_m.x + wind->velocity_mps.x * time_s, wind->drift_m.z + wind->velocity_mps.y * time_s);
}

static float cell_per_m_of(const water_job *job, const view_shape *shape)
{
    return shape->orthographic ? 0 : job->settings->cell_px / shape->focal_px;
}

// False if the view has no use for it.
static bool add_water(mesh_work *work, const sighted_body *seen, uint32_t owner, bool may_be_near, gpu_water *water)
{
    const float horizon_m = 1e5f;
    const float horizon_heights = 2000; // So far off, a flat sea's edge is under a pixel from the true horizon.
    const float finest_cell_m = 0.004f;
    const water_job *job = work->job;
    const view_shape *shape = &job->shapes[owner / MOST_WATERS];
    sea_state *sea = water_sea(job->world, seen->body);
    if (!sea) {
        graph_fail(work->frame, QL_ERROR_MEMORY, "out of memory");
        return false;
    }

    ql_point anchor = {CELL_M * round(seen->eye.x / CELL_M), 0, CELL_M * round(seen->eye.z / CELL_M)};
    const chart *plan = &seen->body->shape;
    *water = (gpu_water){.waves = sea->waves.facts,
                         .cell_m = shape->orthographic ? job->settings->cell_px / shape->focal_px : finest_cell_m,
                         .cell_per_m = MIN(cell_per_m_of(job, shape), patch_widest_share(work->cells)),
                         .widest_cell_m = plan->tiles ? CHART_MESH_CELLS * plan->layout.cell_m : FLT_MAX};
    describe_water(job, seen, anchor, water);
    if (job->is_level)
        water->waves = (gpu_waves){.first = WAVE_CASCADES};
    else
        place_eye(job, seen, shape, water);

    gpu_view view = view_to_gpu(shape, shape, GLMS_VEC2_ZERO);
    uint32_t start = work->patches.count;
    const patch_search search = {
        &view,       plan, water, anchor, reach_of(water), MAX(horizon_m, horizon_heights * fabsf(water->eye_m.y)),
        work->cells, owner};
    if (!patches_choose(&search, &work->patches))
        graph_fail(work->frame, QL_ERROR_MEMORY, "out of memory");
    if (work->patches.count == start && !may_be_near)
        return false;
    if (job->is_level)
        return true;

    const float caustic_px = 12; // The widest of them are about a metre across.
    bool needs_caustics = job->settings->caustics && job->has_sun &&
                          (shape->orthographic ? 1 : seen->distance_m) < shape->focal_px / caustic_px;
    water->waves = waves_advance(work->frame, sea, job->world.contents->time_s, needs_caustics);
    rings_upload(work->frame, &seen->body->rings, job->world.contents->time_s, anchor, water);
    return true;
}

static int compare_nearness(const void *first, const void *second)
{
    const sighted_body *a = first;
    const sighted_body *b = second;
    if (a->distance_m != b->distance_m)
        return a->distance_m < b->distance_m ? -1 : 1;
    return a->eye.y != b->eye.y ? (a->eye.y > b->eye.y ? -1 : 1) : (a->body > b->body) - (a->body < b->body);
}

// Returns how many there are. One that holds the eye has no distance, and of those the lowest comes first.
static uint32_t sight_bodies(const water_job *job, const view_shape *shape, sighted_body *seen)
{
    const water_set *waters = job->world.waters;
    const scene *contents = job->world.contents;
    uint32_t count = 0;
    for (const water_body *body = waters->bodies.items; body < waters->bodies.items + waters->bodies.count; body++) {
        const scene_object *object = object_at(contents, pool_find(&contents->objects, body->object));
        ql_point eye = point_minus(shape->position, water_position(job->world, body));
        float4 point = chart_at(&body->shape, eye.x, eye.z);
        double aside_m = point.w > OFF_THE_CHART_M ? MAX(-point.w, 0)
                                                   : MAX(chart_distance_m(&body->shape, eye.x, eye.z),
                                                         CHART_MARGIN_CELLS * body->shape.layout.cell_m);
        double above_m = eye.y - (point.w > OFF_THE_CHART_M ? point.x : body->shape.high_m);
        if (!object->is_unseen && (object->layers & ~shape->hidden_layers))
            seen[count++] = (sighted_body){body, eye, hypot(aside_m, MAX(above_m, 0))};
    }
    qsort(seen, count, sizeof *seen, compare_nearness);
    return count;
}

static water_view add_view(mesh_work *work, uint32_t index, sighted_body *seen, gpu_water *waters)
{
    water_view listed = {0};
    uint32_t count = sight_bodies(work->job, &work->job->shapes[index], seen);
    for (uint32_t i = 0; i < count; i++) {
        bool is_near = i < MOST_NEAR && seen[i].distance_m < near_m;
        if (!add_water(work, &seen[i], index * MOST_WATERS + listed.count, is_near, &waters[listed.count]))
            continue;

        waters[listed.count].eye_side = i == 0 ? waters[0].eye_side : EYE_OUTSIDE;
        work->has_eye_in_water |= waters[listed.count++].eye_side != EYE_OUTSIDE;
        listed.near_count += is_near;
    }
    work->eyes_under += listed.count > 0 && waters[0].eye_side == EYE_UNDER;
    work->has_near |= listed.near_count > 0;
    listed.waters = listed.count > 0 ? graph_constants(work->frame, waters, listed.count * sizeof *waters) : 0;
    return listed;
}

float water_farthest_m(water_world world, const view_shape *shape)
{
    const float deepest_trough_m = 30;
    const float least_dip = 0.02f;
    float radius_m = hypotf((float)shape->size.x, (float)shape->size.y) / 2 / shape->focal_px;
    float farthest_m = 0;
    for (const water_body *body = world.waters->bodies.items;
         body < world.waters->bodies.items + world.waters->bodies.count; body++) {
        if (pool_find(&world.contents->objects, body->object) == NO_INDEX)
            continue;

        const chart *plan = &body->shape;
        ql_point eye = point_minus(shape->position, water_position(world, body));
        float drop_m = fabsf((float)eye.y - plan->low_m) + plan->high_m - plan->low_m + deepest_trough_m;
        float across_m = (float)chart_distance_m(plan, eye.x, eye.z) * GLM_SQRT2f + glms_vec2_norm(plan->layout.size_m);
        farthest_m =
            MAX(farthest_m, MIN((drop_m + radius_m) / MAX(fabsf(shape->forward.y), least_dip), drop_m + across_m));
    }
    return farthest_m;
}

static void rasterise(const mesh_work *work, water_layer *drawn)
{
    graph *frame = work->frame;
    uint64_t bytes = sizeof(uint64_t) * drawn->size.x * drawn->size.y * drawn->size.z;
    drawn->layer = graph_buffer_create(frame, "water_layer", bytes);
    drawn->params.layer = graph_address(drawn->layer);
    graph_clear_buffer(frame, drawn->layer, bytes);
    for (uint32_t first = 0; first < work->patches.count; first += PATCHES_IN_A_DISPATCH) {
        uint32_t count = MIN(work->patches.count - first, PATCHES_IN_A_DISPATCH);
        graph_pass *pass = water_pass(frame, drawn, &shader_water_raster, 0);
        graph_write_buffer(pass, drawn->layer);
        drawn->params.patches = graph_constants(frame, work->patches.items + first, count * sizeof(water_patch));
        graph_dispatch(pass, (uint3){work->cells, work->cells, count}, &drawn->params, sizeof drawn->params);
    }

    if (drawn->params.sample_count > 1) {
        graph_pass *pass = water_pass(frame, drawn, &shader_water_edges, 0);
        graph_write_buffer(pass, drawn->layer);
        graph_write_buffer(pass, drawn->solids);
        graph_dispatch(pass, drawn->size, &drawn->params, sizeof drawn->params);
    }
}

water_layer water_draw(graph *frame, const water_job *job)
{
    uint32_t body_count = job->world.waters->bodies.count;
    if (body_count == 0)
        return (water_layer){0};

    sighted_body *seen = graph_scratch(frame, body_count, sizeof *seen);
    gpu_water *waters = graph_scratch(frame, body_count, sizeof *waters);
    water_view *views = graph_scratch(frame, job->views.size.z, sizeof *views);
    if (!seen || !waters || !views)
        return (water_layer){0};

    mesh_work work = {frame, job, .cells = patch_cells_for(cell_per_m_of(job, job->shapes))};
    for (uint32_t i = 0; i < job->views.size.z; i++)
        views[i] = add_view(&work, i, seen, waters);

    water_layer drawn = {0};
    if (work.patches.count > 0 || work.has_near) {
        drawn = (water_layer){{job->views.views, graph_constants(frame, views, job->views.size.z * sizeof *views),
                               .solids = graph_address(job->seen.pixels), .view_count = job->views.size.z,
                               .sample_count = job->seen.samples, .footprint_px = job->footprint_px, .rain = job->rain},
                              job->world.waters,
                              job->views.size,
                              .solids = job->seen.pixels,
                              .has_eye_in_water = work.has_eye_in_water,
                              .drowns_every_eye = work.eyes_under == job->views.size.z};
        rasterise(&work, &drawn);
    }
    ARRAY_FREE(work.patches);
    return drawn;
}

void water_cover(graph *frame, const water_job *job)
{
    water_layer drawn = water_draw(frame, job);
    if (!drawn.waters)
        return;

    graph_pass *pass = water_pass(frame, &drawn, &shader_water_levels, 0);
    graph_write_buffer(pass, drawn.solids);
    graph_dispatch(pass, drawn.size, &drawn.params, sizeof drawn.params);
}
