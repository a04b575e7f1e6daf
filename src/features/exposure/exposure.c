// The metering pass.
#include "features/exposure/exposure.h"

#include "features/exposure/exposure_shared.h"

extern const gpu_shader shader_meter;

uint3 exposure_grid(uint3 view_size)
{
    return (uint3){MIN(view_size.x, 96), MIN(view_size.y, 64), view_size.z};
}

static void add_meter(graph *frame, const exposure_settings *settings, view_array views, graph_image color,
                      graph_buffer exposures, bool is_exposed)
{
    // A meter calibrated to K = 12.5 (ISO 2720) reads EV 0 at an eighth of a cd/m², which is then shown as mid-grey.
    float manual = settings->mode == EXPOSURE_MANUAL ? 0.18f / (0.125f * exp2f(settings->ev100)) : 0;
    uint3 size = graph_size(color);
    uint3 grid = exposure_grid(views.size);

    graph_pass *pass = graph_compute(frame, &shader_meter);
    graph_write_buffer(pass, exposures);
    GRAPH_DISPATCH(pass, ((uint3){METER_THREADS, 1, grid.z}), meter_params, .views = views.views,
                   .grid = {grid.x, grid.y},
                   .stride_px = {{(float)size.x / (float)grid.x, (float)size.y / (float)grid.y}},
                   .color = graph_sample(pass, color), .is_exposed = is_exposed, .manual = manual,
                   .spares_sky = settings->spares_sky, .sky_factor = settings->is_sky_white ? 0.55f : 1,
                   .night_ev = settings->night_ev, .compensation = exp2f(settings->compensation_ev),
                   .adaptation_s = MAX(settings->adaptation_s, 1e-6f));
}

void exposure_meter(graph *frame, const exposure_settings *settings, view_array views, graph_image radiance,
                    graph_buffer exposures)
{
    add_meter(frame, settings, views, radiance, exposures, false);
}

void exposure_adapt(graph *frame, const exposure_settings *settings, view_array views, graph_image color,
                    graph_buffer exposures)
{
    add_meter(frame, settings, views, color, exposures, true);
}
