// Light diffuses between samples that are neighbours in space, whatever their sheets, so that no seam is left; and
// never through a fence. It stops at a difference that their noise does not explain, as in Schied et al.,
// "Spatiotemporal Variance-Guided Filtering" (2017). What one sample gives, the other takes, so no light is lost.
//
// What that took away is then diffused too, and added back, which restores peaks and edges: Tukey's "twicing" (1977).
#include "asset/bake/denoise.h"

#include "base/map.h"

enum {
    MOST_LINKS = 12,
    ROUNDS = 16,
    PROBE_ROUNDS = 3,
    SAMPLES_IN_A_JOB = 2048,
};

typedef struct sample_links {
    uint32_t others[MOST_LINKS];
    float weights[MOST_LINKS];
    uint32_t count;
    uint32_t next_in_cell;
    float total;
    float variance; // Of its mean.
} sample_links;

typedef struct denoiser {
    const region_samples *samples;
    sample_links *links;
    index_map cells; // To the first sample in each.
    sampled_light *from, *to;
    const sampled_light *guide; // Whose differences stop the light. NULL is `from`.
    uint32_t round;
} denoiser;

static float reach_of(const bake_sample *point)
{
    return (sample_is_probe(point) ? 1.2f : 1.75f) * point->step;
}

// `neighbour` is from 0 to 26, and 13 is its own.
static uint64_t cell_of_sample(const region_samples *samples, uint32_t index, uint32_t neighbour)
{
    const float bias = 64;
    const bake_sample *point = &samples->points.items[index];
    uint64_t key = samples->sites.items[index].family + 1;
    for (uint32_t axis = 0; axis < 3; axis++, neighbour /= 3)
        key = key << 16U | ((uint32_t)(point->position.raw[axis] / reach_of(point) + bias) + neighbour % 3);
    return key;
}

static bool is_fenced_off(const bake_sample *from, float3 place)
{
    bool is_off = false;
    for (uint32_t i = 0; i < FENCES; i++)
        is_off |= glms_vec3_dot(glms_vec3(from->fences[i]), place) > from->fences[i].w;
    return is_off;
}

static float likeness(const bake_sample *first, const bake_sample *second)
{
    float3 way = glms_vec3_sub(second->position, first->position);
    float facing = glms_vec3_dot(first->normal, second->normal);
    if (glms_vec3_norm2(way) > glm_pow2(reach_of(first)) || facing < 0.5f || is_fenced_off(first, second->position) ||
        is_fenced_off(second, first->position))
        return 0;

    way = glms_vec3_divs(way, first->step);
    float rise = fabsf(glms_vec3_dot(way, first->face_normal)) + fabsf(glms_vec3_dot(way, second->face_normal));
    return expf(-0.35f * glms_vec3_norm2(way) - 20 * (1 - facing)) * MAX(1 - rise, 0);
}

static void offer_link(sample_links *own, uint32_t other, float weight)
{
    uint32_t place = own->count;
    if (place == MOST_LINKS) {
        place = 0;
        for (uint32_t i = 1; i < MOST_LINKS; i++)
            place = own->weights[i] < own->weights[place] ? i : place;
    }
    if (weight <= own->weights[place])
        return;

    own->total += weight - own->weights[place];
    own->others[place] = other;
    own->weights[place] = weight;
    own->count = MAX(own->count, place + 1);
}

static uint32_t end_of_job(const denoiser *work, uint32_t job)
{
    return MIN((job + 1) * SAMPLES_IN_A_JOB, work->samples->points.count);
}

static void link_samples(void *context, uint32_t job)
{
    const denoiser *work = context;
    const bake_sample *points = work->samples->points.items;
    for (uint32_t i = job * SAMPLES_IN_A_JOB; i < end_of_job(work, job); i++)
        for (uint32_t cell = 0; cell < 27 && !points[i].is_enclosed; cell++)
            for (uint32_t other = map_find(&work->cells, cell_of_sample(work->samples, i, cell)); other != NO_INDEX;
                 other = work->links[other].next_in_cell)
                if (other != i)
                    offer_link(&work->links[i], other, likeness(&points[i], &points[other]));
}

// Paths are spread so evenly that their own scatter overstates the noise. How far the mean moved in the second half of
// them does not, but it must be averaged over two rings of neighbours.
static float drift_of(const sampled_light *found)
{
    return glm_pow2(found->early - found->light.x - found->light.y - found->light.z) / 2;
}

static void find_variances(void *context, uint32_t job)
{
    const denoiser *work = context;
    for (uint32_t i = job * SAMPLES_IN_A_JOB; i < end_of_job(work, job); i++) {
        sample_links *own = &work->links[i];
        float sum = drift_of(&work->from[i]);
        float count = 1;
        for (uint32_t link = 0; link < own->count; link++) {
            const sample_links *other = &work->links[own->others[link]];
            for (uint32_t next = 0; next < other->count; next++)
                sum += drift_of(&work->from[other->others[next]]);
            count += (float)other->count;
        }
        own->variance = MAX(sum / count, drift_of(&work->from[i]));
    }
}

static void move_toward(sampled_light *sum, const sampled_light *own, const sampled_light *other, float share)
{
    sum->light = glms_vec3_muladds(glms_vec3_sub(other->light, own->light), share, sum->light);
    sum->lean = glms_vec3_muladds(glms_vec3_sub(other->lean, own->lean), share, sum->lean);
    sum->bend = glms_vec3_muladds(glms_vec3_sub(other->bend, own->bend), share, sum->bend);
    sum->sky += (other->sky - own->sky) * share;
}

// Light passes where the two differ by no more than their noise, and only while enough of that is left to be seen.
static float openness(const denoiser *work, uint32_t first, uint32_t second)
{
    const float unseen_share = 0.005f;
    float round = work->guide ? 0 : (float)work->round;
    float variance = work->links[first].variance + work->links[second].variance + FLT_MIN;
    const sampled_light *guide = work->guide ? work->guide : work->from;
    float3 lights[] = {guide[first].light, guide[second].light};
    float unseen = glm_pow2(unseen_share) * (glms_vec3_norm2(lights[0]) + glms_vec3_norm2(lights[1]));
    float left = variance / (1 + 4 * round);
    return expf(-glms_vec3_distance2(lights[0], lights[1]) * (1 + round) / (24 * variance)) *
           (left < unseen ? glm_pow2(left / unseen) : 1);
}

// The second's light, less what their leans say that it owes to facing another way than the first.
static sampled_light turned_toward(const denoiser *work, uint32_t first, uint32_t second)
{
    const bake_sample *points = work->samples->points.items;
    sampled_light turned = work->from[second];
    float3 both = glms_vec3_add(work->from[first].light, turned.light);
    float gain = glms_vec3_dot(glms_vec3_add(work->from[first].lean, turned.lean),
                               glms_vec3_sub(points[second].normal, points[first].normal)) /
                 (luminance(both) + FLT_MIN);
    turned.light = glms_vec3_muladds(both, -glm_clamp(gain, -1, 1) / 2, turned.light);
    return turned;
}

static void diffuse(void *context, uint32_t job)
{
    const denoiser *work = context;
    for (uint32_t i = job * SAMPLES_IN_A_JOB; i < end_of_job(work, job); i++) {
        const sample_links *own = &work->links[i];
        bool is_done = work->round >= PROBE_ROUNDS && sample_is_probe(&work->samples->points.items[i]);
        work->to[i] = work->from[i];
        for (uint32_t link = 0; link < own->count && !is_done; link++) {
            uint32_t other = own->others[link];
            float share = own->weights[link] / (1 + MAX(own->total, work->links[other].total));
            sampled_light theirs = work->guide ? work->from[other] : turned_toward(work, i, other);
            move_toward(&work->to[i], &work->from[i], &theirs, share * openness(work, i, other));
        }
    }
}

static void run_rounds(denoiser *work, jobs *workers)
{
    _Static_assert(ROUNDS % 2 == 0, "the result must end where it began");
    for (work->round = 0; work->round < ROUNDS; work->round++) {
        jobs_for(workers, divide_up(work->samples->points.count, SAMPLES_IN_A_JOB), diffuse, work);
        sampled_light *written = work->to;
        work->to = work->from;
        work->from = written;
    }
}

// `rest` starts as a copy of the light.
static void smooth_twice(denoiser *work, sampled_light *rest, jobs *workers)
{
    const float least_share = 0.5f; // Beside something far brighter, what is added back may be a large loss.
    const sampled_light none = {0};
    sampled_light *light = work->from;
    uint32_t count = work->samples->points.count;
    run_rounds(work, workers);
    for (uint32_t i = 0; i < count; i++)
        move_toward(&rest[i], &light[i], &none, 1);

    work->guide = light;
    work->from = rest;
    run_rounds(work, workers);
    for (uint32_t i = 0; i < count; i++) {
        float3 least = glms_vec3_scale(light[i].light, least_share);
        move_toward(&light[i], &none, &rest[i], 1);
        light[i].light = glms_vec3_maxv(light[i].light, least);
        light[i].sky = glm_clamp_zo(light[i].sky);
    }
}

bool denoise_region(const region_samples *samples, sampled_light *light, jobs *workers)
{
    uint32_t count = samples->points.count;
    sampled_light *spare = memory_zeroed(2 * (size_t)count + 1, sizeof *spare);
    denoiser work = {samples, memory_zeroed(count + 1, sizeof(sample_links)), .from = light, .to = spare};
    bool has_memory = spare && work.links;
    for (uint32_t i = 0; has_memory && i < count; i++) {
        uint64_t cell = cell_of_sample(samples, i, 13);
        spare[count + i] = light[i];
        work.links[i].next_in_cell = map_find(&work.cells, cell);
        has_memory = samples->points.items[i].is_enclosed || map_set(&work.cells, cell, i);
    }

    if (has_memory) {
        jobs_for(workers, divide_up(count, SAMPLES_IN_A_JOB), link_samples, &work);
        jobs_for(workers, divide_up(count, SAMPLES_IN_A_JOB), find_variances, &work);
        smooth_twice(&work, spare + count, workers);
    }
    map_free(&work.cells);
    memory_free(work.links);
    memory_free(spare);
    return has_memory;
}
