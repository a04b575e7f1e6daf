// The forward passes.
#include "features/forward/forward.h"

extern const gpu_shader shader_forward, shader_composite, shader_backdrop;

// The rotated grid that Vulkan and Direct3D use. pixel_samples.glsl relies on the first.
float2 multisample_offset_px(uint32_t sample)
{
    static const float2 offsets[MULTISAMPLES] = {
        {{-0.125f, -0.375f}}, {{0.375f, -0.125f}}, {{-0.375f, 0.125f}}, {{0.125f, 0.375f}}};
    return offsets[sample];
}

static uint32_t with_lighting(const forward_job *job, uint32_t variant)
{
    const shadow_set *shadows = &job->light->shadows;
    return variant | surface_variant(job->scene->source) | (shadows->has_lamps ? FORWARD_LAMP_SHADOWS : 0) |
           (job->light->has_other_models ? FORWARD_OTHER_MODELS : 0) | (job->light->probes.views ? FORWARD_PROBES : 0) |
           (job->seen.samples > 1 ? FORWARD_MULTISAMPLED : 0) | lighting_filter(job->light) << FORWARD_FILTER_SHIFT;
}

// Until the pipeline that reads records is ready, shaders' materials stand in for them.
static graph_pass *add_pass(graph *frame, const gpu_shader *shader, uint32_t variant, bool reads_records)
{
    if (reads_records && graph_is_ready(frame, (gpu_pipeline_desc){shader, .variant = variant | FORWARD_RECORDS}))
        variant |= FORWARD_RECORDS;
    return graph_compute_variant(frame, shader, variant);
}

static bool is_ready(graph *frame, const gpu_shader *shader, uint32_t variant, bool reads_records)
{
    return (reads_records &&
            graph_is_ready(frame, (gpu_pipeline_desc){shader, .variant = variant | FORWARD_RECORDS})) ||
           graph_is_ready(frame, (gpu_pipeline_desc){shader, .variant = variant});
}

static bool has_records(const forward_job *job, uint64_t shaded_instances)
{
    return job->surfaces.records.items.resource && shaded_instances > 0;
}

static forward_params bind_job(graph *frame, graph_pass *pass, const forward_job *job, graph_image color)
{
    const gbuffer *surfaces = &job->surfaces;
    const forward_extras extras = {graph_read_buffer(pass, surfaces->records.places),
                                   graph_read_buffer(pass, surfaces->records.items),
                                   graph_write_buffer(pass, job->skin),
                                   graph_slot(surfaces->velocity),
                                   graph_slot(surfaces->depth),
                                   .veil = job->veil.resource ? graph_sample(pass, job->veil) : NO_IMAGE,
                                   .fur = job->fur.resource ? graph_sample(pass, job->fur) : NO_IMAGE,
                                   .fronts = graph_write_buffer(pass, job->fronts)};
    graph_read_buffer(pass, job->exposures);
    return (forward_params){.scene = scene_bind(pass, job->scene),
                            .views = job->views.views,
                            .lighting = lighting_bind(frame, pass, job->light),
                            .pixels = graph_read_buffer(pass, job->seen.pixels),
                            .clusters = graph_read_buffer(pass, job->seen.clusters),
                            .view_count = job->views.size.z,
                            .is_exposed = job->exposures.resource != NULL,
                            .footprint_px = job->footprint_px,
                            .sun_mask = graph_sample(pass, job->sun_mask),
                            .color = graph_write(pass, color),
                            .chiefs = job->chiefs.resource ? graph_write(pass, job->chiefs) : NO_IMAGE,
                            .extras = graph_constants(frame, &extras, sizeof extras)};
}

static uint32_t rich_variant(const forward_job *job)
{
    return with_lighting(job, MATERIAL_RICH | (land_programs(&job->scene->source->census) & MATERIAL_PLANTS) |
                                  FORWARD_LISTED | FORWARD_OTHER_MODELS | (job->skin.resource ? FORWARD_SKIN : 0));
}

static bool shades_rich_apart(graph *frame, const forward_job *job)
{
    return job->seen.samples == 1 && (job->surfaces.listed_programs >> MATERIAL_RICH & 1U) &&
           is_ready(frame, &shader_forward, rich_variant(job),
                    has_records(job, job->scene->source->census.shaded_rich));
}

void forward_shade_rich(graph *frame, const forward_job *job, graph_image color)
{
    if (!shades_rich_apart(frame, job))
        return;

    graph_pass *pass =
        add_pass(frame, &shader_forward, rich_variant(job), has_records(job, job->scene->source->census.shaded_rich));
    forward_params params = bind_job(frame, pass, job, color);
    graph_read_buffer(pass, job->surfaces.tiles);
    params.extra = graph_address(job->surfaces.tile_lists) + MATERIAL_RICH * sizeof(gpu_list);
    graph_indirect(pass, job->surfaces.tile_lists, MATERIAL_RICH * sizeof(gpu_list), &params, sizeof params);
}

graph_image forward_shade(graph *frame, const forward_job *job)
{
    const scene_census *census = &job->scene->source->census;
    uint32_t program = costliest_program(census, job->seen.samples > 1 ? MATERIAL_RICH : MATERIAL_DEFORMED);
    uint32_t variant =
        with_lighting(job, program | land_programs(census) | (shades_rich_apart(frame, job) ? FORWARD_SKIPS_RICH : 0) |
                               (program == MATERIAL_RICH && job->skin.resource ? FORWARD_SKIN : 0));

    graph_image color = lit_picture_create(frame, job->views.size, job->exposures);
    graph_pass *pass = add_pass(frame, &shader_forward, variant, has_records(job, census->shaded));
    forward_params params = bind_job(frame, pass, job, color);
    graph_dispatch(pass, job->views.size, &params, sizeof params);
    return color;
}

// A copy of the picture with blurred mips, for glass to look through.
static graph_image make_backdrop(graph *frame, graph_image color)
{
    gpu_bitmap_desc desc = graph_describe(color);
    desc.mips = 1;
    while (desc.mips < MOST_BACKDROP_MIPS && MIN(desc.size.x, desc.size.y) >> desc.mips >= 2)
        desc.mips++;

    graph_image backdrop = graph_image_create(frame, "backdrop", desc);
    for (uint32_t mip = 0; mip < desc.mips; mip++) {
        uint3 size = {desc.size.x >> mip, desc.size.y >> mip, desc.size.z};
        graph_pass *pass = graph_compute(frame, &shader_backdrop);
        GRAPH_DISPATCH(pass, size, backdrop_params, .size = {size.x, size.y},
                       .source = graph_sample(pass, mip == 0 ? color : backdrop),
                       .result = graph_write(pass, backdrop) + mip, .mip = mip);
    }
    return backdrop;
}

bool forward_shade_layers(graph *frame, const forward_job *job, graph_image color)
{
    const scene_census *census = &job->scene->source->layered;
    uint32_t variant = with_lighting(job, costliest_program(census, MATERIAL_RICH) | land_programs(census) |
                                              (census->glass > 0 ? FORWARD_GLASS : 0));
    bool reads_records = has_records(job, census->shaded);
    if (job->seen.layer_count == 0 || !is_ready(frame, &shader_composite, variant, reads_records))
        return false;

    graph_image backdrop = census->glass > 0 ? make_backdrop(frame, color) : (graph_image){0};
    graph_pass *pass = add_pass(frame, &shader_composite, variant, reads_records);
    forward_params params = bind_job(frame, pass, job, color);
    params.clusters = graph_read_buffer(pass, job->seen.layer_clusters);
    params.extra = graph_read_buffer(pass, job->seen.layers);
    params.layer_count = job->seen.layer_count;
    params.backdrop = graph_sample(pass, backdrop);
    graph_write(pass, job->surfaces.velocity);
    graph_write(pass, job->surfaces.depth);
    graph_dispatch(pass, job->views.size, &params, sizeof params);
    return true;
}
