// Where the sky, fog and clouds meet, to fill the one look-up that everything else uses.
#include "frame/stage.h"
#include "scene/land/terrain.h"

static float farthest_m(const ql_bounds *bounds, ql_point eye)
{
    float3 reach =
        glms_vec3_maxv(glms_vec3_abs(point_offset(bounds->min, eye)), glms_vec3_abs(point_offset(bounds->max, eye)));
    return bounds_is_empty(bounds) ? 0 : glms_vec3_norm(reach);
}

static gpu_air_view describe_view(const stage *at, ql_point eye, graph_image sky)
{
    ql_bounds extent = terrains_extent(at->world->scene.source);
    float3 least = point_offset(extent.min, eye);
    float3 greatest = point_offset(extent.max, eye);
    return (gpu_air_view){.land_edges = {{least.x, least.z, greatest.x, greatest.z}},
                          .height_m = (float)eye.y,
                          .sky_table = sky.resource ? graph_slot(sky) : at->world->sky.light.sky.backdrop};
}

air_light open_air(const stage *at)
{
    const world_settings *settings = &at->batch.views[0]->world->settings;
    const scene *world = at->world->scene.source;
    uint32_t count = at->batch.count;
    bool has_sky = at->world->sky.light.sky.kind != SKY_IS_COLOR;
    sky_eye *eyes = graph_scratch(at->frame, count, sizeof *eyes);
    gpu_air_view *views = graph_scratch(at->frame, count, sizeof *views);
    graph_image *images = graph_scratch(at->frame, count, sizeof *images);
    if (!eyes || !views || !images || !(has_sky || settings->fog.density > 0))
        return (air_light){0};

    graph_section(at->frame, "sky");
    for (uint32_t i = 0; i < count; i++)
        eyes[i] = (sky_eye){at->prepared->shapes[i].position.y, .kept = &at->batch.views[i]->sky};
    atmosphere_follow_eyes(at->frame, &at->world->sky.atmosphere, eyes, count);

    gpu_air air = {.fog = fog_describe(&settings->fog),
                   .has_haze = has_sky && settings->sky.aerial_perspective,
                   .aerosols = settings->sky.haze};
    air.edge_fade = air.has_haze && terrains_width_m(world) > 0 ? settings->sky.edge_fade : 0;
    air_light made = {.images = images,
                      .is_seen =
                          air.fog.density > 0 || (air.has_haze && at->batch.views[0]->world->waters.bodies.count > 0)};
    for (uint32_t i = 0; i < count; i++) {
        ql_point eye = at->prepared->shapes[i].position;
        views[i] = describe_view(at, eye, eyes[i].table);
        if (eyes[i].kept->bitmap)
            images[made.image_count++] = eyes[i].table;
        made.is_seen |= eyes[i].kept->bitmap || (air.has_haze && farthest_m(&world->bounds, eye) > CLEAR_AIR_M);
    }
    air.views = graph_constants(at->frame, views, count * sizeof *views);
    made.air = graph_constants(at->frame, &air, sizeof air);
    return made;
}
