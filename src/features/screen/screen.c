// A view's list of passes, and their dispatches.
#include "features/screen/screen.h"

#include "features/screen/screen_shared.h"

#include <string.h>

extern const gpu_shader shader_gather_pictures;

bool pass_lists_match(const pass_list *first, const pass_list *second)
{
    size_t size = first->count * sizeof(screen_pass);
    return first->count == second->count &&
           (size == 0 || memcmp((const char *)first->passes, (const char *)second->passes, size) == 0);
}

bool pass_list_set(pass_list *list, library *assets, const screen_pass *passes, uint32_t count)
{
    screen_pass *copies = count > 0 ? memory_allocate(count * sizeof *copies) : NULL;
    if (count > 0 && !copies)
        return false;

    for (uint32_t i = 0; i < count; i++) {
        copies[i] = passes[i];
        shader_inputs_retain(assets, &passes[i].inputs);
    }
    for (uint32_t i = 0; i < list->count; i++)
        shader_inputs_release(assets, &list->passes[i].inputs);
    memory_free(list->passes);
    *list = (pass_list){copies, count};
    return true;
}

// The passes of one stage that can run in this frame.
typedef struct pass_chain {
    const gpu_shader *shaders[QL_MOST_PASSES];
    const gpu_shader_inputs *inputs[QL_MOST_PASSES];
    uint32_t count;
} pass_chain;

static pass_chain chain_of(graph *frame, const screen_job *job, ql_pass_stage stage)
{
    pass_chain chain = {0};
    for (uint32_t i = 0; i < job->list->count; i++) {
        const screen_pass *each = &job->list->passes[i];
        if (each->stage != stage)
            continue;

        chain.inputs[chain.count] = &each->inputs;
        chain.shaders[chain.count] =
            shader_use(frame, &job->scene->source->assets->shelf, each->inputs.shader, &template_user_pass, 0);
        chain.count += chain.shaders[chain.count] != NULL;
    }
    return chain;
}

static screen_params bind_job(graph *frame, graph_pass *pass, const screen_job *job, const gpu_shader_inputs *inputs,
                              graph_image color)
{
    uint3 size = graph_size(color);
    graph_read_buffer(pass, job->exposures);
    return (screen_params){.scene = scene_bind(pass, job->scene),
                           .views = job->views.views,
                           .inputs = graph_constants(frame, inputs, sizeof *inputs),
                           .pixels = graph_read_buffer(pass, job->seen.pixels),
                           .clusters = graph_read_buffer(pass, job->seen.clusters),
                           .size = {size.x, size.y},
                           .color = graph_sample(pass, color),
                           .depth = graph_sample(pass, job->surfaces.depth),
                           .normals = graph_sample(pass, job->surfaces.normals),
                           .material = graph_sample(pass, job->surfaces.material),
                           .velocity = graph_sample(pass, job->surfaces.velocity)};
}

// Runs the chain's first `count` passes, each into an image of its own.
static graph_image run_chain(graph *frame, const screen_job *job, const pass_chain *chain, uint32_t count,
                             graph_image color, uint32_t flags)
{
    for (uint32_t i = 0; i < count; i++) {
        graph_image result = graph_image_like(frame, "user_pass", color);
        graph_pass *pass = graph_compute(frame, chain->shaders[i]);
        screen_params params = bind_job(frame, pass, job, chain->inputs[i], color);
        params.result = graph_write(pass, result);
        params.flags = flags;
        graph_dispatch(pass, graph_size(color), &params, sizeof params);
        color = result;
    }
    return color;
}

graph_image screen_shade_light(graph *frame, const screen_job *job, graph_image lit, bool is_exposed)
{
    const pass_chain chain = chain_of(frame, job, QL_PASS_LIGHT);
    return run_chain(frame, job, &chain, chain.count, lit, is_exposed ? SCREEN_IS_EXPOSED : 0);
}

void screen_shade_display(graph *frame, const screen_job *job, const graph_image *pictures)
{
    const pass_chain chain = chain_of(frame, job, QL_PASS_DISPLAY);
    if (chain.count == 0)
        return;

    uint3 size = graph_size(pictures[0]);
    size.z = job->views.size.z;
    gpu_image *slots;
    gpu_address address = graph_constants_mapped(frame, size.z * sizeof *slots, (void **)&slots);
    graph_image color = graph_image_create(frame, "gathered_pictures", (gpu_bitmap_desc){GPU_RGBA8, .size = size});
    graph_pass *pass = graph_compute(frame, &shader_gather_pictures);
    for (uint32_t i = 0; slots && i < size.z; i++)
        slots[i] = graph_sample(pass, pictures[i]);
    GRAPH_DISPATCH(pass, size, gather_pictures_params, .pictures = address, .size = {size.x, size.y},
                   .result = graph_write(pass, color));

    uint32_t last = chain.count - 1;
    color = run_chain(frame, job, &chain, last, color, SCREEN_IS_DISPLAY);
    pass = graph_compute(frame, chain.shaders[last]);
    for (uint32_t i = 0; i < size.z; i++)
        graph_write(pass, pictures[i]);

    screen_params params = bind_job(frame, pass, job, chain.inputs[last], color);
    params.pictures = address;
    params.flags = SCREEN_IS_DISPLAY | SCREEN_WRITES_PICTURES;
    graph_dispatch(pass, size, &params, sizeof params);
}
