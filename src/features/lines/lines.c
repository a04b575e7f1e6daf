// The list of lines, and its pass.
#include "features/lines/lines.h"

extern const gpu_shader shader_lines_vert, shader_lines_frag;

void pen_line(line_pen *pen, ql_point from, ql_point to)
{
    const float usual_width = 1.5f;
    const float widest = 256;
    line_list *list = pen->list;
    if (pen->error.status != QL_OK)
        return;

    const ql_debug_style *style = &pen->style;
    gpu_line line = {.color = pack_color(color_or_white(style->color)),
                     .width = MIN(or_default(style->width, usual_width), widest),
                     .hidden = CLAMP(style->hidden, 0, 1)};
    split_position(from, &line.cell, &line.from);
    line.to = glms_vec3_add(line.from, point_offset(to, from));

    if (list->lines.count == MOST_LINES)
        fail(&pen->error, QL_ERROR_LIMIT, "a world holds at most %d debug lines", MOST_LINES);
    else if (ARRAY_RESERVE(list->ends_s, list->lines.count + 1) && ARRAY_PUSH(list->lines, line))
        list->ends_s.items[list->lines.count - 1] = style->seconds > 0 ? pen->time_s + style->seconds : -INFINITY;
    else
        fail_memory(&pen->error);
}

void lines_paint(graph *frame, const lines_job *job)
{
    uint32_t count = job->list->lines.count;
    gpu_address lines = count > 0 ? graph_constants(frame, job->list->lines.items, count * sizeof(gpu_line)) : 0;
    for (uint32_t i = 0; count > 0 && i < job->views.size.z; i++) {
        uint3 size = graph_size(job->pictures[i]);
        graph_pass *pass = graph_paint(frame, &shader_lines_vert, &shader_lines_frag, job->pictures[i]);
        GRAPH_DISPATCH(pass, ((uint3){6 * count, 1, 1}), lines_params, .views = job->views.views, .lines = lines,
                       .size = {{(float)size.x, (float)size.y}}, .view_index = i,
                       .pixels_per_point = job->pixels_per_point[i], .depth = graph_sample(pass, job->depth));
    }
}

void lines_expire(line_list *list, double time_s)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->lines.count; i++) {
        if (list->ends_s.items[i] > time_s) {
            list->lines.items[kept] = list->lines.items[i];
            list->ends_s.items[kept++] = list->ends_s.items[i];
        }
    }
    list->lines.count = kept;
}

void lines_free(line_list *list)
{
    ARRAY_FREE(list->lines);
    ARRAY_FREE(list->ends_s);
}
