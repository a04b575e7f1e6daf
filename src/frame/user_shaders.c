// Reloads users' shaders, and shows their errors.
#include "frame/user_shaders.h"

#include "features/overlay/text.h"
#include "features/resolve/resolve.h"
#include "frame/edits.h"

#include <string.h>

void user_shaders_init(ql_renderer *renderer)
{
    renderer->assets.shelf = (shader_shelf){renderer->device,         renderer->workers,
                                            &renderer->store,         &renderer->log,
                                            &renderer->imports.files, &template_user_pass,
                                            &template_user_material,  .shaders.item_size = sizeof(user_shader)};
}

// Its new text may move or cut what the old did not.
static void follow_reload(void *context, uint32_t shader)
{
    ql_renderer *renderer = context;
    for (uint32_t material = 0; material < renderer->assets.shading_table.count; material++) {
        gpu_shader_inputs inputs = *material_shading(&renderer->assets, material);
        if (inputs.instance_flags != 0 && inputs.shader == shader)
            edit_shading(renderer, material, &inputs, true);
    }
}

void user_shaders_update(ql_renderer *renderer, bool is_patient)
{
    shaders_update(&renderer->assets.shelf, is_patient, follow_reload, renderer);
}

// A band across the top of the window. With no font it is empty, and the log has the message.
static void show_message(ql_renderer *renderer, const char *message)
{
    const float text_points = 15;
    const ql_screen_size *screen = &renderer->window.size;
    overlay_list *list = &renderer->window.overlay.list;
    float size_px = ceilf(text_points * screen->ui_scale * screen->pixels_per_point);
    const text_job job = {&renderer->fonts,
                          NO_INDEX,
                          message,
                          (uint32_t)strlen(message),
                          (uint32_t)MIN(size_px, LARGEST_TEXT_PX),
                          MAX((float)screen->width - 2 * size_px, size_px),
                          .at = {{size_px, size_px / 2}},
                          .color = {{1, 1, 1, 1}}};
    float2 text_px = {0};
    text_set(&job, NULL, &text_px, NULL);
    if (!overlay_reserve(list, 2, NULL))
        return;

    float2 half_size = {{(float)screen->width / 2, (text_px.y + size_px) / 2}};
    const float4 dark_red = {{0.4f, 0.03f, 0.03f, 0.92f}};
    list->is_clipped = false;
    overlay_add_box(list, (overlay_quad){half_size, half_size, {{1, 0}}, .color = pack_color(dark_red)}, 0, 0);
    text_set(&job, list, &text_px, NULL);
}

void user_shaders_show_error(ql_renderer *renderer)
{
    const shader_shelf *shelf = &renderer->assets.shelf;
    for (uint32_t index = 0; index < shelf->shaders.slots.count; index++) {
        if (pool_is_live(&shelf->shaders, index) && shader_at(shelf, index)->error.status != QL_OK) {
            show_message(renderer, shader_at(shelf, index)->error.message);
            return;
        }
    }
}
