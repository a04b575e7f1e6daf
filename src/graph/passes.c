// Naming passes and what they use.
#include "graph/internal.h"

#include <assert.h>
#include <string.h>

static graph_pass *add_pass(graph *frame, pass_kind kind, const char *name)
{
    graph_pass *pass = graph_scratch(frame, 1, sizeof *pass);
    if (!pass)
        return &frame->lost_pass;

    *pass = (graph_pass){.frame = frame,
                         .strand = frame->strand,
                         .joins = frame->joins,
                         .kind = kind,
                         .section = frame->section,
                         .name = name};
    *(frame->last_pass ? &frame->last_pass->next : &frame->first_pass) = pass;
    frame->last_pass = pass;
    return pass;
}

static void add_use(graph_pass *pass, graph_resource *resource, access_kind kind)
{
    resource_use *use = resource ? graph_scratch(pass->frame, 1, sizeof *use) : NULL;
    if (!use)
        return;

    *use = (resource_use){pass->uses, resource, .kind = kind};
    pass->uses = use;
}

// A frame that cannot wait does without what is optional.
static gpu_pipeline *request_pipeline(graph *frame, gpu_pipeline_desc pipeline)
{
    gpu_pipeline *requested = gpu_pipeline_request(frame->device, &pipeline);
    if (!requested || frame->patient || !(pipeline.variant & GRAPH_OPTIONAL_SWITCH) ||
        gpu_pipeline_is_ready(frame->device, requested))
        return requested;

    graph_leave_out(frame);
    pipeline.variant &= ~GRAPH_OPTIONAL_SWITCH;
    return gpu_pipeline_request(frame->device, &pipeline);
}

static graph_pass *add_shader_pass(graph *frame, pass_kind kind, const gpu_pipeline_desc *pipeline)
{
    graph_pass *pass = add_pass(frame, kind, pipeline->shader->name);
    pass->shader = pipeline->shader;
    pass->pipeline = request_pipeline(frame, *pipeline);
    if (!pass->pipeline)
        graph_fail_from_device(frame);
    return pass;
}

void graph_section(graph *frame, const char *name)
{
    frame->section = name;
    frame->strand = 0;
}

static uint32_t strand_named(graph *frame, const char *name)
{
    if (!frame->overlaps)
        return 0;

    uint32_t strand = 1;
    while (frame->strands[strand] && strcmp(frame->strands[strand], name) != 0)
        strand++;
    assert(strand + 1 < GRAPH_STRANDS);
    frame->strands[strand] = name;
    return strand;
}

void graph_section_aside(graph *frame, const char *name)
{
    frame->section = name;
    frame->strand = strand_named(frame, name);
}

void graph_expect_slow(graph_pass *pass)
{
    pass->is_slow = pass->frame->overlaps;
    if (pass->strand == 0)
        pass->strand = strand_named(pass->frame, pass->name);
}

void graph_allow_overlap(graph *frame, bool overlaps)
{
    if (overlaps == frame->overlaps)
        return;

    memset(frame->strands, 0, sizeof frame->strands);
    frame->strand = 0;
    frame->joins++;
    frame->overlaps = overlaps;
}

bool graph_is_ready(graph *frame, gpu_pipeline_desc pipeline)
{
    gpu_pipeline *requested = request_pipeline(frame, pipeline);
    bool ready = requested && (frame->patient || gpu_pipeline_is_ready(frame->device, requested));
    if (!ready)
        graph_leave_out(frame);
    return ready;
}

bool graph_are_ready(graph *frame, const gpu_pipeline_desc *pipelines, size_t count)
{
    bool are_ready = true;
    for (size_t i = 0; i < count; i++)
        are_ready &= !pipelines[i].shader || graph_is_ready(frame, pipelines[i]);
    return are_ready;
}

bool graph_is_patient(const graph *frame)
{
    return frame->patient;
}

void graph_leave_out(graph *frame)
{
    frame->flight->stats.complete = false;
    frame->left_out++;
}

uint32_t graph_left_out(const graph *frame)
{
    return frame->left_out;
}

graph_pass *graph_compute(graph *frame, const gpu_shader *shader)
{
    return graph_compute_variant(frame, shader, 0);
}

graph_pass *graph_compute_variant(graph *frame, const gpu_shader *shader, uint32_t variant)
{
    return add_shader_pass(frame, PASS_DISPATCH, &(gpu_pipeline_desc){.shader = shader, .variant = variant});
}

graph_pass *graph_draw(graph *frame, gpu_pipeline_desc pipeline, graph_image depth, graph_image ids)
{
    graph_pass *pass = add_shader_pass(frame, PASS_DRAW, &pipeline);
    pass->target = depth.resource;
    pass->ids = ids.resource;
    add_use(pass, depth.resource, ACCESS_COMBINE);
    add_use(pass, ids.resource, ACCESS_COMBINE);
    return pass;
}

graph_pass *graph_paint(graph *frame, const gpu_shader *vertex, const gpu_shader *fragment, graph_image canvas)
{
    graph_pass *pass =
        add_shader_pass(frame, PASS_PAINT, &(gpu_pipeline_desc){vertex, fragment, .draws = true, .paints = true});
    pass->target = canvas.resource;
    add_use(pass, canvas.resource, ACCESS_WRITE);
    return pass;
}

gpu_texture graph_sample(graph_pass *pass, graph_image image)
{
    add_use(pass, image.resource, ACCESS_READ);
    return graph_slot(image);
}

gpu_image graph_write(graph_pass *pass, graph_image image)
{
    add_use(pass, image.resource, ACCESS_WRITE);
    return graph_slot(image);
}

gpu_image graph_combine(graph_pass *pass, graph_image image)
{
    add_use(pass, image.resource, ACCESS_COMBINE);
    return graph_slot(image);
}

gpu_address graph_read_buffer(graph_pass *pass, graph_buffer buffer)
{
    add_use(pass, buffer.resource, ACCESS_READ);
    return graph_address(buffer);
}

gpu_address graph_write_buffer(graph_pass *pass, graph_buffer buffer)
{
    add_use(pass, buffer.resource, ACCESS_WRITE);
    return graph_address(buffer);
}

gpu_address graph_combine_buffer(graph_pass *pass, graph_buffer buffer)
{
    add_use(pass, buffer.resource, ACCESS_COMBINE);
    return graph_address(buffer);
}

static void set_parameters(graph_pass *pass, const void *parameters, uint32_t size)
{
    assert(size <= GPU_PARAMETER_BYTES);
    memcpy(pass->parameters, parameters, size);
    pass->parameter_size = size;
}

void graph_dispatch(graph_pass *pass, uint3 threads, const void *parameters, uint32_t size)
{
    const uint32_t *group = pass->shader->group_size;
    pass->groups = pass->kind == PASS_PAINT
                       ? threads
                       : (uint3){divide_up(threads.x, group[0]), divide_up(threads.y, group[1]), threads.z};
    set_parameters(pass, parameters, size);
}

void graph_indirect(graph_pass *pass, graph_buffer arguments, uint64_t offset, const void *parameters, uint32_t size)
{
    if (pass->kind == PASS_DISPATCH)
        pass->kind = PASS_DISPATCH_INDIRECT;
    if (arguments.resource)
        pass->buffer = gpu_buffer_slice(&arguments.resource->buffer, offset, 0);
    add_use(pass, arguments.resource, ACCESS_READ);
    set_parameters(pass, parameters, size);
}

void graph_clear_buffer(graph *frame, graph_buffer buffer, uint64_t size)
{
    if (!buffer.resource)
        return;

    graph_pass *pass = add_pass(frame, PASS_CLEAR, "clear");
    pass->buffer = gpu_buffer_slice(&buffer.resource->buffer, 0, size);
    add_use(pass, buffer.resource, ACCESS_WRITE);
}

void graph_read_back(graph *frame, graph_image image, const gpu_buffer *destination)
{
    graph_pass *pass = add_pass(frame, PASS_READ_BACK, "read_back");
    pass->target = image.resource;
    pass->buffer = *destination;
    add_use(pass, image.resource, ACCESS_READ);
}

void graph_copy_to_texture(graph *frame, graph_image picture, const gpu_bitmap *texture)
{
    graph_pass *pass = add_pass(frame, PASS_TO_TEXTURE, "to_texture");
    pass->target = picture.resource;
    pass->texture = texture;
    add_use(pass, picture.resource, ACCESS_READ);
}
