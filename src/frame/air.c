#include "frame/air.h"

#include "scene/land/terrain.h"

static float3 sun_for_shadows(const sun_list *suns)
{
    return suns->count > 0 ? suns->suns[0].toward : GLMS_YUP;
}

// The first view that is being drawn.
static ql_point chief_eye(const ql_world *world, bool is_still)
{
    const ql_view *chief = NULL;
    for (ql_view **view = world->views.items; view < world->views.items + world->views.count; view++)
        if ((is_still ? (*view)->wanted_picture != NULL : view_is_drawn(*view)) &&
            (!chief || (*view)->birth < chief->birth))
            chief = *view;
    return chief ? chief->camera.position : (ql_point){0};
}

void update_sky(graph *frame, ql_world *world, world_frame *shared)
{
    bool is_still = false;
    for (uint32_t i = 0; i < world->views.count; i++)
        is_still |= world->views.items[i]->wanted_picture != NULL;

    const world_settings *settings = &world->settings;
    sky_frame *sky = &shared->sky;
    *sky = sky_update(frame, &world->sky, &settings->sky, &world->contents, &shared->suns);
    sky->is_sudden |= is_still;

    clouds_job job = {&settings->clouds,
                      &sky->light,
                      sun_for_shadows(&shared->suns),
                      sky->light.sky.toward_sun,
                      .aerosols = settings->sky.haze,
                      .blown_m = wind_blown_m(&world->contents),
                      .time_s = world->contents.time_s,
                      .eye = chief_eye(world, is_still),
                      .is_sudden = sky->is_sudden};
    for (int i = 0; i < 2 && settings->clouds.coverage > 0; i++)
        job.lux[i] = sky_lux_at(sky, settings->clouds.base_m + (float)i * settings->clouds.thickness_m);
    shared->clouds = clouds_update(frame, &world->clouds, &job);

    const clouds_frame *clouds = &shared->clouds;
    sky_filter(frame, &world->sky, sky,
               &(sky_veil){clouds->dome, clouds->layer.cover, clouds->dome_revision, clouds->is_sudden});
}

static float farthest_m(const ql_bounds *bounds, ql_point eye)
{
    float3 to_min = glms_vec3_abs(point_offset(bounds->min, eye));
    float3 to_max = glms_vec3_abs(point_offset(bounds->max, eye));
    return bounds_is_empty(bounds) ? 0 : glms_vec3_norm(glms_vec3_maxv(to_min, to_max));
}

static gpu_air describe_air(const stage *at, const world_settings *settings)
{
    const sky_frame *sky = &at->world->sky;
    bool has_haze = sky->light.sky.kind != SKY_IS_COLOR && settings->sky.aerial_perspective;
    return (gpu_air){.layers = sky->layers,
                     .fog = fog_describe(&settings->fog),
                     .lit_fog.method = SHAFTS_OFF,
                     .clouds = at->world->clouds.layer,
                     .night = sky->night,
                     .has_haze = has_haze,
                     .aerosols = settings->sky.haze,
                     .edge_fade =
                         has_haze && terrains_width_m(at->world->scene.source) > 0 ? settings->sky.edge_fade : 0,
                     .is_painted = sky->is_painted};
}

static void open_view(const stage *at, air_plan *plan, uint32_t index, const sky_eye *sky)
{
    ql_view *view = at->batch.views[index];
    const ql_world *world = view->world;
    const view_shape *shape = &at->prepared->shapes[index];
    const air_settings *settings = &at->settings->air;
    float scene_m = farthest_m(&world->contents.bounds, shape->position);
    fogged_view *fogged = &plan->fogged[index];
    *fogged = (fogged_view){&view->fog, .is_cut = !view->is_metered || !view->past.exists};
    if (settings->shafts != SHAFTS_OFF)
        fogged->volumes = fog_volumes_seen(at->frame, &world->fog_volumes, shape, wind_blown_m(&world->contents));
    fogged->slicing = fog_slice_view(&world->settings.fog, shape, scene_m, &fogged->volumes, settings->fog_distance_m);
    if (settings->shafts != SHAFTS_OFF && (plan->air.fog.density > 0 || fogged->volumes.count > 0))
        plan->shadowed_m = MAX(plan->shadowed_m, fogged->slicing.reach_m);

    const gpu_cloud_layer *clouds = &plan->air.clouds;
    float climbed = ((float)shape->position.y - clouds->base_m) / MAX(clouds->thickness_m, 1);
    ql_bounds extent = terrains_extent(&world->contents);
    float3 least = point_offset(extent.min, shape->position);
    float3 greatest = point_offset(extent.max, shape->position);
    plan->views[index] =
        (gpu_air_view){.land_edges = {{least.x, least.z, greatest.x, greatest.z}},
                       .eye = point_offset(shape->position, (ql_point){0}),
                       .sky_table = sky->table.resource ? graph_slot(sky->table) : at->world->sky.light.sky.backdrop,
                       .slicing = fogged->slicing,
                       .gloom = powf(clouds->cover, 3) * (1 - glm_smoothstep(0, 0.6f, climbed))};

    if (view->sky.bitmap)
        plan->images[plan->image_count++] = sky->table;
    plan->shows_haze |= view->sky.bitmap || (plan->air.has_haze && scene_m > CLEAR_AIR_M);
}

static bool has_more_than_haze(const air_plan *plan)
{
    const gpu_air *air = &plan->air;
    return air->fog.density > 0 || plan->shadowed_m > 0 || air->clouds.thickness_m > 0 || air->layers.count > 0 ||
           air->is_painted || air->night.stars + air->night.moon_radius > 0;
}

static void hand_over(const stage *at, const air_plan *plan, lighting *light)
{
    bool has_more = has_more_than_haze(plan);
    gpu_air air = plan->air;
    air.views = graph_constants(at->frame, plan->views, at->batch.count * sizeof *plan->views);
    light->air = (air_light){graph_constants(at->frame, &air, sizeof air), plan->images, plan->image_count,
                             plan->shows_haze || has_more, !has_more};
}

air_plan open_air(const stage *at, lighting *light)
{
    const world_frame *world = at->world;
    uint32_t count = at->batch.count;
    air_plan plan = {describe_air(at, &at->batch.views[0]->world->settings),
                     graph_scratch(at->frame, count, sizeof *plan.views),
                     graph_scratch(at->frame, count, sizeof *plan.fogged),
                     .images = graph_scratch(at->frame, 2 * (size_t)count + 2, sizeof *plan.images)};
    sky_eye *eyes = graph_scratch(at->frame, count, sizeof *eyes);
    if (!plan.views || !plan.fogged || !plan.images || !eyes)
        return (air_plan){0};

    graph_section(at->frame, "sky");
    for (uint32_t i = 0; i < count; i++)
        eyes[i] = (sky_eye){at->prepared->shapes[i].position.y, .kept = &at->batch.views[i]->sky};
    atmosphere_follow_eyes(at->frame, &world->sky.atmosphere, eyes, count);

    plan.shows_haze = plan.air.has_haze && at->batch.views[0]->world->waters.bodies.count > 0;
    plan.images[plan.image_count++] = world->clouds.shadows;
    for (uint32_t i = 0; i < count; i++)
        open_view(at, &plan, i, &eyes[i]);
    if (plan.shows_haze || plan.air.has_haze || has_more_than_haze(&plan))
        hand_over(at, &plan, light);
    return plan;
}

static graph_image tiles_of(const stage *at, air_plan *plan, graph_image depth)
{
    if (!plan->tiles.resource)
        plan->tiles = air_find_tiles(at->frame, at->prepared->views, depth);
    return plan->tiles;
}

static fog_job fog_job_of(const stage *at, air_plan *plan, graph_image depth, const still_sample *still,
                          const lighting *light)
{
    return (fog_job){.method = at->settings->air.shafts,
                     .detail = at->settings->air.fog_detail,
                     .views = at->prepared->views,
                     .members = plan->fogged,
                     .light = light,
                     .depth = depth,
                     .tiles = tiles_of(at, plan, depth),
                     .exposures = at->world->exposures,
                     .still_sample = still->number,
                     .is_still = still->is_still,
                     .is_temporal = at->prepared->is_temporal};
}

void find_fog_ambient(const stage *at, air_plan *plan, graph_image depth, const still_sample *still,
                      const lighting *light)
{
    uint32_t gi_mode = at->settings->gi.mode;
    const ray_frame *rays = &at->world->rays[gi_mode == GI_TRACED ? RAYS_FULL : RAYS_COARSE];
    if (plan->shadowed_m == 0 || gi_mode == GI_OFF || !rays->tables)
        return;

    graph_section_aside(at->frame, "air");
    const fog_job job = fog_job_of(at, plan, depth, still, light);
    fog_find_ambient(at->frame, &job, rays);
    plan->tiles = (graph_image){0}; // Water has yet to change the depth.
}

void draw_clouds(const stage *at, air_plan *plan, graph_image depth, const still_sample *still, lighting *light)
{
    uint32_t count = at->batch.count;
    bool has_clouds = plan->views && at->world->clouds.field;
    for (uint32_t i = 0; i < count && (!has_clouds || still->is_still); i++)
        cloud_history_free(&at->batch.views[i]->clouds, at->renderer->device);
    clouded_view *members = has_clouds ? graph_scratch(at->frame, count, sizeof *members) : NULL;
    if (!members)
        return;

    graph_section_aside(at->frame, "air");
    for (uint32_t i = 0; i < count; i++)
        members[i] = (clouded_view){&at->batch.views[i]->clouds, plan->fogged[i].is_cut, .air = &plan->views[i]};
    clouds_draw(at->frame,
                &(cloud_views_job){&at->world->clouds, at->prepared->views, members, tiles_of(at, plan, depth),
                                   at->settings->air.cloud_detail, still->is_still, still->number});
    for (uint32_t i = 0; i < count; i++)
        plan->images[plan->image_count++] = members[i].image;
    hand_over(at, plan, light);
}

void light_fog(const stage *at, air_plan *plan, graph_image depth, const still_sample *still, lighting *light)
{
    if (plan->shadowed_m == 0) {
        for (uint32_t i = 0; i < at->batch.count; i++)
            fog_history_free(&at->batch.views[i]->fog, at->renderer->device);
        return;
    }

    graph_section_aside(at->frame, "air");
    const fog_job job = fog_job_of(at, plan, depth, still, light);
    plan->images[plan->image_count++] = fog_light(at->frame, &job, &plan->air.lit_fog);
    hand_over(at, plan, light);
}
