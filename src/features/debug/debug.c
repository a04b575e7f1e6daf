// The passes that replace the picture.
#include "features/debug/debug.h"

extern const gpu_shader shader_show_image, shader_show_geometry, shader_spoil_pixel;

static graph_pass *paint_over(graph_pass *pass, view_array views, const graph_image *targets)
{
    for (uint32_t i = 0; i < views.size.z; i++)
        graph_write(pass, targets[i]);
    return pass;
}

static void show_image(graph *frame, const debug_settings *settings, view_array views, const graph_image *targets)
{
    char names[512];
    graph_image image = graph_find_image(frame, settings->image, names, sizeof names);
    if (!image.resource) {
        graph_fail(frame, QL_ERROR_ARGUMENT, "debug.image: this frame has no \"%s\"; it has %s", settings->image,
                   names);
        return;
    }

    gpu_bitmap_desc desc = graph_describe(image);
    uint32_t variant = desc.kind == GPU_BITMAP_CUBE         ? SHOW_CUBE
                       : gpu_format_is_integer(desc.format) ? SHOW_INTEGERS
                                                            : SHOW_FLOATS;
    graph_pass *pass = paint_over(graph_compute_variant(frame, &shader_show_image, variant), views, targets);
    GRAPH_DISPATCH(pass, views.size, show_image_params, .views = views.views, .size = desc.size,
                   .image = graph_sample(pass, image),
                   .columns = desc.size.z == views.size.z ? 0 : (uint32_t)ceilf(sqrtf((float)desc.size.z)));
}

void debug_show(graph *frame, const debug_settings *settings, view_array views, visibility seen,
                const graph_image *targets)
{
    if (settings->image[0]) {
        show_image(frame, settings, views, targets);
    } else if (settings->view != DEBUG_VIEW_NONE) {
        graph_pass *pass = paint_over(graph_compute(frame, &shader_show_geometry), views, targets);
        GRAPH_DISPATCH(pass, views.size, show_geometry_params, .views = views.views,
                       .pixels = graph_read_buffer(pass, seen.pixels),
                       .clusters = graph_read_buffer(pass, seen.clusters),
                       .traces = graph_read_buffer(pass, seen.traces), .shown = settings->view);
    }
}

void debug_spoil_pixel(graph *frame, const debug_settings *settings, graph_image color)
{
    static const uint32_t float_bits[] = {0, 0x7fc00000, 0x7f800000}; // In the order of the setting.
    if (!settings->bad_pixel)
        return;

    uint3 size = graph_size(color);
    graph_pass *pass = graph_compute(frame, &shader_spoil_pixel);
    GRAPH_DISPATCH(pass, ((uint3){1, 1, size.z}), spoil_pixel_params, .pixel = {size.x / 2, size.y / 2},
                   .color = graph_write(pass, color), .bits = float_bits[settings->bad_pixel]);
}
