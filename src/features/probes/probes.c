// A batch's probes: whether it has any, and their bins.
#include "features/probes/capture.h"

#include "asset/slots_shared.h"

static bool may_show_probes(const gpu_material *material)
{
    const uint32_t varied = 1U << SLOT_METALLIC_ROUGHNESS | MATERIAL_SPECULAR_GLOSSINESS | MATERIAL_IS_RICH;
    float reflectance = material->dielectric_reflectance * glms_vec3_max(material->specular_color);
    bool is_dielectric = material->metallic == 0 && reflectance <= PROBE_DIELECTRIC_REFLECTANCE;
    return (material->flags & varied) != 0 ||
           material->roughness < (is_dielectric ? PROBE_ROUGHEST_DIELECTRIC : PROBE_ROUGHEST_METAL);
}

// It may say so wrongly, since worlds share materials, and among very many it does not look.
static bool has_gloss(const scene *world)
{
    const uint32_t most_searched = 1024;
    const library *assets = world->assets;
    for (uint32_t i = 0; i < assets->materials.slots.count; i++)
        if (i == most_searched ||
            (pool_is_live(&assets->materials, i) && may_show_probes(table_row(&assets->material_table, i))))
            return true;
    return world->census.shaded > 0;
}

// The probe with no maps.
static gpu_seen_probe describe_volume(const wanted_probe *wanted, ql_point eye)
{
    // An eye's probe saw nearly all that the eye does, and is refused only where something close by was in its way.
    const float eye_leeway = 3;
    const float leeway = 0.04f;
    const float least_blend_m = 0.001f;
    if (wanted->key.kind == PROBE_OF_EYE)
        return (gpu_seen_probe){.leeway = eye_leeway};

    const probe_shape *shape = &wanted->shape;
    gpu_seen_probe seen = {.fade_per_m = 1 / MAX(shape->blend_m, least_blend_m), .leeway = leeway};
    for (int axis = 0; axis < 3; axis++) {
        float half_m = 1 / glms_vec3_norm(shape->box.rows[axis]);
        float3 row = glms_vec3_scale(shape->box.rows[axis], half_m);
        seen.rows[axis] = glms_vec4(row, glms_vec3_dot(row, point_offset(eye, shape->box.centre)));
        seen.half_size_m.raw[axis] = shape->is_sphere ? 0 : half_m;
        seen.rounding_m = shape->is_sphere ? half_m : 0;
    }
    return seen;
}

// As probe_strips. `nudge` allows for the GPU's rounding.
static uint32_t strip_at(float place_m, float nudge)
{
    float octaves = copysignf(log2f(1 + fabsf(place_m) / PROBE_FIRST_OCTAVE_M), place_m);
    return (uint32_t)CLAMP(octaves * PROBE_STRIPS_PER_OCTAVE + PROBE_STRIPS / 2.0f + nudge, 0, PROBE_STRIPS - 1.0f);
}

static void mark_strips(uint32_t *masks, uint32_t index, const wanted_probe *wanted, ql_point eye)
{
    const float nudge = 0.01f;
    bool is_everywhere = wanted->key.kind == PROBE_OF_EYE;
    float3 low = point_offset(wanted->bounds.min, eye);
    float3 high = point_offset(wanted->bounds.max, eye);
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t last = is_everywhere ? PROBE_STRIPS - 1 : strip_at(high.raw[axis], nudge);
        for (uint32_t strip = is_everywhere ? 0 : strip_at(low.raw[axis], -nudge); strip <= last; strip++)
            masks[(index / 32 * 3 + axis) * PROBE_STRIPS + strip] |= 1U << index % 32;
    }
}

static gpu_probe_view bin_view(graph *frame, const probes_job *job, const wanted_probe *wanted, uint32_t wanted_count)
{
    const size_t word_bytes = sizeof(uint32_t) * 3 * PROBE_STRIPS;
    ql_point eye = job->viewers[wanted->viewer].shape->position;
    gpu_seen_probe *seen = graph_scratch(frame, 2 * (size_t)wanted_count, sizeof *seen);
    uint32_t *masks = graph_scratch(frame, divide_up(2 * wanted_count, 32), word_bytes);
    uint32_t count = 0;
    for (uint32_t i = 0; seen && masks && i < wanted_count; i++) {
        const held_probe *probe = held_probe_find(job->probes, &wanted[i].key);
        if (!probe->shown.buffer.block)
            continue;

        float fade = job->is_still ? 1 : held_probe_fade(job->probes, probe);
        const probe_maps *captures[] = {&probe->shown, &probe->fading};
        uint32_t capture_count = fade < 1 && probe->fading.buffer.block ? 2 : 1;
        for (uint32_t age = 0; age < capture_count; age++, count++) {
            seen[count] = describe_volume(&wanted[i], eye);
            seen[count].point = point_offset(captures[age]->point, eye);
            seen[count].maps = captures[age]->buffer.address;
            seen[count].side = captures[age]->side;
            seen[count].strength = wanted[i].strength * (age == 0 ? fade : 1 - fade);
            seen[count].is_fading_in = age + 1 < capture_count;
            mark_strips(masks, count, &wanted[i], eye);
        }
    }
    if (count == 0)
        return (gpu_probe_view){0};

    uint32_t words = divide_up(count, 32);
    return (gpu_probe_view){graph_constants(frame, seen, count * sizeof *seen),
                            graph_constants(frame, masks, words * word_bytes), words, job->bounces};
}

static probe_bins bin_views(graph *frame, const probes_job *job)
{
    gpu_probe_view *views = graph_scratch(frame, job->viewer_count, sizeof *views);
    if (!views)
        return (probe_bins){0};

    const wanted_probe *wanted = job->probes->wanted.items;
    for (uint32_t first = 0, end = 0; first < job->probes->wanted.count; first = end) {
        while (end < job->probes->wanted.count && wanted[end].viewer == wanted[first].viewer)
            end++;
        views[wanted[first].viewer] = bin_view(frame, job, wanted + first, end - first);
    }
    return (probe_bins){graph_constants(frame, views, job->viewer_count * sizeof *views), job->maps};
}

probe_bins probes_update(graph *frame, const probes_job *job)
{
    const scene *world = job->scene->source;
    held_probes_age(frame, job);
    if (!probes_are_used(job->settings, job->probes) || (!job->rays->tables && !job->stored.items) ||
        world->census.total == 0 || !has_gloss(world))
        return (probe_bins){0};

    if (!probes_list_wanted(job) || !held_probes_admit(job->probes, job->is_still)) {
        graph_fail(frame, QL_ERROR_MEMORY, "out of memory");
        return (probe_bins){0};
    }
    probes_capture(frame, job);
    return bin_views(frame, job);
}
