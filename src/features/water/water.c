// The passes that light water.
#include "features/water/water.h"

extern const gpu_shader shader_water_ambience, shader_water_bed, shader_water_surface, shader_water_depths,
    shader_water_aov;

graph_pass *water_pass(graph *frame, const water_layer *drawn, const gpu_shader *shader, uint32_t variant)
{
    graph_pass *pass = graph_compute_variant(frame, shader, variant);
    graph_read_buffer(pass, drawn->layer);
    graph_read_buffer(pass, drawn->solids);
    for (uint32_t i = 0; i < drawn->waters->seas.count; i++)
        waves_bind(pass, drawn->waters->seas.items[i]);
    return pass;
}

static graph_pass *lit_pass(graph *frame, const water_layer *drawn, const water_light *job, gpu_pipeline_desc pipeline,
                            water_params *params)
{
    graph_pass *pass = water_pass(frame, drawn, pipeline.shader, pipeline.variant);
    *params = drawn->params;
    params->lighting = lighting_bind(frame, pass, job->light);
    params->is_exposed = job->exposures.resource != NULL;
    params->noise_turns = golden_turns(job->sample_number);
    params->ambience = graph_sample(pass, drawn->ambience);
    graph_read_buffer(pass, job->exposures);
    return pass;
}

static void gather_ambience(graph *frame, water_layer *drawn, const water_light *job)
{
    const gpu_bitmap_desc desc = {GPU_RGBA32F, .size = {AMBIENCE_SIDE, AMBIENCE_SIDE, drawn->size.z}};
    water_params params;
    graph_pass *pass = lit_pass(frame, drawn, job, (gpu_pipeline_desc){.shader = &shader_water_ambience}, &params);
    drawn->ambience = graph_image_create(frame, "water_ambience", desc);
    params.ambience = graph_write(pass, drawn->ambience);
    graph_dispatch(pass, (uint3){8 * AMBIENCE_SIDE, 8 * AMBIENCE_SIDE, drawn->size.z}, &params, sizeof params);
}

static void bind_gbuffer(graph_pass *pass, const gbuffer *surfaces, water_params *params)
{
    params->depth = graph_write(pass, surfaces->depth);
    params->normals = graph_write(pass, surfaces->normals);
    params->material = graph_write(pass, surfaces->material);
    params->velocity = graph_write(pass, surfaces->velocity);
}

water_marks water_shade(graph *frame, water_layer *drawn, const water_light *job, graph_image color)
{
    const shadow_set *shadows = &job->light->shadows;
    uint32_t filter = shadows->shadows.method == FILTER_VARIANCE ? WATER_VARIANCE : 0;
    const gpu_pipeline_desc under = {&shader_water_bed, .variant = filter};
    const gpu_pipeline_desc surface = {&shader_water_surface, .variant = filter |
                                                                         (shadows->has_lamps ? WATER_LAMP_SHADOWS : 0) |
                                                                         (job->light->probes.views ? WATER_PROBES : 0)};
    if (!drawn->waters)
        return (water_marks){0};

    gather_ambience(frame, drawn, job);
    if (!GRAPH_ARE_READY(frame, under, surface))
        return (water_marks){0};

    graph_image beds = graph_image_like(frame, "water_beds", color);
    graph_image veil = {0};
    if (job->needs_veil)
        veil = graph_image_create(frame, "water_veil", (gpu_bitmap_desc){GPU_RGBA16F, .size = drawn->size});

    graph_image restless = {0};
    if (job->is_temporal)
        restless = graph_image_create(frame, "restless", (gpu_bitmap_desc){GPU_RG16F, .size = drawn->size});

    water_params params;
    graph_pass *pass = lit_pass(frame, drawn, job, under, &params);
    params.normals = graph_sample(pass, job->surfaces.normals);
    params.material = graph_sample(pass, job->surfaces.material);
    params.sun_mask = graph_sample(pass, job->sun_mask);
    params.color = graph_write(pass, color);
    params.beds = graph_write(pass, beds);
    params.veil = veil.resource ? graph_write(pass, veil) : NO_WATER_IMAGE;
    params.restless = restless.resource ? graph_write(pass, restless) : NO_WATER_IMAGE;
    graph_dispatch(pass, drawn->size, &params, sizeof params);

    pass = lit_pass(frame, drawn, job, surface, &params);
    bind_gbuffer(pass, &job->surfaces, &params);
    params.color = graph_write(pass, color);
    params.beds = graph_sample(pass, beds);
    params.restless = restless.resource ? graph_write(pass, restless) : NO_WATER_IMAGE;
    graph_dispatch(pass, drawn->size, &params, sizeof params);
    return (water_marks){veil, restless};
}

graph_image water_resolve(graph *frame, water_layer *drawn, const water_light *job)
{
    if (!drawn->waters)
        return (graph_image){0};

    gather_ambience(frame, drawn, job);
    graph_image passed = graph_image_create(frame, "water_passed", (gpu_bitmap_desc){GPU_RGBA16F, .size = drawn->size});
    water_params params;
    graph_pass *pass =
        lit_pass(frame, drawn, job, (gpu_pipeline_desc){&shader_water_surface, .variant = WATER_FOR_PATHS}, &params);
    bind_gbuffer(pass, &job->surfaces, &params);
    params.color = graph_write(pass, passed);
    graph_dispatch(pass, drawn->size, &params, sizeof params);
    return passed;
}

void water_surround(graph *frame, const water_layer *drawn, const water_light *job, graph_image color)
{
    if (!drawn->has_eye_in_water)
        return;

    water_params params;
    graph_pass *pass = lit_pass(frame, drawn, job, (gpu_pipeline_desc){.shader = &shader_water_depths}, &params);
    params.color = graph_write(pass, color);
    graph_dispatch(pass, drawn->size, &params, sizeof params);
}

void water_show(graph *frame, const water_layer *drawn, ql_aov aov, bool are_objects, graph_image picture)
{
    const uint32_t shown[] = {[QL_AOV_DEPTH] = WATER_SHOWS_DEPTH,
                              [QL_AOV_NORMAL] = WATER_SHOWS_NORMAL,
                              [QL_AOV_ALBEDO] = WATER_SHOWS_ALBEDO,
                              [QL_AOV_ID] = are_objects ? WATER_SHOWS_OBJECT : WATER_SHOWS_NOTHING,
                              [QL_AOV_VELOCITY] = WATER_SHOWS_VELOCITY};
    if (!drawn->waters)
        return;

    graph_pass *pass = water_pass(frame, drawn, &shader_water_aov, shown[aov]);
    water_params params = drawn->params;
    params.color = graph_write(pass, picture);
    graph_dispatch(pass, drawn->size, &params, sizeof params);
}
