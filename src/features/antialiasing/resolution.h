// Dynamic resolution: steers the size that a view is drawn at toward a frame time.
#pragma once

#include "features/antialiasing/antialiasing.h"

// A zeroed one draws at the largest size that the settings allow.
typedef struct resolution_control {
    uint32_t steps_down;
    uint32_t frames; // Since the last decision.
    double sum_ms, worst_ms;
} resolution_control;

// The share of the view's width and height that real-time frames are drawn at.
float resolution_scale(const resolution_control *control, const antialiasing_settings *settings);

// Once a frame, with the time of the newest that has finished.
void resolution_update(resolution_control *control, const antialiasing_settings *settings, double gpu_ms);
