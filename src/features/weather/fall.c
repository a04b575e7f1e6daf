// The passes of falling snow and rain.
#include "features/weather/weather.h"
#include "features/weather/weather_pass_shared.h"

extern const gpu_shader shader_fall, shader_show_fall;

graph_buffer fall_draw(graph *frame, const fall_job *job)
{
    const float strengths[] = {job->settings->snowfall, job->settings->rain};
    const float most_in_a_box[] = {24000, 20000};
    const double slowest_mps[] = {0.8, 6};
    const double wind_share = 0.5; // Near the ground, and among things.
    const gpu_pipeline_desc pipeline = {
        &shader_fall, .variant = job->light->shadows.shadows.method == FILTER_VARIANCE ? FALL_VARIANCE : 0};
    if (strengths[0] + strengths[1] == 0 || !graph_is_ready(frame, pipeline))
        return (graph_buffer){0};

    uint3 size = job->views.size;
    uint64_t bytes = sizeof(uint64_t) * size.x * size.y * size.z;
    graph_buffer sums = graph_buffer_create(frame, "fall", bytes);
    graph_clear_buffer(frame, sums, bytes);

    const scene *world = job->scene->source;
    ql_point blown_m = wind_blown_m(world);
    for (uint32_t is_rain = 0; is_rain < COUNT_OF(strengths); is_rain++) {
        uint32_t count = (uint32_t)(most_in_a_box[is_rain] * strengths[is_rain]);
        if (count == 0)
            continue;

        graph_pass *pass = graph_compute_variant(frame, pipeline.shader, pipeline.variant);
        scene_bind(pass, job->scene);
        graph_read_buffer(pass, job->exposures);
        GRAPH_DISPATCH(pass, ((uint3){count, FALL_BOXES, size.z}), fall_params, job->views.views,
                       lighting_bind(frame, pass, job->light), world->weather.address, graph_combine_buffer(pass, sums),
                       graph_sample(pass, job->depth), count, is_rain,
                       {{(float)remainder(wind_share * blown_m.x, WIDEST_BOX_M),
                         (float)remainder(wind_share * blown_m.z, WIDEST_BOX_M)}},
                       glms_vec2_scale(world->lands.wind.velocity_mps, (float)wind_share),
                       (float)remainder(slowest_mps[is_rain] * world->time_s, 16 * WIDEST_BOX_M));
    }
    return sums;
}

graph_image fall_show(graph *frame, graph_buffer fallen, view_array views, graph_buffer exposures, bool is_exposed,
                      graph_image color)
{
    if (!fallen.resource)
        return color;

    uint3 size = graph_size(color);
    graph_image result = graph_image_like(frame, "snowed_on", color);
    graph_pass *pass = graph_compute(frame, &shader_show_fall);
    graph_read_buffer(pass, exposures);
    GRAPH_DISPATCH(pass, size, show_fall_params, views.views, graph_read_buffer(pass, fallen),
                   graph_sample(pass, color), graph_write(pass, result), {size.x, size.y}, .is_exposed = is_exposed);
    return result;
}
