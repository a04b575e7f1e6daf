// The passes that give pixels their baked light.
#include "features/bake/baked.h"

extern const gpu_shader shader_baked_light, shader_shadowmask;

bool bake_leaves_some_out(const world_bake *bake, const scene *world)
{
    bool leaves_some = false;
    for (uint32_t i = 0; i < bake->set_count; i++) {
        const baked_set *set = bake->sets[i];
        leaves_some |= set->match.mapped_count + world->layered.total < world->census.total ||
                       set->shelf.wanted.count < set->index.regions.count;
    }
    return leaves_some;
}

static gpu_address place_eyes(graph *frame, const baked_light_job *job, const bake_head *head, double texels_per_m)
{
    baked_eye *eyes;
    gpu_address address = graph_constants_mapped(frame, job->views.size.z * sizeof *eyes, (void **)&eyes);
    for (uint32_t i = 0; eyes && i < job->views.size.z; i++) {
        ql_point eye = job->shapes[i].position;
        const double texels[] = {(eye.x - head->origin.x) * texels_per_m, (eye.y - head->origin.y) * texels_per_m,
                                 (eye.z - head->origin.z) * texels_per_m};
        int32_t region[3];
        float3 within;
        for (uint32_t axis = 0; axis < 3; axis++) {
            region[axis] = (int32_t)CLAMP(floor(texels[axis] / REGION_TEXELS), -1e9, 1e9);
            within.raw[axis] = (float)(texels[axis] - (double)region[axis] * REGION_TEXELS);
        }
        eyes[i] = (baked_eye){{region[0], region[1], region[2]}, within};
    }
    return address;
}

static graph_image look_up(graph *frame, const baked_light_job *job, baked_light_params params, uint32_t variant,
                           graph_image shadowmask)
{
    bool is_layer = variant & BAKED_LAYER;
    graph_image result = graph_image_create(frame, is_layer ? "layer_indirect" : "indirect",
                                            (gpu_bitmap_desc){GPU_RG32UI, .size = job->views.size});
    graph_pass *pass = graph_compute_variant(frame, &shader_baked_light, variant);
    params.views = job->views.views;
    params.lighting = lighting_bind(frame, pass, job->light);
    params.instances = scene_bind(pass, job->scene).instances;
    params.pixels = graph_read_buffer(pass, is_layer ? job->seen.layers : job->seen.pixels);
    params.clusters = graph_read_buffer(pass, is_layer ? job->seen.layer_clusters : job->seen.clusters);
    params.depth = graph_sample(pass, job->surfaces.depth);
    params.normals = graph_sample(pass, job->surfaces.normals);
    params.material = graph_sample(pass, job->surfaces.material);
    params.unbaked = job->unbaked.resource && !is_layer ? graph_sample(pass, job->unbaked) : NO_INDIRECT;
    params.result = graph_write(pass, result);
    params.shadowmask = shadowmask.resource ? graph_write(pass, shadowmask) : NO_SHADOWMASK;
    params.error_px = job->error_px;
    graph_dispatch(pass, job->views.size, &params, sizeof params);
    return result;
}

baked_images baked_light_look_up(graph *frame, const baked_light_job *job)
{
    gpu_baked_set sets[MOST_BLENDED_SETS];
    uint32_t count = 0;
    float sun_total = 0;
    uint32_t variant = 0;
    for (uint32_t i = 0; i < job->bake->set_count; i++) {
        const baked_set *set = job->bake->sets[i];
        if (set->weight == 0)
            continue;
        sets[count] = set->drawn;
        sets[count++].eyes = place_eyes(frame, job, &set->index.head, set->drawn.texels_per_m);
        variant |= set->match.has_own_uvs ? BAKED_OWN_UVS : 0;
        sun_total += set->drawn.sun_weight;
    }
    for (uint32_t i = 0; i < count && sun_total > 0; i++)
        sets[i].sun_weight /= sun_total;

    baked_images made = {0};
    if (count == 0)
        return made;
    if (job->wants_shadowmask && sun_total > 0 && job->light->suns->shadowed_count > 0)
        made.shadowmask =
            graph_image_create(frame, "shadowmask", (gpu_bitmap_desc){GPU_RGBA8, .size = job->views.size});

    baked_light_params params = {.sets = graph_constants(frame, sets, count * sizeof *sets), .set_count = count};
    made.solid = look_up(frame, job, params, variant, made.shadowmask);
    if (job->seen.layer_count > 0)
        made.layer = look_up(frame, job, params, variant | BAKED_LAYER, (graph_image){0});
    return made;
}

// With no `listed`, it only counts them.
static uint32_t list_pictures(const baked_set *set, stored_probe *listed)
{
    uint32_t count = 0;
    for (uint32_t i = 0; set->weight > 0 && i < set->shelf.wanted.count; i++) {
        const shelved_region *region = &set->shelf.regions.items[set->shelf.wanted.items[i]];
        gpu_address texels = region->buffer.address + region->layout.pictures_at;
        for (uint32_t k = 0; listed && k < region->picture_count; k++) {
            const baked_picture *own = &region->pictures[k];
            listed[count + k] = (stored_probe){own->point, own->hidden_layers, {texels, own->side, set->weight}};
            texels += sizeof(uint2) * own->side * own->side;
        }
        count += region->picture_count;
    }
    return count;
}

stored_probes baked_probes_list(graph *frame, const world_bake *bake)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < bake->set_count; i++)
        count += list_pictures(bake->sets[i], NULL);

    stored_probe *listed = graph_scratch(frame, count + 1, sizeof *listed);
    stored_probes all = {listed, 0};
    for (uint32_t i = 0; listed && i < bake->set_count; i++)
        all.count += list_pictures(bake->sets[i], listed + all.count);
    return all;
}

void shadowmask_apply(graph *frame, view_array views, gbuffer surfaces, const shadow_set *shadows,
                      graph_image shadowmask, graph_image sun_mask)
{
    if (!shadowmask.resource || !sun_mask.resource)
        return;

    graph_pass *pass = graph_compute(frame, &shader_shadowmask);
    GRAPH_DISPATCH(pass, views.size, shadowmask_params, .views = views.views, .shadows = shadows->shadows.views,
                   .depth = graph_sample(pass, surfaces.depth), .shadowmask = graph_sample(pass, shadowmask),
                   .sun_mask = graph_sample(pass, sun_mask), .result = graph_write(pass, sun_mask));
}
