// The passes of fur.
#include "features/fur/fur.h"

#include "scene/mesh_areas.h"
#include "shading/list_shared.h"

extern const gpu_shader shader_fur, shader_show_fur;

enum {
    LEAST_TUFT_BITS = 6,
    MOST_TUFT_BITS = 20,
    MOST_GROUPS = 1 << 24,
};

typedef struct fur_plan {
    ARRAY(fur_patch) patches;
    uint32_t group_count;
    float width_px;
    bool lacks_memory;
} fur_plan;

// Of a pixel at the instance's nearest point; or 0, if it is out of view.
static float nearest_pixel_m(const view_shape *view, const gpu_instance *row, const gpu_mesh *mesh, float length_m)
{
    affine placement = instance_placement(row);
    float3 centre = point_offset(affine_apply(&placement, (ql_point){mesh->centre.x, mesh->centre.y, mesh->centre.z}),
                                 view->position);
    float radius_m = (mesh->radius + row->padding) * row->scale + 2 * length_m;
    if (!view_sees_sphere(view, centre, radius_m))
        return 0;

    float ahead_m = glms_vec3_dot(centre, view->forward);
    return (view->orthographic ? 1 : fmaxf(ahead_m - radius_m, 3 * length_m)) / view->focal_px;
}

static void plan_instance(graph *frame, const fur_job *job, const gpu_coat *coat, uint32_t instance, fur_plan *plan,
                          gpu_address *coat_address)
{
    const scene *world = job->scene->source;
    const gpu_instance *row = instance_at(world, instance);
    library_mesh *mesh = pool_at(&world->assets->meshes, row->mesh);
    for (uint32_t view = 0; view < job->views.size.z; view++) {
        float pixel_m =
            nearest_pixel_m(&job->shapes[view], row, table_row(&world->assets->mesh_table, row->mesh), coat->length_m);
        if (pixel_m == 0 || coat->length_m < SHORTEST_FUR_PX * pixel_m)
            continue;

        plan->lacks_memory |= !mesh_measure_areas(world->assets->device, mesh);
        float area_m2 = mesh->area * row->scale * row->scale;
        float tufts =
            tufts_in_a_coat(area_m2, coat->density, coat->length_m, fmaxf(plan->width_px * pixel_m, coat->thickness_m));
        if (!mesh->areas.block || !(tufts > 0) || plan->group_count > MOST_GROUPS)
            continue;

        uint32_t bits = (uint32_t)CLAMP(ceilf(log2f(tufts)), LEAST_TUFT_BITS, MOST_TUFT_BITS);
        *coat_address = *coat_address ? *coat_address : graph_constants(frame, coat, sizeof *coat);
        plan->lacks_memory |= !ARRAY_PUSH(plan->patches, (fur_patch){*coat_address, mesh->areas.address,
                                                                     mesh->triangles.full.triangle_count, instance,
                                                                     view, plan->group_count, bits, area_m2});
        plan->group_count += (1U << bits) / TUFTS_IN_A_GROUP;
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

static graph_image add_passes(graph *frame, const fur_job *job, const fur_plan *plan, graph_image color)
{
    uint3 size = job->views.size;
    uint64_t bytes = sizeof(fur_pixel) * size.x * size.y * size.z;
    graph_buffer pixels = graph_buffer_create(frame, "fur", bytes);
    graph_clear_buffer(frame, pixels, bytes);

    graph_pass *pass = graph_compute_variant(frame, &shader_fur, variant_for(job->light));
    graph_read_buffer(pass, job->exposures);
    GRAPH_DISPATCH(pass, list_threads(plan->group_count, TUFTS_IN_A_GROUP), fur_params, scene_bind(pass, job->scene),
                   job->views.views, job->light ? lighting_bind(frame, pass, job->light) : 0,
                   graph_constants(frame, plan->patches.items, plan->patches.count * sizeof(fur_patch)),
                   graph_write_buffer(pass, pixels), plan->patches.count, plan->width_px,
                   graph_sample(pass, job->surfaces.depth), graph_sample(pass, color), job->is_exposed);

    graph_image covered = job->has_layers
                              ? graph_image_create(frame, "fur_cover", (gpu_bitmap_desc){GPU_R32UI, .size = size})
                              : (graph_image){0};
    pass = graph_compute(frame, &shader_show_fur);
    graph_read_buffer(pass, job->exposures);
    GRAPH_DISPATCH(pass, size, show_fur_params, job->views.views, graph_read_buffer(pass, pixels),
                   graph_sample(pass, color), graph_write(pass, color), graph_write(pass, job->surfaces.velocity),
                   graph_write(pass, job->surfaces.depth), covered.resource ? graph_write(pass, covered) : NO_IMAGE,
                   job->is_exposed);
    return covered;
}

graph_image fur_draw(graph *frame, const fur_job *job, graph_image color)
{
    const float usual_width_px = 0.8f, least_detail = 0.2f;
    fur_plan plan = {.width_px = usual_width_px / fmaxf(job->settings->detail, least_detail)};
    for (uint32_t i = 0; job->shapes && job->settings->detail > 0 && i < job->coats->coats.count; i++)
        plan_coat(frame, job, &job->coats->coats.items[i], &plan);

    graph_image covered = {0};
    if (plan.lacks_memory)
        graph_fail(frame, QL_ERROR_MEMORY, "out of memory for fur");
    else if (plan.patches.count > 0 &&
             graph_is_ready(frame, (gpu_pipeline_desc){&shader_fur, .variant = variant_for(job->light)}))
        covered = add_passes(frame, job, &plan, color);
    ARRAY_FREE(plan.patches);
    return covered;
}
