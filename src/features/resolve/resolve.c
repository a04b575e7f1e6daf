// The resolve's passes.
#include "features/resolve/resolve.h"

#include "features/resolve/user_materials.h"

extern const gpu_shader shader_resolve;

static resolve_params bind_job(graph_pass *pass, const resolve_job *job)
{
    return (resolve_params){.scene = scene_bind(pass, job->scene),
                            .views = job->views.views,
                            .pixels = graph_read_buffer(pass, job->seen.pixels),
                            .clusters = graph_read_buffer(pass, job->seen.clusters),
                            .footprint_px = job->footprint_px};
}

static resolve_params bind_gbuffer(graph_pass *pass, const resolve_job *job, const gbuffer *surfaces)
{
    resolve_params params = bind_job(pass, job);
    params.outputs = resolve_bind_outputs(pass, surfaces, (graph_image){0}, 0);
    return params;
}

static bool deforms(uint32_t program)
{
    return program == MATERIAL_DEFORMED || program == MATERIAL_RICH;
}

static uint32_t variant_for(const scene *world, uint32_t program)
{
    return program | (deforms(program) ? land_programs(&world->census) & MATERIAL_PLANTS : 0) | surface_variant(world);
}

gbuffer resolve_gbuffer(graph *frame, const resolve_job *job, bool is_prepass)
{
    uint3 size = job->views.size;
    gbuffer surfaces = {
        .depth = graph_image_create(frame, "depth", (gpu_bitmap_desc){GPU_R32F, .size = size}),
        .normals = graph_image_create(frame, "normals", (gpu_bitmap_desc){GPU_RG32UI, .size = size}),
        .material = graph_image_create(frame, "material", (gpu_bitmap_desc){GPU_RG32UI, .size = size}),
        .velocity = graph_image_create(frame, "velocity", (gpu_bitmap_desc){GPU_RG16F, .size = size}),
    };

    uint32_t listed = 0;
    const scene_census *census = &job->scene->source->census;
    for (uint32_t program = MATERIAL_TEXTURED; program < MATERIAL_LISTS; program++) {
        if ((program == MATERIAL_GROUND ? census->ground : census->instances[program]) > 0 &&
            (deforms(program) || !is_prepass) &&
            graph_is_ready(frame,
                           (gpu_pipeline_desc){&shader_resolve, .variant = variant_for(job->scene->source, program)}))
            listed |= 1U << program;
    }

    // Every list has room for every tile.
    uint32_t capacity = listed ? divide_up(size.x, MATERIAL_TILE_PX) * divide_up(size.y, MATERIAL_TILE_PX) * size.z : 0;
    graph_buffer tiles = graph_buffer_create(frame, "material_tiles", sizeof(uint2) * capacity * (MATERIAL_LISTS - 1));
    gpu_list lists[MATERIAL_LISTS] = {0};
    for (uint32_t program = MATERIAL_TEXTURED; program < MATERIAL_LISTS; program++)
        lists[program] = list_empty(graph_address(tiles) + sizeof(uint2) * capacity * (program - 1), capacity, 1);
    graph_buffer counters = graph_buffer_with(frame, lists, sizeof lists);

    graph_pass *pass = graph_compute_variant(frame, &shader_resolve, variant_for(job->scene->source, MATERIAL_PLAIN));
    resolve_params params = bind_gbuffer(pass, job, &surfaces);
    params.tiles = graph_write_buffer(pass, counters);
    params.listed_programs = listed;
    graph_write_buffer(pass, tiles);
    graph_dispatch(pass, size, &params, sizeof params);

    // The costliest first, so that the cheapest fills the device at the end.
    for (uint32_t program = MATERIAL_LISTS - 1; program >= MATERIAL_TEXTURED; program--) {
        if (listed >> program & 1U) {
            pass = graph_compute_variant(frame, &shader_resolve, variant_for(job->scene->source, program));
            bind_gbuffer(pass, job, &surfaces);
            graph_read_buffer(pass, tiles);
            graph_indirect(pass, counters, program * sizeof(gpu_list), &params, sizeof params);
        }
    }
    surfaces.tile_lists = counters;
    surfaces.tiles = tiles;
    surfaces.listed_programs = listed;
    surfaces.records = resolve_user_materials(frame, job, &(user_targets){.surfaces = surfaces});
    return surfaces;
}

graph_image resolve_aov(graph *frame, const resolve_job *job, ql_aov aov, const aov_settings *settings)
{
    static const uint32_t shown[] = {[QL_AOV_DEPTH] = SHOW_DEPTH,
                                     [QL_AOV_NORMAL] = SHOW_NORMAL,
                                     [QL_AOV_ALBEDO] = SHOW_ALBEDO,
                                     [QL_AOV_ID] = SHOW_OBJECT,
                                     [QL_AOV_VELOCITY] = SHOW_VELOCITY};
    gpu_format format = aov == QL_AOV_DEPTH || aov == QL_AOV_ID ? GPU_R32F : GPU_RGBA32F;
    graph_image result = graph_image_create(frame, "aov", (gpu_bitmap_desc){format, .size = job->views.size});

    graph_pass *pass = graph_compute_variant(frame, &shader_resolve,
                                             RESOLVE_AOV | MATERIAL_RICH | land_programs(&job->scene->source->census) |
                                                 surface_variant(job->scene->source));
    resolve_params params = bind_job(pass, job);
    const user_targets targets = {.aov = result, .shown = shown[aov] + (aov == QL_AOV_ID ? settings->id : 0)};
    params.outputs = resolve_bind_outputs(pass, &targets.surfaces, result, targets.shown);
    graph_dispatch(pass, job->views.size, &params, sizeof params);
    resolve_user_materials(frame, job, &targets);
    return result;
}
