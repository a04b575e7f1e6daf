// What a frame tells a world's bake.
#include "frame/bake.h"

bake_turn bake_turn_of(graph *frame, ql_world *world)
{
    ql_renderer *renderer = world->renderer;
    ql_point *eyes = graph_scratch(frame, world->views.count + 1, sizeof *eyes);
    bake_turn turn = {&world->settings.bake,
                      &renderer->imports.files,
                      &renderer->log,
                      renderer->workers,
                      &world->contents,
                      eyes,
                      .reach_m = world->settings.stream.distance_m};
    for (uint32_t i = 0; eyes && i < world->views.count; i++) {
        const ql_view *view = world->views.items[i];
        turn.is_wanted |= view->settings.gi.mode == GI_BAKED;
        if (view->settings.gi.mode == GI_BAKED && (view_is_drawn(view) || view->wanted_picture))
            eyes[turn.eye_count++] = view->camera.position;
    }
    return turn;
}

static uint32_t ground_bits(float3 albedo)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < 3; i++)
        bits = (bits | (uint32_t)roundf(glm_clamp_zo(albedo.raw[i]) * UINT8_MAX)) << 8U;
    return bits;
}

baked_daylight daylight_of(const ql_world *world, const world_frame *updated)
{
    const gpu_sky *sky = &updated->sky.light.sky;
    baked_daylight outdoors = {.sky_scale = sky->scale,
                               .sky_turn = sky->turn,
                               .sky_kind = sky->kind,
                               .cloud_cover = world->settings.clouds.coverage};
    if (sky->kind == SKY_IS_PANORAMA)
        outdoors.sky_scale = glms_vec3_mul(sky->scale, world->sky.panorama.mean_texel);
    if (sky->kind == SKY_IS_PHYSICAL) {
        outdoors.haze = world->settings.sky.haze;
        outdoors.sky_kind |= ground_bits(world->settings.sky.ground_color);
    }

    for (uint32_t i = updated->suns.count; i-- > 0;) {
        outdoors.toward_sun = updated->suns.suns[i].toward;
        outdoors.sun_lux = glms_vec3_add(outdoors.sun_lux, updated->suns.suns[i].lux);
    }
    return outdoors;
}
