// Where the weather meets the rasteriser, water and the light.
#include "frame/stage.h"

void update_weather(graph *frame, ql_world *world, graph_buffer uploads)
{
    shelter_eye *eyes = graph_scratch(frame, world->views.count + 1, sizeof *eyes);
    weather_turn turn = {&world->settings.weather, &world->contents, uploads, .eyes = eyes};
    for (uint32_t i = 0; eyes && i < world->views.count; i++) {
        const ql_view *view = world->views.items[i];
        if (view->wanted_picture || (view_is_drawn(view) && (view->is_live || !graph_is_patient(frame))))
            eyes[turn.eye_count++] = (shelter_eye){view->camera.position, view->size.y};
    }

    shelter_set *shelters = &world->weather.shelters;
    scene_apply_moves(&world->contents);
    shelters->bounds = world->contents.bounds;
    shelters->waters = waters_survey(waters_of(world), &shelters->bounds);
    weather_update(frame, &world->weather, &turn);
}

void draw_shelters(graph *frame, ql_world *world, const scene_frame *drawn)
{
    shelter_set *shelters = &world->weather.shelters;
    geometry_demand *demand = &world->renderer->shelter_demand;
    const water_settings coarse = {.cell_px = 32};
    graph_section(frame, "weather");
    for (shelter_map *map = shelters->maps; map < shelters->maps + shelters->count; map++) {
        if (!map->is_due && map->overflows == demand->overflows)
            continue;

        uint32_t left_out = graph_left_out(frame);
        const view_shape shape = shelter_shape(shelters, map);
        const geometry_job job = {
            drawn, shelter_view(frame, &shape, &world->contents), {LARGEST_SMALL_PX, false}, demand, .error_px = 1};
        visibility seen = geometry_draw(frame, &job);
        water_cover(frame, &(water_job){&coarse, waters_of(world), job.views, &shape, seen, .is_level = true});
        shelter_take(frame, map, drawn, job.views, seen, graph_left_out(frame) == left_out);
        map->overflows = demand->overflows;
    }
}

graph_buffer draw_fall(const stage *at, const lighting *light, const water_layer *water, gbuffer surfaces)
{
    if (water->drowns_every_eye)
        return (graph_buffer){0};

    graph_section(at->frame, "weather");
    return fall_draw(at->frame, &(fall_job){&at->batch.views[0]->world->settings.weather, &at->world->scene, light,
                                            at->prepared->views, surfaces.depth, at->world->exposures});
}
