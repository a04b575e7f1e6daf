// The end of the frame: from a lit picture to a finished one.
#include "features/antialiasing/stretch.h"
#include "frame/stage.h"

static graph_image resolve_history(const stage *at, graph_image color, lens_job *lens)
{
    temporal_history **histories = graph_scratch(at->frame, at->batch.count, sizeof(temporal_history *));
    graph_image *memories = graph_scratch(at->frame, at->batch.count, sizeof *memories);
    if (!histories || !memories)
        return color;

    lens->nearness = memories;
    for (uint32_t i = 0; i < at->batch.count; i++)
        histories[i] = &at->batch.views[i]->temporal;
    return temporal_resolve(at->frame,
                            &(temporal_job){at->prepared->views, histories, at->batch.views[0]->size, color,
                                            lens->surfaces, at->world->exposures, memories, at->world->sky.lasting_s});
}

static lens_job open_lens(const stage *at, gbuffer surfaces, const still_sample *still)
{
    float *focus_m = graph_scratch(at->frame, at->batch.count, sizeof *focus_m);
    for (uint32_t i = 0; focus_m && i < at->batch.count; i++)
        focus_m[i] = or_default(at->batch.views[i]->camera.focus_m, at->settings->lens.focus_m);
    return (lens_job){&at->settings->lens,         at->prepared->views,    focus_m, surfaces, at->world->exposures,
                      .is_still = still->is_still, .sample = still->number};
}

static graph_image look_through_lens(const stage *at, const lens_job *lens, graph_image color)
{
    graph_section(at->frame, "lens");
    lens_focus(at->frame, lens, color);
    color = lens_blur(at->frame, lens, color);
    graph_section(at->frame, "image");
    return color;
}

static bool has_unlit(const stage *at)
{
    return at->world->scene.source->census.unlit > 0 || at->world->sky.is_painted;
}

static void develop(const stage *at, const lens_job *lens, graph_image lit, graph_image color, bool has_fxaa,
                    bool has_alpha)
{
    graph_image unlit = {0};
    if (has_unlit(at))
        unlit = lens_blur(at->frame, lens, film_unlit_shares(at->frame, lens->views, lit, graph_size(color)));

    const graph_image *targets = at->prepared->targets;
    const film_job job = {&at->settings->film,
                          &at->batch.views[0]->world->luts,
                          at->prepared->views,
                          color,
                          at->world->exposures,
                          bloom_scatter(at->frame, &at->settings->bloom, color),
                          BLOOM_TEXEL_PX,
                          at->settings->bloom.strength,
                          has_fxaa ? NULL : targets,
                          unlit,
                          MIN(stage_exposure(at).night_ev / 2, 1),
                          has_alpha};
    graph_image developed = film_develop(at->frame, &job);
    if (has_fxaa)
        fxaa_apply(at->frame, at->prepared->views, developed, targets);
    if (at->prepared->is_stretched)
        stretch_pictures(at->frame, at->prepared->views, targets, at->prepared->pictures);
}

const graph_image *finish_frame(const stage *at, graph_image lit, const screen_job *screen)
{
    const exposure_settings exposure = stage_exposure(at);
    graph_section(at->frame, "image");
    lens_job lens = open_lens(at, screen->surfaces, &(still_sample){0});
    graph_image color = screen_shade_light(at->frame, screen, lit, true);
    if (at->prepared->is_temporal)
        color = resolve_history(at, color, &lens);
    color = specks_show(at->frame, screen->surfaces.specks, at->prepared->views, at->prepared->scale, color);
    color = fall_show(at->frame, screen->surfaces.fall, at->prepared->views, at->world->exposures, true, color);
    exposure_adapt(at->frame, &exposure, at->prepared->views, lit, at->world->exposures);
    develop(at, &lens, lit, look_through_lens(at, &lens, color), at->settings->aa.mode == AA_FXAA, false);
    return lens.nearness;
}

graph_image finish_sample(const stage *at, graph_image lit, const screen_job *screen, const still_sample *still)
{
    const exposure_settings exposure = stage_exposure(at);
    view_array views = at->prepared->views;
    bool is_for_display = still->aov == QL_AOV_DISPLAY;
    graph_section(at->frame, "image");

    lit = fall_show(at->frame, screen->surfaces.fall, views, at->world->exposures, false, lit);

    // Unlit surfaces were drawn for the exposure that the cut was given, which must then stand. A few paths
    // are too noisy to meter, and a screen is not the scene's light.
    bool has_alpha = still->matte_screen != MATTE_NONE;
    if (is_for_display && still->number == 0 && !has_alpha && !has_unlit(at) && at->settings->gi.mode != GI_TRACED)
        exposure_meter(at->frame, &exposure, views, lit, at->world->exposures);

    const lens_job lens = open_lens(at, screen->surfaces, still);
    graph_image color = screen_shade_light(at->frame, screen, lit, false);
    graph_image exposed = {0};
    if (at->prepared->is_shown)
        exposed = graph_image_create(at->frame, "exposed", (gpu_bitmap_desc){GPU_RGBA16F, .size = views.size});
    graph_image sum = still_accumulate(
        at->frame, &(still_job){views, look_through_lens(at, &lens, color),
                                is_for_display && !has_alpha ? at->world->exposures : (graph_buffer){0}, still->number,
                                still->sum, has_alpha ? (graph_image){0} : exposed});
    if (still->matte_screen == MATTE_BLACK && still->number + 1 == at->settings->still.samples)
        still_matte(at->frame, &(matte_job){views, at->world->exposures, still->white_sum, sum, exposed});
    if (at->prepared->is_shown)
        develop(at, &lens, lit, exposed, false, has_alpha);
    return sum;
}
