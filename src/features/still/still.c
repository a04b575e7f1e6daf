// Sample places, and the passes that sum a still and give it alpha.
#include "features/still/still.h"

#include "features/still/still_shared.h"

extern const gpu_shader shader_accumulate, shader_screen_off, shader_matte;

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

void still_screen_off(graph *frame, view_array views, graph_buffer exposures, uint32_t matte_screen, graph_image depth,
                      graph_image color)
{
    if (matte_screen == MATTE_NONE)
        return;

    graph_pass *pass = graph_compute(frame, &shader_screen_off);
    graph_read_buffer(pass, exposures);
    GRAPH_DISPATCH(pass, views.size, screen_off_params, .views = views.views, .depth = graph_sample(pass, depth),
                   .color = graph_write(pass, color), .matte_screen = matte_screen);
}

void still_matte(graph *frame, const matte_job *job)
{
    graph_image white =
        graph_history(frame, "still_before_white", graph_describe(job->before_black), job->before_white, NULL);
    graph_pass *pass = graph_compute(frame, &shader_matte);
    graph_read_buffer(pass, job->exposures);
    GRAPH_DISPATCH(pass, job->views.size, matte_params, .views = job->views.views,
                   .before_white = graph_sample(pass, white), .before_black = graph_write(pass, job->before_black),
                   .exposed = graph_write(pass, job->exposed), .is_for_display = job->exposed.resource != NULL);
}
