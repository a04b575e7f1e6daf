// The size moves in a few fixed steps, and seldom, so that the graph keeps its images.
#include "features/antialiasing/resolution.h"

enum {
    STALE_FRAMES = GPU_FRAMES_IN_FLIGHT + 1, // Were drawn at the last size, or paid for the change.
    TIMED_FRAMES = 6,
};

static const float least_scale = 0.5f;
static const float scale_step = 1.0f / 16;
static const double headroom = 0.92; // A new size is chosen to take this share of the target.

float resolution_scale(const resolution_control *control, const antialiasing_settings *settings)
{
    float lowered = settings->target_ms > 0 ? scale_step * (float)control->steps_down : 0;
    return MAX(settings->scale - lowered, least_scale);
}

void resolution_update(resolution_control *control, const antialiasing_settings *settings, double gpu_ms)
{
    if (settings->target_ms == 0) {
        *control = (resolution_control){0};
        return;
    }
    if (++control->frames <= STALE_FRAMES)
        return;

    control->sum_ms += gpu_ms;
    control->worst_ms = MAX(control->worst_ms, gpu_ms);
    if (control->frames < STALE_FRAMES + TIMED_FRAMES)
        return;

    // One hitch is no reason to change. Time is taken to follow the number of pixels, which never oversteers.
    double mean_ms = MAX((control->sum_ms - control->worst_ms) / (TIMED_FRAMES - 1), 1e-6);
    double fitting = resolution_scale(control, settings) * sqrt(headroom * settings->target_ms / mean_ms);
    uint32_t steps = (uint32_t)ceil(MAX(settings->scale - MAX(fitting, least_scale), 0) / scale_step);
    bool changes = mean_ms > settings->target_ms || steps < control->steps_down;
    *control = (resolution_control){.steps_down = changes ? steps : control->steps_down};
}
