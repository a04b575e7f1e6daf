// Users' full-screen passes.
#pragma once

#include "scene/scene.h"
#include "scene/shaders_shared.h"
#include "shading/gbuffer.h"
#include "shading/view.h"
#include "shading/visibility.h"

#include <qianli/shader.h>

extern const gpu_template template_user_pass;

typedef struct screen_pass {
    gpu_shader_inputs inputs; // The list holds a reference to their shader and textures.
    ql_pass_stage stage;
} screen_pass;

// A view's. Starts zeroed.
typedef struct pass_list {
    screen_pass *passes;
    uint32_t count;
} pass_list;

bool pass_lists_match(const pass_list *first, const pass_list *second);

// False, with the list unchanged, when memory runs out. With no passes, it frees the list.
bool pass_list_set(pass_list *list, library *assets, const screen_pass *passes, uint32_t count);

typedef struct screen_job {
    const pass_list *list;
    const scene_frame *scene;
    view_array views;
    visibility seen;
    gbuffer surfaces;
    graph_buffer exposures;
} screen_job;

// Runs the passes of QL_PASS_LIGHT on a lit picture, and returns another.
graph_image screen_shade_light(graph *frame, const screen_job *job, graph_image lit, bool is_exposed);

// Runs those of QL_PASS_DISPLAY on the views' finished pictures, in place.
void screen_shade_display(graph *frame, const screen_job *job, const graph_image *pictures);
