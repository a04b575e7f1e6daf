// Turns queries into boxes for the GPU, and its counts into answers.
#include "features/queries/queries.h"

#include "features/queries/queries_shared.h"
#include "shading/list_shared.h"

extern const gpu_shader shader_answer;

enum {
    PIXELS_PER_GROUP = 64 * QUERY_GROUP_THREADS,
    MOST_GROUPS = 1 << 24,
    FEW_PIXELS = 64, // An object in a box of no more may be in plain sight, and still miss every pixel's centre.
};

static void take_answers(void *context, const void *contents, ql_stats *stats)
{
    (void)stats;
    const pool *queries = context;
    for (const query_tally *tally = contents; tally->id != 0; tally++) {
        uint32_t index = pool_find(queries, tally->id);
        bool is_unseen = tally->covered == 0 || (tally->is_object && tally->shown == 0 && tally->covered > FEW_PIXELS);
        if (index != NO_INDEX)
            ((query *)pool_at(queries, index))->answer =
                (ql_visibility){true, tally->is_object ? tally->shown : tally->unhidden,
                                is_unseen ? 0 : (float)tally->unhidden / (float)tally->covered};
    }
}

// False for an object that is gone or empty.
static bool find_box(const scene *world, const ql_query_desc *desc, ql_point eye, gpu_query *box)
{
    affine placement = affine_identity();
    ql_bounds bounds = desc->box;
    if (desc->object.id) {
        uint32_t index = pool_find(&world->objects, desc->object.id);
        if (index == NO_INDEX)
            return false;
        placement = object_placement(world, index);
        bounds = scene_object_box(world, index);
        box->object_number = index + 1;
    }
    if (bounds_is_empty(&bounds))
        return false;

    mat3s axes = rotation_matrix(affine_to_transform(&placement).rotation);
    float3 size = point_offset(bounds.max, bounds.min);
    for (int i = 0; i < 3; i++) {
        box->axes[i] = axes.col[i];
        box->half_size.raw[i] = size.raw[i] / 2 * glms_vec3_norm(placement.linear.col[i]);
    }
    box->centre = point_offset(affine_apply(&placement, bounds_centre(&bounds)), eye);
    return true;
}

// By a guess at the box's pixels. A wrong one costs only time.
static uint32_t groups_for(const gpu_query *box, const view_shape *shape)
{
    float radius_m = glms_vec3_norm(box->half_size);
    float spread = shape->orthographic ? 1 : MAX(glms_vec3_norm(box->centre) - radius_m, 1e-9f);
    float width_px = 2 * radius_m * shape->focal_px / spread;
    float pixels = fminf(width_px, (float)shape->size.x) * fminf(width_px, (float)shape->size.y);
    return 1 + (uint32_t)(pixels / PIXELS_PER_GROUP);
}

void queries_answer(graph *frame, const queries_job *job)
{
    uint32_t count = 0;
    for (uint32_t view = 0; view < job->views.size.z; view++)
        count += job->queried[view].queries->count;
    gpu_query *boxes = count > 0 ? graph_scratch(frame, count, sizeof *boxes) : NULL;
    query_tally *tallies = boxes ? graph_scratch(frame, count + 1, sizeof *tallies) : NULL;
    if (!tallies)
        return;

    uint32_t groups = 0;
    for (uint32_t view = 0, at = 0; view < job->views.size.z; view++) {
        const queried_view *queried = &job->queried[view];
        for (uint32_t i = 0; i < queried->queries->count; i++, at++) {
            uint32_t index = queried->queries->items[i];
            const query *asked = pool_at(job->queries, index);
            boxes[at] = (gpu_query){.view = view, .first_group = groups};
            if (find_box(job->scene->source, &asked->desc, queried->shape->position, &boxes[at]))
                boxes[at].group_count = groups < MOST_GROUPS ? groups_for(&boxes[at], queried->shape) : 1;
            tallies[at] = (query_tally){pool_id(job->queries, index), .is_object = asked->desc.object.id != 0};
            groups += boxes[at].group_count;
        }
    }

    graph_buffer counted = graph_buffer_with(frame, tallies, (count + 1) * sizeof *tallies);
    graph_watch(frame, counted, take_answers, job->queries);
    graph_pass *pass = graph_compute(frame, &shader_answer);
    GRAPH_DISPATCH(pass, list_threads(groups, QUERY_GROUP_THREADS), answer_params,
                   .scene = scene_bind(pass, job->scene), .views = job->views.views,
                   .pixels = graph_read_buffer(pass, job->seen.pixels),
                   .clusters = graph_read_buffer(pass, job->seen.clusters),
                   .queries = graph_constants(frame, boxes, count * sizeof *boxes),
                   .tallies = graph_write_buffer(pass, counted), .query_count = count, .group_count = groups);
}
