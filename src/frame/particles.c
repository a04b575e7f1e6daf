// Where particles meet the views, the light and the layers.
#include "frame/stage.h"

particle_frame plan_particles(graph *frame, ql_world *world, graph_buffer uploads)
{
    uint32_t most = world->emitters.piece_count > 0 ? world->views.count : 0;
    view_shape *shapes = graph_scratch(frame, most + 1, sizeof *shapes);
    uint32_t count = 0;
    for (uint32_t i = 0; shapes && i < most; i++)
        if (view_is_drawn(world->views.items[i]) || world->views.items[i]->wanted_picture)
            shapes[count++] = view_shape_of(world->views.items[i]);
    return particles_plan(frame, &world->emitters, &world->contents, (particle_eyes){shapes, count}, uploads);
}

void draw_sprites(const stage *at, sprites_job job, const still_sample *still, gbuffer *surfaces, graph_image color)
{
    const ray_frame *rays = &at->world->rays[at->settings->gi.mode == GI_TRACED ? RAYS_FULL : RAYS_COARSE];
    job.particles = &at->world->particles;
    job.scene = &at->world->scene;
    job.rays = at->settings->gi.mode != GI_OFF && rays->tables ? rays : NULL;
    job.views = at->prepared->views;
    job.shapes = at->prepared->shapes;
    job.exposures = at->world->exposures;
    job.demand = &at->renderer->sprites;
    job.sample_number = still->number;
    job.is_still = still->is_still;
    job.is_temporal = at->prepared->is_temporal;
    graph_section(at->frame, "particles");
    sprites_draw(at->frame, &job, surfaces, color);
}
