// A real-time frame: which views are drawn, in which order, and where they go.
#include "frame/frame.h"
#include "frame/user_shaders.h"
#include "frame/view_texture.h"
#include "frame/window.h"

// A world in this frame.
typedef struct world_turn {
    ql_world *world;
    uint32_t textured_count, drawn_count; // Its first views have textures, and the next are the others that are drawn.
    world_frame updated;
} world_turn;

static bool is_textured(const ql_view *view)
{
    return view_is_drawn(view) && view->texture != NO_INDEX;
}

// Moves the views that pass the test to the front of those from `first` on, and returns where they end.
static uint32_t bring_forward(ql_world *world, uint32_t first, bool (*test)(const ql_view *))
{
    ql_view **views = world->views.items;
    for (uint32_t i = first; i < world->views.count; i++) {
        ql_view *view = views[i];
        if (test(view)) {
            views[i] = views[first];
            views[first++] = view;
        }
    }
    return first;
}

// A view's first frame waits for its pipelines, since there is nothing earlier to go on showing.
static bool prepare_views(ql_renderer *renderer, bool *is_first, ql_error *error)
{
    for (uint32_t w = 0; w < renderer->worlds.count; w++) {
        const ql_world *world = renderer->worlds.items[w];
        for (ql_view **view = world->views.items; view < world->views.items + world->views.count; view++) {
            if (!view_is_drawn(*view))
                continue;
            if (!frame_prepare(renderer, view, 1, error) || !view_texture_fit(*view, error))
                return false;
            *is_first |= (*view)->picture_size.x == 0;
            (*view)->is_live |= renderer->is_offline;
        }
    }
    return true;
}

static void draw_views(graph *frame, const world_turn *turn, uint32_t first, uint32_t end)
{
    while (first < end) {
        view_batch batch = views_take_batch(turn->world->views.items + first, end - first);
        frame_draw_batch(frame, &turn->updated, batch, &(still_sample){0}, &(batch_frame){0});
        for (uint32_t i = 0; i < batch.count; i++)
            view_texture_fill(frame, batch.views[i]);
        first += batch.count;
    }
}

static void update_world(graph *frame, const world_turn *turn, world_frame *shared)
{
    view_shape *shapes = graph_scratch(frame, turn->drawn_count, sizeof *shapes);
    for (uint32_t i = 0; shapes && i < turn->drawn_count; i++)
        shapes[i] = view_shape_of(turn->world->views.items[i]);
    cloths_watch(&turn->world->contents, shapes, shapes ? turn->drawn_count : 0);
    frame_update_world(frame, turn->world, true, shared);
}

// Views with textures come first, in every world, so that the others show this frame of them.
static void draw_worlds(graph *frame, const ql_renderer *renderer)
{
    world_turn *turns = graph_scratch(frame, renderer->worlds.count + 1, sizeof *turns);
    world_frame shared = {0};
    for (uint32_t w = 0; turns && w < renderer->worlds.count; w++) {
        world_turn *turn = &turns[w];
        turn->world = renderer->worlds.items[w];
        turn->textured_count = bring_forward(turn->world, 0, is_textured);
        turn->drawn_count = bring_forward(turn->world, turn->textured_count, view_is_drawn);
        if (turn->drawn_count > 0)
            update_world(frame, turn, &shared);
        turn->updated = shared;
        draw_views(frame, turn, 0, turn->textured_count);
    }
    for (uint32_t w = 0; turns && w < renderer->worlds.count; w++)
        draw_views(frame, &turns[w], turns[w].textured_count, turns[w].drawn_count);
}

static void end_frame(ql_renderer *renderer, bool was_submitted)
{
    overlay_empty(&renderer->window.overlay.list, &renderer->assets);
    for (uint32_t w = 0; w < renderer->worlds.count; w++) {
        ql_world *world = renderer->worlds.items[w];
        lines_expire(&world->lines, world->contents.time_s);
        for (uint32_t i = 0; i < world->views.count; i++) {
            ql_view *view = world->views.items[i];
            overlay_empty(&view->overlay.list, &renderer->assets);
            view->shown = (graph_image){0};
            if (!view_is_drawn(view))
                view->past.exists = false; // The world keeps what moved for one frame only.
            else if (was_submitted)
                view_end_frame(view, graph_stats(renderer->frame).gpu_ms);
        }
    }
}

bool frame_draw_all(ql_renderer *renderer, const ql_vulkan_image *image, ql_error *error)
{
    bool is_first = false;
    window_measure(renderer, image);
    if (renderer->is_offline)
        loader_finish_all(renderer);
    else
        loader_advance(renderer);
    if (!prepare_views(renderer, &is_first, error))
        return false;

    user_shaders_update(renderer, renderer->is_offline);
    user_shaders_show_error(renderer);

    graph *frame = renderer->frame;
    graph_begin(frame, is_first || renderer->is_offline);
    if (renderer->streams.is_behind)
        graph_leave_out(frame);
    draw_worlds(frame, renderer);
    const gpu_bitmap *picture = window_compose(frame, renderer, image);

    bool was_submitted = graph_submit(frame, error);
    gpu_set_room_aside(renderer->device);
    end_frame(renderer, was_submitted);
    return was_submitted && window_show(renderer, picture, image, error);
}
