// Finds the rectangles that outlines need, and adds their passes.
#include "features/outlines/outlines.h"

#include <xxhash.h>

extern const gpu_shader shader_find_silhouettes, shader_paint_outlines;

enum {
    MOST_SAMPLES_ACROSS = 4,
    USUAL_SAMPLES = 4 << 20, // More than two across are taken only within this,
    MOST_SAMPLES = 9 << 20,  // and two within this, which holds a whole 1080p picture.
    SLACK_PX = 4,            // For a line's soft edge, and for levels of detail that stand out of their box.
};

typedef struct pixel_span {
    float2 low, high;
} pixel_span;

static const pixel_span nowhere = {{{FLT_MAX, FLT_MAX}}, {{-FLT_MAX, -FLT_MAX}}};

static ql_bounds outlined_box(const scene *world, uint32_t object)
{
    ql_bounds whole = bounds_empty();
    for (uint32_t at = object_at(world, object)->first_instance; at != NO_INDEX; at = *next_instance(world, at)) {
        const gpu_instance *row = instance_at(world, at);
        affine placement = instance_placement(row);
        ql_bounds box = instance_box(world, row, &placement);
        if (!(row->placement.flags & INSTANCE_HIDDEN))
            bounds_add(&whole, &box);
    }
    return whole;
}

static pixel_span project_box(const view_shape *shape, const ql_bounds *box)
{
    pixel_span span = nowhere;
    uint32_t behind = 0;
    for (uint32_t i = 0; i < 8; i++) {
        float3 corner = point_offset(bounds_corner(box, i), shape->position);
        float ahead_m = glms_vec3_dot(corner, shape->forward);
        float px_per_m = shape->focal_px / (shape->orthographic ? 1 : MAX(ahead_m, shape->near_m));
        float2 place = {{(float)shape->size.x / 2 + glms_vec3_dot(corner, shape->right) * px_per_m,
                         (float)shape->size.y / 2 + glms_vec3_dot(corner, shape->down) * px_per_m}};
        span = (pixel_span){glms_vec2_minv(span.low, place), glms_vec2_maxv(span.high, place)};
        behind += ahead_m < shape->near_m;
    }

    // A box that reaches round the camera may be anywhere in the picture.
    if (behind == 8)
        return nowhere;
    return behind > 0 && !shape->orthographic ? (pixel_span){nowhere.high, nowhere.low} : span;
}

// Fills what the crop has from the scene, and returns its size.
static uint2 fit_crop(const scene *world, const ql_bounds *boxes, const view_shape *shape, gpu_crop *crop)
{
    pixel_span all = nowhere;
    for (uint32_t i = 0; i < world->outlines.count; i++) {
        const object_outline *outline = &world->outlines.items[i];
        if (bounds_is_empty(&boxes[i]) || !(object_at(world, outline->object)->layers & ~shape->hidden_layers))
            continue;

        // An edge just outside the picture still sends its line in.
        float width_px = CLAMP(outline->style.width * crop->pixels_per_point, 1, OUTLINE_MOST_PX);
        float margin_px = width_px + SLACK_PX;
        pixel_span span = project_box(shape, &boxes[i]);
        span.low = glms_vec2_subs(glms_vec2_maxv(span.low, GLMS_VEC2_ZERO), margin_px);
        span.high = glms_vec2_adds(glms_vec2_minv(span.high, (float2){{(float)shape->size.x, (float)shape->size.y}}),
                                   margin_px);
        if (span.high.x - span.low.x > margin_px && span.high.y - span.low.y > margin_px) {
            all = (pixel_span){glms_vec2_minv(all.low, span.low), glms_vec2_maxv(all.high, span.high)};
            crop->widest_px = MAX(crop->widest_px, width_px);
        }
    }
    if (crop->widest_px == 0)
        return (uint2){0};

    // The rasterisers take no larger view, so the largest pictures go without the margin.
    float2 size = glms_vec2_adds(glms_vec2_sub(all.high, all.low), 2);
    crop->corner_px = (int2){size.x > GPU_MAX_IMAGE_SIZE ? 0 : (int32_t)floorf(all.low.x),
                             size.y > GPU_MAX_IMAGE_SIZE ? 0 : (int32_t)floorf(all.low.y)};
    size = glms_vec2_clamp(size, 0, GPU_MAX_IMAGE_SIZE);
    return (uint2){(uint32_t)align_up((uint32_t)size.x, OUTLINE_TILE_PX),
                   (uint32_t)align_up((uint32_t)size.y, OUTLINE_TILE_PX)};
}

static uint32_t choose_samples_across(uint3 size)
{
    uint32_t across = MOST_SAMPLES_ACROSS;
    while (across > 1 &&
           ((uint64_t)size.x * size.y * size.z * across * across > (across > 2 ? USUAL_SAMPLES : MOST_SAMPLES) ||
            MAX(size.x, size.y) * across > GPU_MAX_IMAGE_SIZE))
        across--;
    return across;
}

// The same camera, whose axis is moved as a jitter would move it.
static gpu_view crop_view(view_shape shape, const gpu_crop *crop, const outlines_plan *plan)
{
    float scale = (float)plan->samples_across;
    float2 axis = {{((float)shape.size.x / 2 - (float)crop->corner_px.x) * scale,
                    ((float)shape.size.y / 2 - (float)crop->corner_px.y) * scale}};
    shape.size = (uint2){plan->views.size.x, plan->views.size.y};
    shape.focal_px *= scale;
    gpu_view view =
        view_to_gpu(&shape, &shape, (float2){{(float)shape.size.x / 2 - axis.x, (float)shape.size.y / 2 - axis.y}});
    view.needed_flags = INSTANCE_OUTLINED;
    return view;
}

outlines_plan outlines_prepare(graph *frame, const outlines_job *job)
{
    const scene *world = job->scene->source;
    uint3 size = {.z = job->views.size.z};
    outlines_plan plan = {.crops = graph_scratch(frame, size.z, sizeof(gpu_crop))};
    ql_bounds *boxes = graph_scratch(frame, world->outlines.count, sizeof *boxes);
    if (!plan.crops || !boxes)
        return (outlines_plan){0};

    for (uint32_t i = 0; i < world->outlines.count; i++)
        boxes[i] = outlined_box(world, world->outlines.items[i].object);
    for (uint32_t i = 0; i < size.z; i++) {
        plan.crops[i].pixels_per_point = job->pixels_per_point[i];
        uint2 needed = fit_crop(world, boxes, &job->shapes[i], &plan.crops[i]);
        size = (uint3){MAX(size.x, needed.x), MAX(size.y, needed.y), size.z};
    }
    if (size.x == 0)
        return (outlines_plan){0};

    gpu_view *views;
    plan.samples_across = choose_samples_across(size);
    plan.views = (view_array){graph_constants_mapped(frame, size.z * sizeof *views, (void **)&views),
                              {size.x * plan.samples_across, size.y * plan.samples_across, size.z}};
    for (uint32_t i = 0; views && i < size.z; i++)
        views[i] = crop_view(job->shapes[i], &plan.crops[i], &plan);
    return views ? plan : (outlines_plan){0};
}

// Objects of one family that have the same outline are one group.
static gpu_address upload_outlines(graph *frame, const scene *world)
{
    gpu_outline *rows;
    gpu_address address = graph_constants_mapped(frame, world->outlines.count * sizeof *rows, (void **)&rows);
    for (uint32_t i = 0; rows && i < world->outlines.count; i++) {
        const object_outline *outline = &world->outlines.items[i];
        uint32_t root = outline->object;
        while (object_parent(world, root) != NO_INDEX)
            root = object_parent(world, root);

        const outline_style *style = &outline->style;
        uint32_t group = (uint32_t)XXH3_64bits_withSeed(style, sizeof *style, root) | 1U;
        rows[i] = (gpu_outline){style->color, group, style->width, style->hidden};
    }
    return address;
}

void outlines_paint(graph *frame, const outlines_job *job, const outlines_plan *plan, visibility seen)
{
    const gpu_pipeline_desc finding = {.shader = &shader_find_silhouettes};
    const gpu_pipeline_desc painting = {.shader = &shader_paint_outlines};
    if (!GRAPH_ARE_READY(frame, finding, painting))
        return;

    uint3 size = {plan->views.size.x / plan->samples_across, plan->views.size.y / plan->samples_across,
                  plan->views.size.z};
    uint64_t count = (uint64_t)size.x * size.y * size.z;
    graph_buffer pixels = graph_buffer_create(frame, "outlined_pixels", count * sizeof(outlined_pixel));
    graph_buffer tiles = graph_buffer_create(frame, "outlined_tiles", count / 8);
    outline_tables tables = {
        upload_outlines(frame, job->scene->source), graph_address(pixels), graph_address(tiles), {size.x, size.y}};

    graph_pass *pass = graph_compute(frame, finding.shader);
    graph_write_buffer(pass, pixels);
    graph_write_buffer(pass, tiles);
    GRAPH_DISPATCH(pass, size, find_silhouettes_params, scene_bind(pass, job->scene), tables, plan->views.views,
                   graph_read_buffer(pass, seen.pixels), graph_read_buffer(pass, seen.clusters),
                   .samples_across = plan->samples_across);

    pass = graph_compute(frame, painting.shader);
    graph_read_buffer(pass, pixels);
    graph_read_buffer(pass, tiles);
    for (uint32_t i = 0; i < size.z; i++) {
        plan->crops[i].picture = graph_sample(pass, job->pictures[i]);
        plan->crops[i].result = graph_write(pass, job->pictures[i]);
        plan->crops[i].nearness = job->nearness ? graph_sample(pass, job->nearness[i]) : 0;
    }
    GRAPH_DISPATCH(pass, size, paint_outlines_params, tables, job->views.views,
                   graph_constants(frame, plan->crops, size.z * sizeof *plan->crops), job->shapes[0].size,
                   graph_sample(pass, job->depth), job->nearness != NULL);
}
