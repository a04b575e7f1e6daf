// The middle of the frame: from what each pixel shows to its radiance.
#include "features/contact/contact.h"
#include "features/deferred/deferred.h"
#include "features/far_shadows/far_shadows.h"
#include "features/ray_shadows/ray_shadows.h"
#include "frame/air.h"
#include "scene/land/grass.h"

// Returns the suns' mask.
static graph_image draw_shadows(const stage *at, visibility seen, gbuffer surfaces, const still_sample *still,
                                float fog_m, shadow_set *drawn)
{
    graph_section_aside(at->frame, "shadows");
    shadowed_view *views = graph_scratch(at->frame, at->batch.count, sizeof *views);
    if (!views)
        return (graph_image){0};
    for (uint32_t i = 0; i < at->batch.count; i++) {
        ql_view *view = at->batch.views[i];
        views[i] =
            (shadowed_view){&at->prepared->full_shapes[i], &view->shadows, !view->is_metered, ~view->shadow_layers};
    }

    ql_renderer *renderer = at->renderer;
    uint64_t mishaps =
        (uint64_t)renderer->shadow_demand.overflows + renderer->partial_shadows + graph_failures(at->frame);
    const shadows_job job = {&at->settings->shadows,
                             at->world->scene.source,
                             &at->world->suns,
                             at->prepared->views,
                             views,
                             seen,
                             surfaces,
                             mishaps,
                             at->settings->lod.error_px,
                             sample_number(at, still),
                             still->is_still,
                             fog_m};
    shadow_plan plan = shadows_plan(at->frame, &job);
    geometry_job casters = geometry_of(at, (view_array){0}, &renderer->shadow_demand);
    renderer->partial_shadows += !geometry_draw_casters(at->frame, &casters, &plan.stale);

    *drawn = plan.set;
    return shadows_finish(at->frame, &job, &plan);
}

// `shadowmask` is a bake's, for the first sun; or none.
static void shade_past_cascades(const stage *at, gbuffer surfaces, const lighting *light, graph_image shadowmask,
                                graph_image sun_mask)
{
    view_array views = at->prepared->views;
    shadowmask_apply(at->frame, views, surfaces, &light->shadows, shadowmask, sun_mask);
    if (at->settings->shadows.fields)
        far_shadows_trace(at->frame,
                          &(far_shadows_job){&at->world->scene, light, views, surfaces, shadowmask.resource != 0},
                          sun_mask);
}

static particle_eyes eyes_of(const stage *at)
{
    return (particle_eyes){at->prepared->shapes, at->batch.count};
}

// How far from the eyes anything in mid-air looks shadows up.
static float mid_air_m(const stage *at, const air_plan *air)
{
    return fmaxf(air->shadowed_m, sprites_shadowed_m(&at->world->particles, eyes_of(at)));
}

// And the sprites among them.
static void draw_layers(const stage *at, forward_job forward, const lighting *open_light, const still_sample *still,
                        gbuffer *surfaces, graph_image color)
{
    uint3 size = forward.views.size;
    if (forward.seen.layer_count > 0 && sprites_may_show(&at->world->particles, eyes_of(at)))
        forward.fronts = graph_buffer_create(at->frame, "fronts",
                                             sizeof(uint2) * size.x * size.y * size.z * forward.seen.layer_count);

    graph_section(at->frame, "layers");
    sprites_job sprites = {
        .light = forward.light, .open_light = open_light, .seen = forward.seen, .veil = forward.veil};
    if (forward_shade_layers(at->frame, &forward, color))
        sprites.fronts = forward.fronts;
    draw_sprites(at, sprites, still, surfaces, color);
}

static lamp_grid bin_lamps(const stage *at, const shadow_set *shadows, graph_buffer exposures)
{
    graph_section(at->frame, "lights");
    return lamps_bin(at->frame, &(lamps_job){&at->world->scene, at->prepared->views, at->prepared->shapes,
                                             &at->renderer->lamps, shadows, exposures});
}

// Radiance must not depend on the exposure settings, and lamps with no range depend on the exposure.
static exposure_settings metering_for(const stage *at, const still_sample *still)
{
    return still->aov == QL_AOV_RADIANCE ? (exposure_settings){0} : stage_exposure(at);
}

// A view that was cut has no exposure to go by, so a few of its pixels are lit first, to meter.
static void meter_cut(const stage *at, deferred_job job, lighting *light, const still_sample *still)
{
    const exposure_settings exposure = metering_for(at, still);
    light->lamps = bin_lamps(at, &light->shadows, (graph_buffer){0});
    graph_section(at->frame, "meter");
    job.size = exposure_grid(job.views.size);
    exposure_meter(at->frame, &exposure, job.views, deferred_shade(at->frame, &job), at->world->exposures);
}

// Returns the suns' mask, and has `light` use what rays found of its lamps.
static graph_image trace_shadows(const stage *at, gbuffer surfaces, const still_sample *still, graph_image sun_mask,
                                 lighting *light)
{
    if (!at->settings->shadows.traced)
        return sun_mask;

    graph_section(at->frame, "shadows");
    ray_shadows traced =
        ray_shadows_trace(at->frame, &(ray_shadows_job){&at->world->rays[RAYS_COARSE], light, at->prepared->views,
                                                        surfaces, sun_mask, sample_number(at, still), still->is_still,
                                                        grass_casting_pixel_m(at->world->scene.source)});
    light->traced_lamps = traced.lamps;
    return traced.sun_mask;
}

// `light` is NULL if the picture was traced.
static graph_image draw_fur(const stage *at, gbuffer surfaces, const lighting *light, const still_sample *still,
                            graph_image color)
{
    graph_section(at->frame, "fur");
    return fur_draw(at->frame,
                    &(fur_job){&at->settings->fur, &at->batch.views[0]->world->coats, &at->world->scene,
                               at->prepared->views, at->prepared->shapes, surfaces, light, at->world->exposures,
                               !still->is_still, .has_layers = light && at->world->scene.source->layered.total > 0},
                    color);
}

// Paths find their own light, but fog and particles need shadow maps and binned lamps.
static graph_image trace_through_air(const stage *at, visibility seen, water_layer *water, gbuffer surfaces,
                                     const still_sample *still, air_plan *air, lighting *light)
{
    const exposure_settings exposure = metering_for(at, still);
    graph_section(at->frame, "paths");
    const water_light on_water = {
        light, surfaces, .exposures = still->is_still ? (graph_buffer){0} : at->world->exposures, still->number};
    const visibility particles = at->world->particles.has_meshes ? seen : (visibility){0};
    paths_job job = {at->world->scene.source,
                     &at->world->rays[RAYS_FULL],
                     light,
                     at->prepared->views,
                     NULL,
                     at->settings->gi.paths,
                     at->world->exposures,
                     still->is_still,
                     surfaces,
                     water_resolve(at->frame, water, &on_water),
                     particles,
                     MATTE_NONE};
    float shadowed_m = mid_air_m(at, air);
    if (at->prepared->has_cut && (still->aov == QL_AOV_DISPLAY || still->matte_screen != MATTE_NONE || shadowed_m > 0 ||
                                  at->batch.views[0]->world->coats.coats.count > 0))
        exposure_meter(at->frame, &exposure, job.views, paths_preview(at->frame, &job), at->world->exposures);
    if (at->prepared->has_cut)
        find_fog_ambient(at, air, surfaces.depth, still, light);

    if (shadowed_m > 0) {
        draw_shadows(at, seen, surfaces, still, shadowed_m, &light->shadows);
        light->lamps = bin_lamps(at, &light->shadows, at->world->exposures);
    }
    draw_clouds(at, air, surfaces.depth, still, light);
    light_fog(at, air, surfaces.depth, still, light);

    job.matte_screen = still->matte_screen;
    graph_image color = trace_surfaces(at, job);
    draw_fur(at, surfaces, NULL, still, color);
    water_surround(at->frame, water, &on_water, color);
    return color;
}

// Whether something other than forward shading needs the whole G-buffer.
static bool reads_materials(const stage *at)
{
    const view_settings *settings = at->settings;
    return at->prepared->has_cut || settings->gi.mode == GI_DYNAMIC || settings->gi.mode == GI_BAKED ||
           settings->ao.enabled || settings->shadows.traced || at->batch.views[0]->passes.count > 0;
}

// The suns and the sky. The frame's passes add the rest.
static lighting lighting_of(const world_frame *world, const still_sample *still)
{
    const scene_census *census = &world->scene.source->census;
    return (lighting){&world->suns, world->sky.light, .reflectance_table = world->reflectance_table,
                      .is_for_display = still->aov == QL_AOV_DISPLAY,
                      .has_other_models = census->thin + census->unlit > 0};
}

// Opaque surfaces by either pipeline, then their rich materials, and the diffusion under skin.
static graph_image shade_solids(const stage *at, bool is_forward, const deferred_job *deferred, forward_job forward,
                                const still_sample *still)
{
    graph *frame = at->frame;
    view_array views = at->prepared->views;
    forward.skin = diffusion_begin(frame, at->world->scene.source, views);
    graph_image color = is_forward ? forward_shade(frame, &forward) : deferred_shade(frame, deferred);
    forward_shade_rich(frame, &forward, color);
    debug_spoil_pixel(frame, &at->settings->debug, color);
    diffusion_apply(frame, &at->settings->skin, views, forward.skin, sample_number(at, still), color);
    return color;
}

graph_image light_surfaces(const stage *at, const resolve_job *seen, const still_sample *still, gbuffer *surfaces)
{
    graph *frame = at->frame;
    const world_frame *world = at->world;
    view_array views = at->prepared->views;
    bool may_trace_lamps = at->settings->shadows.contact && world->scene.source->casting_lamp_count > 0;
    water_layer water = draw_water(at, seen);
    graph_section(frame, "resolve");
    *surfaces =
        resolve_gbuffer(frame, seen, seen->is_forward && !may_trace_lamps && !water.waters && !reads_materials(at));

    lighting light = lighting_of(world, still);
    air_plan air = open_air(at, &light);
    const lighting open_light = light; // All that rays need.
    if (!at->prepared->has_cut)
        find_fog_ambient(at, &air, surfaces->depth, still, &open_light);
    graph_image shadowmask = {0};
    gi_result bounced = light_indirectly(at, seen->seen, *surfaces, still, &light, &shadowmask);
    if (at->settings->gi.mode == GI_TRACED) {
        graph_image traced = trace_through_air(at, seen->seen, &water, *surfaces, still, &air, &light);
        draw_sprites(at, (sprites_job){.light = &light, .open_light = &open_light, .seen = seen->seen}, still, surfaces,
                     traced);
        surfaces->fall = draw_fall(at, &light, &water, *surfaces);
        return traced;
    }
    light.probes = gather_probes(at, still, &open_light);
    light.indirect = bounced.lit[GATHER_SOLID];
    graph_image sun_mask = draw_shadows(at, seen->seen, *surfaces, still, mid_air_m(at, &air), &light.shadows);
    shade_past_cascades(at, *surfaces, &light, shadowmask, sun_mask);
    const contact_job contact = {views, *surfaces, &light};
    graph_section(frame, "contact");
    if (at->settings->shadows.contact)
        contact_shade_suns(frame, &contact, sun_mask);

    deferred_job deferred = {views, *surfaces, sun_mask, &light, .size = views.size};
    if (at->prepared->has_cut) {
        meter_cut(at, deferred, &light, still);
        find_fog_ambient(at, &air, surfaces->depth, still, &open_light); // It needs the new exposure.
    }
    if (!at->prepared->has_cut || world->scene.source->unranged_lamp_count > 0)
        light.lamps = bin_lamps(at, &light.shadows, world->exposures);

    sun_mask = deferred.sun_mask = trace_shadows(at, *surfaces, still, sun_mask, &light);

    graph_section(frame, "shade");
    deferred.exposures = still->is_still ? (graph_buffer){0} : world->exposures;
    if (may_trace_lamps && light.shadows.has_lamps)
        deferred.chiefs = graph_image_create(frame, "chief_lamps", (gpu_bitmap_desc){GPU_R32UI, .size = views.size});
    const gloss_images gloss = world->scene.source->census.total > 0
                                   ? reflections_begin(frame, &at->settings->reflections, views.size)
                                   : (gloss_images){0};
    light.gloss = gloss;
    forward_job forward = {&world->scene,      views,           seen->seen,
                           *surfaces,          sun_mask,        &light,
                           deferred.exposures, deferred.chiefs, .footprint_px = seen->footprint_px};
    graph_image color = shade_solids(at, seen->is_forward, &deferred, forward, still);
    light.gloss = (gloss_images){0};
    light.traced_lamps = (graph_image){0};

    graph_section(frame, "contact");
    contact_shade_lamps(frame, &contact, deferred.chiefs, color, deferred.exposures);

    graph_section(frame, "water");
    const water_light on_water = {&light,
                                  *surfaces,
                                  sun_mask,
                                  deferred.exposures,
                                  sample_number(at, still),
                                  seen->seen.layer_count > 0 || sprites_may_show(&world->particles, eyes_of(at)),
                                  at->prepared->is_temporal};
    light.gloss = gloss;
    water_marks marks = water_shade(frame, &water, &on_water, color);
    forward.veil = marks.veil;
    surfaces->restless = marks.restless;
    light.gloss = (gloss_images){0};

    draw_clouds(at, &air, surfaces->depth, still, &light);

    graph_section(frame, "reflect");
    reflections_add(frame,
                    &(reflections_job){&at->settings->reflections, &world->rays[RAYS_COARSE], &light, views, *surfaces,
                                       gloss, world->exposures, sample_number(at, still), still->is_still,
                                       at->prepared->is_temporal},
                    color);

    // Reflections do not wait for the fog's light, so it runs beside their rays.
    light_fog(at, &air, surfaces->depth, still, &light);
    graph_section(frame, "air");
    air_apply(frame, &(air_job){views, seen->seen, *surfaces, &light, deferred.exposures}, color);
    still_screen_off(frame, views, world->exposures, still->matte_screen, surfaces->depth, color);

    forward.fur = draw_fur(at, *surfaces, &light, still, color);

    graph_section(frame, "water");
    water_surround(frame, &water, &on_water, color);

    light.indirect = bounced.lit[GATHER_LAYER];
    draw_layers(at, forward, &open_light, still, surfaces, color);
    surfaces->fall = draw_fall(at, &light, &water, *surfaces);
    return color;
}
