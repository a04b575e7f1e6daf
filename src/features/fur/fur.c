// The passes of fur.
#include "features/fur/fur.h"

#include "scene/mesh_areas.h"

extern const gpu_shader shader_grow_fur, shader_light_fur, shader_draw_fur, shader_show_fur;

enum {
    LEAST_PLOT_BITS = 5, // Whole groups.
    MOST_PLOT_BITS = 17,
    MOST_IN_A_PLOT = 8,
    MOST_GROUPS = 1 << 25,
    GROUPS_IN_A_ROUND = (1 << 20) / TUFTS_IN_A_GROUP, // Rounds bound the memory that tufts take.
};

typedef struct fur_plan {
    ARRAY(fur_patch) patches;
    uint32_t group_count;
    float width_px;
    bool lacks_memory;
} fur_plan;

static float nearest_joint_m(const scene *world, const view_shape *view, const gpu_instance *row)
{
    const affine ahead_from_world = {{.m02 = view->forward.x, .m12 = view->forward.y, .m22 = view->forward.z},
                                     {.z = -point_along(view->position, view->forward)}};
    return (float)instance_jointed_box(world, row, &ahead_from_world).min.z;
}

// Of a pixel at the instance's nearest point; or 0, if it is out of view. Every tuft that would be drawn at that size
// takes a thread, so close to the eye it is worth knowing better than the instance's sphere tells.
static float nearest_pixel_m(const scene *world, const view_shape *view, const gpu_instance *row, float length_m)
{
    const float close_radii = 6;
    const gpu_mesh *mesh = table_row(&world->assets->mesh_table, row->mesh);
    affine placement = instance_placement(row);
    float3 centre = point_offset(affine_apply(&placement, (ql_point){mesh->centre.x, mesh->centre.y, mesh->centre.z}),
                                 view->position);
    float radius_m = (mesh->radius + row->padding) * row->scale + 2 * length_m;
    if (!view_sees_sphere(view, centre, radius_m))
        return 0;
    if (view->orthographic)
        return 1 / view->focal_px;

    float nearest_m = glms_vec3_dot(centre, view->forward) - radius_m;
    if (nearest_m < close_radii * radius_m)
        nearest_m = fmaxf(nearest_m, nearest_joint_m(world, view, row));
    return fmaxf(nearest_m, 3 * length_m) / view->focal_px;
}

static void plan_instance(graph *frame, const fur_job *job, const gpu_coat *coat, uint32_t instance, fur_plan *plan,
                          gpu_address *coat_address)
{
    const scene *world = job->scene->source;
    const gpu_instance *row = instance_at(world, instance);
    library_mesh *mesh = pool_at(&world->assets->meshes, row->mesh);
    for (uint32_t view = 0; view < job->views.size.z; view++) {
        float pixel_m = nearest_pixel_m(world, &job->shapes[view], row, coat->length_m);
        if (pixel_m == 0 || coat->length_m < SHORTEST_FUR_PX * pixel_m)
            continue;

        plan->lacks_memory |= !mesh_measure_areas(world->assets->device, mesh);
        float area_m2 = mesh->area * row->scale * row->scale;
        float tufts =
            tufts_in_a_coat(area_m2, coat->density, coat->length_m, fmaxf(plan->width_px * pixel_m, coat->thickness_m));
        if (!mesh->areas.block || !(tufts > 0) || plan->group_count > MOST_GROUPS)
            continue;

        uint32_t plot_bits = (uint32_t)CLAMP(ceilf(log2f(tufts / MOST_IN_A_PLOT)), LEAST_PLOT_BITS, MOST_PLOT_BITS);
        uint32_t in_a_plot = (uint32_t)CLAMP(ceilf(tufts / (float)(1U << plot_bits)), 1, MOST_IN_A_PLOT);
        *coat_address = *coat_address ? *coat_address : graph_constants(frame, coat, sizeof *coat);
        plan->lacks_memory |= !ARRAY_PUSH(
            plan->patches, (fur_patch){*coat_address, mesh->areas.address, mesh->triangles.full.triangle_count,
                                       instance, view, plan->group_count, plot_bits, in_a_plot, .area_m2 = area_m2});
        plan->group_count += (in_a_plot << plot_bits) / TUFTS_IN_A_GROUP;
    }
}

static void plan_coat(graph *frame, const fur_job *job, const fur_coat *coat, fur_plan *plan)
{
    const scene *world = job->scene->source;
    const gpu_coat described = coat_describe(coat, world);
    uint32_t only = pool_find(&world->assets->materials, coat->given.only.id);
    gpu_address address = 0;
    for (uint32_t at = object_at(world, pool_find(&world->objects, coat->object))->first_instance; at != NO_INDEX;
         at = *next_instance(world, at)) {
        const gpu_instance *row = instance_at(world, at);
        if (!(row->placement.flags & INSTANCE_HIDDEN) && (!coat->given.only.id || row->material == only))
            plan_instance(frame, job, &described, at, plan, &address);
    }
}

static uint32_t variant_for(const lighting *light)
{
    if (!light)
        return FUR_TRACED;
    return (light->shadows.shadows.method == FILTER_VARIANCE ? FUR_VARIANCE : 0) |
           (light->shadows.has_lamps ? FUR_LAMP_SHADOWS : 0);
}

static bool is_ready(graph *frame, const fur_job *job)
{
    return GRAPH_ARE_READY(frame, {.shader = &shader_grow_fur}, {.shader = &shader_draw_fur},
                           {&shader_light_fur, .variant = variant_for(job->light)});
}

// What all the rounds of one picture share.
typedef struct fur_drawing {
    const fur_job *job;
    graph_image depth, color;
    graph_buffer tufts, pixels;
    fur_params params;
} fur_drawing;

static fur_params bind(graph_pass *pass, const fur_drawing *drawing, graph_buffer grown)
{
    fur_params params = drawing->params;
    params.scene = scene_bind(pass, drawing->job->scene);
    params.depth = graph_sample(pass, drawing->depth);
    params.grown = graph_read_buffer(pass, grown);
    params.tufts = graph_read_buffer(pass, drawing->tufts);
    return params;
}

static void draw_round(graph *frame, const fur_drawing *drawing)
{
    const fur_job *job = drawing->job;
    uint32_t group_count = drawing->params.group_count;
    const gpu_list empty = list_empty(0, group_count * TUFTS_IN_A_GROUP, TUFTS_IN_A_GROUP);
    graph_buffer grown = graph_buffer_with(frame, &empty, sizeof empty);

    graph_pass *pass = graph_compute(frame, &shader_grow_fur);
    fur_params params = bind(pass, drawing, grown);
    graph_write_buffer(pass, grown);
    graph_write_buffer(pass, drawing->tufts);
    graph_dispatch(pass, list_threads(group_count, TUFTS_IN_A_GROUP), &params, sizeof params);

    if (params.shown == FUR_SHOWS_COLOR) {
        pass = graph_compute_variant(frame, &shader_light_fur, variant_for(job->light));
        params = bind(pass, drawing, grown);
        params.lighting = job->light ? lighting_bind(frame, pass, job->light) : 0;
        params.color = graph_sample(pass, drawing->color);
        graph_read_buffer(pass, job->exposures);
        graph_write_buffer(pass, drawing->tufts);
        graph_indirect(pass, grown, 0, &params, sizeof params);
    }

    pass = graph_compute(frame, &shader_draw_fur);
    params = bind(pass, drawing, grown);
    params.pixels = graph_write_buffer(pass, drawing->pixels);
    graph_indirect(pass, grown, 0, &params, sizeof params);
}

// Returns the pixels' hairs; or none, if no fur shows.
static graph_buffer draw_hairs(graph *frame, const fur_job *job, uint32_t shown, graph_image depth, graph_image color)
{
    const float usual_width_px = 0.8f, least_detail = 0.2f;
    fur_plan plan = {.width_px = usual_width_px / fmaxf(job->settings->detail, least_detail)};
    for (uint32_t i = 0; job->shapes && job->settings->detail > 0 && i < job->coats->coats.count; i++)
        plan_coat(frame, job, &job->coats->coats.items[i], &plan);
    if (plan.lacks_memory)
        graph_fail(frame, QL_ERROR_MEMORY, "out of memory for fur");

    fur_drawing drawing = {job, depth, .color = color};
    if (!plan.lacks_memory && plan.patches.count > 0 && (shown != FUR_SHOWS_COLOR || is_ready(frame, job))) {
        uint64_t bytes = sizeof(fur_pixel) * job->views.size.x * job->views.size.y * job->views.size.z;
        drawing.pixels = graph_buffer_create(frame, "fur", bytes);
        drawing.tufts = graph_buffer_create(
            frame, "tufts", sizeof(fur_tuft) * TUFTS_IN_A_GROUP * MIN(plan.group_count, GROUPS_IN_A_ROUND));
        graph_clear_buffer(frame, drawing.pixels, bytes);
        drawing.params =
            (fur_params){.views = job->views.views,
                         .patches = graph_constants(frame, plan.patches.items, plan.patches.count * sizeof(fur_patch)),
                         .patch_count = plan.patches.count,
                         .shown = shown,
                         .width_px = plan.width_px,
                         .is_exposed = job->is_exposed};
        for (uint32_t first = 0; first < plan.group_count; first += GROUPS_IN_A_ROUND) {
            drawing.params.first_group = first;
            drawing.params.group_count = MIN(plan.group_count - first, GROUPS_IN_A_ROUND);
            draw_round(frame, &drawing);
        }
    }
    ARRAY_FREE(plan.patches);
    return drawing.pixels;
}

graph_image fur_draw(graph *frame, const fur_job *job, graph_image color)
{
    graph_buffer pixels = draw_hairs(frame, job, FUR_SHOWS_COLOR, job->surfaces.depth, color);
    if (!pixels.resource)
        return (graph_image){0};

    uint3 size = job->views.size;
    graph_image covered = job->has_layers
                              ? graph_image_create(frame, "fur_cover", (gpu_bitmap_desc){GPU_R32UI, .size = size})
                              : (graph_image){0};
    graph_pass *pass = graph_compute(frame, &shader_show_fur);
    graph_read_buffer(pass, job->exposures);
    GRAPH_DISPATCH(pass, size, show_fur_params, job->views.views, graph_read_buffer(pass, pixels),
                   graph_sample(pass, color), graph_write(pass, color), graph_write(pass, job->surfaces.velocity),
                   graph_write(pass, job->surfaces.depth), covered.resource ? graph_write(pass, covered) : NO_IMAGE,
                   job->is_exposed, FUR_SHOWS_COLOR);
    return covered;
}

void fur_show(graph *frame, const fur_job *job, ql_aov aov, uint32_t ids_by, graph_image depth_m, graph_image picture)
{
    const uint32_t shown[] = {[QL_AOV_DEPTH] = FUR_SHOWS_DEPTH,
                              [QL_AOV_NORMAL] = FUR_SHOWS_NORMAL,
                              [QL_AOV_ALBEDO] = FUR_SHOWS_ALBEDO,
                              [QL_AOV_ID] = FUR_SHOWS_ID + ids_by,
                              [QL_AOV_VELOCITY] = FUR_SHOWS_VELOCITY};
    graph_buffer pixels = draw_hairs(frame, job, shown[aov], depth_m, (graph_image){0});
    if (!pixels.resource)
        return;

    graph_pass *pass = graph_compute(frame, &shader_show_fur);
    GRAPH_DISPATCH(pass, job->views.size, show_fur_params, job->views.views, graph_read_buffer(pass, pixels),
                   .color = graph_write(pass, picture), .cover = NO_IMAGE, .shown = shown[aov]);
}
