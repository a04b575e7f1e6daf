// A world's debug lines, which the hardware paints over each finished picture in one draw.
#pragma once

#include "base/array.h"
#include "features/lines/lines_shared.h"
#include "graph/graph.h"
#include "shading/view.h"

#include <qianli/debug.h>

enum {
    MOST_LINES = 1000000
};

// Starts zeroed.
typedef struct line_list {
    ARRAY(gpu_line) lines;
    ARRAY(double) ends_s; // The world's time at which each goes.
} line_list;

// Draws into a list in one style. It keeps the first error, and then does nothing.
typedef struct line_pen {
    line_list *list;
    ql_debug_style style;
    double time_s;
    ql_error error;
} line_pen;

void pen_line(line_pen *pen, ql_point from, ql_point to);
void pen_arrow(line_pen *pen, ql_point from, ql_point to);
void pen_box(line_pen *pen, const ql_bounds *box, const affine *placement);
void pen_circle(line_pen *pen, ql_point centre, float3 normal, float radius_m);
void pen_capsule(line_pen *pen, ql_point from, ql_point to, float radius_m);

typedef struct lines_job {
    const line_list *list;
    view_array views;
    graph_image depth;
    const graph_image *pictures;
    const float *pixels_per_point; // For each view.
} lines_job;

void lines_paint(graph *frame, const lines_job *job);

// After a frame: drops all but the lines that last beyond this time.
void lines_expire(line_list *list, double time_s);
void lines_free(line_list *list);
