// Sample places, and the pass that sums a still.
#include "features/still/still.h"

#include "features/still/still_shared.h"

extern const gpu_shader shader_accumulate;

static uint32_t common_divisor(uint32_t a, uint32_t b)
{
    while (b != 0) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

// A rank-1 lattice whose stride is near the golden section: every sample has a column and a row of its own.
float2 still_jitter_px(const still_settings *settings, uint32_t sample)
{
    uint32_t count = settings->samples;
    uint32_t stride = MAX((uint32_t)(0.382f * (float)count), 1);
    while (common_divisor(stride, count) != 1)
        stride++;
    return (float2){{((float)sample + 0.5f) / (float)count - 0.5f,
                     ((float)(sample * stride % count) + 0.5f) / (float)count - 0.5f}};
}

float still_footprint_px(const still_settings *settings)
{
    return MAX(1 / sqrtf((float)settings->samples), 0.35f);
}

graph_image still_accumulate(graph *frame, const still_job *job)
{
    graph_image total = graph_history(frame, "still", graph_describe(job->radiance), job->sum, NULL);
    graph_pass *pass = graph_compute(frame, &shader_accumulate);
    graph_read_buffer(pass, job->exposures);
    GRAPH_DISPATCH(pass, job->views.size, accumulate_params, .views = job->views.views,
                   .radiance = graph_sample(pass, job->radiance), .sum = graph_write(pass, total),
                   .exposed = graph_write(pass, job->exposed), .is_first = job->sample == 0,
                   .is_for_display = job->exposures.resource != NULL, .is_last = job->exposed.resource != NULL);
    return total;
}
