// Occlusion queries, answered by counting pixels of the visibility buffer.
#pragma once

#include "scene/scene.h"
#include "shading/view.h"
#include "shading/visibility.h"

#include <qianli/query.h>

enum {
    MOST_QUERIES_IN_A_VIEW = 1 << 16
};

typedef struct query {
    ql_query_desc desc;
    ql_visibility answer;
    uint32_t place; // In its view's list.
} query;

typedef struct queried_view {
    const view_shape *shape;
    const index_list *queries;
} queried_view;

typedef struct queries_job {
    pool *queries; // Answers are written here when the frame has finished, so it must outlive the graph's frames.
    const scene_frame *scene;
    view_array views;
    const queried_view *queried;
    visibility seen;
} queries_job;

void queries_answer(graph *frame, const queries_job *job);
