// Views follow the window, and are composed into it.
#include "frame/window.h"

#include "features/compose/compose.h"
#include "frame/views.h"

void view_set_size(ql_view *view, uint2 size)
{
    view->past.exists &= view->size.x == size.x && view->size.y == size.y;
    view->size = size;
}

ql_screen_size view_screen(const ql_view *view)
{
    ql_screen_size screen = view->is_in_window ? view->world->renderer->window.size
                                               : (ql_screen_size){.pixels_per_point = 1, .ui_scale = 1};
    screen.width = view->size.x;
    screen.height = view->size.y;
    return screen;
}

// Edges are rounded, not sizes, so that views which meet leave no gap.
static uint2 span_px(float start, float length, uint32_t whole_px)
{
    uint32_t first = MIN((uint32_t)lroundf(start * (float)whole_px), whole_px - 1);
    uint32_t end = MIN((uint32_t)lroundf((start + length) * (float)whole_px), whole_px);
    return (uint2){first, MAX(end, first + 1) - first};
}

void window_fit_view(ql_view *view)
{
    const ql_screen_size *whole = &view->world->renderer->window.size;
    uint2 across = span_px(view->area.x, view->area.width, whole->width);
    uint2 down = span_px(view->area.y, view->area.height, whole->height);
    view->corner_px = (uint2){across.x, down.x};
    view_set_size(view, (uint2){across.y, down.y});
}

static float sane_scale(float scale)
{
    const float widest = 16;
    return scale > 0 ? CLAMP(scale, 1 / widest, widest) : 1;
}

void window_measure(ql_renderer *renderer, const ql_vulkan_image *image)
{
    window_state *window = &renderer->window;
    ql_screen_size size = image                     ? (ql_screen_size){image->width, image->height, 1, 1}
                          : window->surface.measure ? window->surface.measure(window->surface.window)
                                                    : window->size;
    window->is_minimised = size.width == 0 || size.height == 0;
    if (window->is_minimised)
        return;

    window->size = (ql_screen_size){MIN(size.width, GPU_MAX_IMAGE_SIZE), MIN(size.height, GPU_MAX_IMAGE_SIZE),
                                    sane_scale(size.pixels_per_point), sane_scale(size.ui_scale)};
    for (uint32_t w = 0; w < renderer->worlds.count; w++) {
        const ql_world *world = renderer->worlds.items[w];
        for (uint32_t i = 0; i < world->views.count; i++)
            if (world->views.items[i]->is_in_window)
                window_fit_view(world->views.items[i]);
    }
}

static int by_birth(const void *first, const void *second)
{
    uint64_t births[] = {(*(const ql_view *const *)first)->birth, (*(const ql_view *const *)second)->birth};
    return (births[0] > births[1]) - (births[0] < births[1]);
}

// The views that are drawn in the window, from the lowest up.
static ql_view **list_views(graph *frame, const ql_renderer *renderer, uint32_t *count)
{
    size_t most = 1;
    for (uint32_t w = 0; w < renderer->worlds.count; w++)
        most += renderer->worlds.items[w]->views.count;

    ql_view **views = graph_scratch(frame, most, sizeof(ql_view *));
    *count = 0;
    for (uint32_t w = 0; views && w < renderer->worlds.count; w++) {
        const ql_world *world = renderer->worlds.items[w];
        for (uint32_t i = 0; i < world->views.count; i++)
            if (world->views.items[i]->is_in_window && view_is_drawn(world->views.items[i]))
                views[(*count)++] = world->views.items[i];
    }
    if (views)
        qsort(views, *count, sizeof(ql_view *), by_birth);
    return views;
}

const gpu_bitmap *window_compose(graph *frame, ql_renderer *renderer, const ql_vulkan_image *image)
{
    window_state *window = &renderer->window;
    if (window->is_minimised || !(image || window->surface.create))
        return NULL;

    uint32_t count;
    ql_view **views = list_views(frame, renderer, &count);
    const ql_view *top = count > 0 ? views[count - 1] : NULL;
    if (top && top->size.x == window->size.width && top->size.y == window->size.height &&
        window->overlay.list.vertices.count == 0)
        return top->picture;

    composed_view *panes = graph_scratch(frame, count + 1, sizeof *panes);
    for (uint32_t i = 0; panes && top && i < count; i++)
        panes[i] = (composed_view){views[i]->shown, views[i]->corner_px};

    graph_section(frame, "window");
    graph_image whole = graph_history(frame, "window", picture_desc((uint2){window->size.width, window->size.height}),
                                      &window->picture, NULL);
    compose_views(frame, panes, panes ? count : 0, whole);
    overlay_paint(frame, &window->overlay.list, &renderer->assets, whole);
    return window->picture;
}

bool window_show(ql_renderer *renderer, const gpu_bitmap *picture, const ql_vulkan_image *image, ql_error *error)
{
    // No display paces a minimised window, and the host's loop would take a whole core.
    const uint32_t idle_frame_ms = 16;
    if (renderer->window.is_minimised)
        system_sleep_ms(idle_frame_ms);
    else if (image)
        gpu_hand_over(renderer->device, picture, image);
    else if (picture)
        gpu_present(renderer->device, picture, !renderer->window.no_vsync);
    return gpu_check(renderer->device, error);
}
