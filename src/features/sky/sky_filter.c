// Keeps the cubes of the sky's light up to date. A sky that drifts has one face of them remade in each frame.
#include "features/sky/sky.h"

#include <xxhash.h>

extern const gpu_shader shader_sky_filter;

void sky_filter(graph *frame, sky_state *state, sky_frame *made, const sky_veil *veil)
{
    sky_light *light = &made->light;
    gpu_sky *sky = &light->sky;
    if (sky->kind == SKY_IS_COLOR)
        return;

    bool is_plain = sky->kind == SKY_IS_PHYSICAL && !veil->dome.resource && made->layers.count == 0;
    uint32_t size = is_plain ? 64 : 256;
    gpu_bitmap_desc reflections = {GPU_RGBA16F, {size, size, CUBE_FACES}, SKY_REFLECTION_MIPS, GPU_BITMAP_CUBE};
    gpu_bitmap_desc ambient = {GPU_RGBA16F, {SKY_AMBIENT_SIZE, SKY_AMBIENT_SIZE, CUBE_FACES}, 1, GPU_BITMAP_CUBE};
    light->reflections = graph_history(frame, "sky_reflections", reflections, &state->reflections, NULL);
    light->ambient = graph_history(frame, "sky_ambient", ambient, &state->ambient, NULL);
    sky->reflections = graph_slot(light->reflections);
    sky->ambient = graph_slot(light->ambient);

    // Strength is applied later.
    const float shape[] = {(float)sky->kind, (float)size, sky->turn.x, sky->turn.y};
    const refresh_cause cause = {XXH3_64bits_withSeed(shape, sizeof shape, graph_failures(frame)),
                                 made->atmosphere.key + made->layers_key + veil->revision,
                                 made->is_sudden || veil->is_sudden};
    refresh_parts faces = refresh_step(&state->faces, cause, CUBE_FACES);
    state->revision += faces.count;
    sky->revision = state->revision;
    if (faces.count == 0)
        return;

    graph_pass *pass = graph_compute(frame, &shader_sky_filter);
    graph_sample(pass, light->backdrop);
    GRAPH_DISPATCH(pass, ((uint3){size, 2 * size + SKY_AMBIENT_SIZE, faces.count}), sky_filter_params,
                   .layers = made->layers, .sky = *sky, .reflections = graph_write(pass, light->reflections),
                   .ambient = graph_write(pass, light->ambient), .size = size, .first_face = faces.first,
                   .dome = veil->dome.resource ? graph_sample(pass, veil->dome) : NO_IMAGE, .cover = veil->cover);
}
