// qianli/view.h
#include "api/checks.h"
#include "frame/view_texture.h"
#include "frame/views.h"
#include "frame/window.h"

#include <string.h>

static bool check_size(ql_renderer *renderer, uint32_t width, uint32_t height, const char *function)
{
    return (width > 0 && height > 0 && width <= GPU_MAX_IMAGE_SIZE && height <= GPU_MAX_IMAGE_SIZE) ||
           report(renderer, function, "width and height must be from 1 to 16,384");
}

bool check_camera(ql_renderer *renderer, const ql_camera *camera, const char *function)
{
    if (!camera)
        return report(renderer, function, "`camera` is NULL");

    const float lens[] = {camera->fov_degrees, camera->near_m, camera->ortho_height_m, camera->focus_m};
    if (!is_in_world(camera->position) || !IS_FINITE(camera->rotation) || !IS_FINITE(lens))
        return report(renderer, function, "the camera holds a NaN, an infinity or a place beyond 6e10 m");
    if (camera->focus_m < 0)
        return report(renderer, function, "the focus distance is negative");
    return (camera->fov_degrees >= 0 && camera->fov_degrees < 180) ||
           report(renderer, function, "the field of view must be between 0 and 180 degrees");
}

// Also fills in the default.
static bool check_area(ql_renderer *renderer, ql_rect *area, const char *function)
{
    const float rounding = 1e-4f;
    if (area->x == 0 && area->y == 0 && area->width == 0 && area->height == 0)
        *area = (ql_rect){0, 0, 1, 1};
    return (area->x >= 0 && area->y >= 0 && area->width > 0 && area->height > 0 &&
            area->x + area->width < 1 + rounding && area->y + area->height < 1 + rounding) ||
           report(renderer, function,
                  "the area must have a size, and lie in the window: its numbers are shares from 0 to 1");
}

ql_view *ql_view_create(ql_world *world, const ql_view_desc *desc)
{
    ql_view_desc wanted = desc ? *desc : (ql_view_desc){0};
    uint2 size = {wanted.width ? wanted.width : 1280, wanted.height ? wanted.height : 720};
    if (!world || !check_size(world->renderer, size.x, size.y, __func__) ||
        !check_camera(world->renderer, &wanted.camera, __func__))
        return NULL;

    bool is_in_window = wanted.width == 0 && wanted.height == 0;
    if (!REQUIRE(world->renderer, is_in_window || (wanted.area.width == 0 && wanted.area.height == 0),
                 "give a size or an area, not both") ||
        !check_area(world->renderer, &wanted.area, __func__))
        return NULL;

    uint32_t layers = wanted.layers ? wanted.layers : QL_ALL_LAYERS;
    gpu *device = world->renderer->device;
    ql_view *view = memory_zeroed(1, sizeof *view);
    if (view) {
        *view = (ql_view){.world = world,
                          .size = size,
                          .is_in_window = is_in_window,
                          .area = wanted.area,
                          .birth = world->renderer->window.views_made++,
                          .camera = wanted.camera,
                          .layers = layers,
                          .shadow_layers = wanted.shadow_layers ? wanted.shadow_layers : layers,
                          .texture = NO_INDEX,
                          .overlay = {.renderer = world->renderer, .view = view}};
        if (is_in_window)
            window_fit_view(view);
        memcpy(&view->settings, &world->settings.view, sizeof view->settings);
        if (gpu_buffer_create(device, GPU_MEMORY_DEVICE, sizeof(gpu_exposure), &view->exposure) &&
            gpu_upload(device, &view->exposure, 0, &(gpu_exposure){0}, sizeof(gpu_exposure)) &&
            ARRAY_PUSH(world->views, view))
            return view;
    }

    ql_error error = {QL_ERROR_MEMORY, "ql_view_create: out of memory"};
    gpu_check(device, &error);
    keep_fault(world->renderer, &error);
    ql_view_destroy(view);
    return NULL;
}

void ql_view_destroy(ql_view *view)
{
    if (!view)
        return;

    ql_world *world = view->world;
    uint32_t after = world->views.count;
    while (after > 0 && world->views.items[after - 1] != view)
        after--;
    if (after > 0)
        ARRAY_SWAP_REMOVE(world->views, after - 1);

    gpu *device = world->renderer->device;
    gpu_buffer_destroy(device, &view->exposure);
    gpu_bitmap_destroy(device, view->picture);
    view_texture_close(view);
    pass_list_set(&view->passes, &world->renderer->assets, NULL, 0);
    overlay_free(&view->overlay.list, &world->renderer->assets);
    for (uint32_t i = 0; i < view->reads.count; i++)
        gpu_buffer_destroy(device, &view->reads.items[i].pixels);
    ARRAY_FREE(view->reads);
    temporal_history_free(&view->temporal, device);
    shadow_history_free(&view->shadows, device);
    sky_table_free(&view->sky, device);
    fog_history_free(&view->fog, device);
    cloud_history_free(&view->clouds, device);
    gi_history_free(&view->bounce, device);
    gpu_buffer_destroy(device, &view->paths.means);
    for (uint32_t i = 0; i < MULTISAMPLES; i++)
        occlusion_history_free(&view->occlusion[i], device);
    for (uint32_t i = 0; i < view->queries.count; i++)
        pool_release(&world->renderer->queries, view->queries.items[i]);
    ARRAY_FREE(view->queries);
    memory_free(view);
}

void ql_view_resize(ql_view *view, uint32_t width, uint32_t height)
{
    if (view && check_size(view->world->renderer, width, height, __func__)) {
        view->is_in_window = false;
        view->corner_px = (uint2){0};
        view_set_size(view, (uint2){width, height});
    }
}

void ql_view_set_area(ql_view *view, ql_rect area)
{
    if (view && check_area(view->world->renderer, &area, __func__)) {
        view->is_in_window = true;
        view->area = area;
        window_fit_view(view);
    }
}

ql_screen_size ql_view_size(const ql_view *view)
{
    return view ? view_screen(view) : (ql_screen_size){0};
}

ql_rect ql_view_rect(const ql_view *view)
{
    if (!view)
        return (ql_rect){0};

    float density = ql_view_size(view).pixels_per_point;
    return (ql_rect){(float)view->corner_px.x / density, (float)view->corner_px.y / density,
                     (float)view->size.x / density, (float)view->size.y / density};
}

void ql_view_set_layers(ql_view *view, uint32_t layers, uint32_t shadow_layers)
{
    if (view) {
        view->layers = layers;
        view->shadow_layers = shadow_layers;
    }
}

void ql_view_set_paused(ql_view *view, bool paused)
{
    if (view)
        view->is_paused = paused;
}

ql_texture ql_view_texture(ql_view *view)
{
    if (!view)
        return (ql_texture){0};

    ql_error error = {0};
    if (!view_texture_open(view, &error))
        keep_fault(view->world->renderer, &error);
    return (ql_texture){pool_id(&view->world->renderer->assets.textures, view->texture)};
}

float ql_view_scale(const ql_view *view)
{
    return view ? view_scale(view) : 0;
}

ql_camera ql_view_camera(const ql_view *view)
{
    return view ? view->camera : (ql_camera){0};
}

void ql_view_set_camera(ql_view *view, const ql_camera *camera)
{
    if (view && check_camera(view->world->renderer, camera, __func__))
        view->camera = *camera;
}

void ql_view_look_at(ql_view *view, ql_point eye, ql_point target)
{
    if (!view || !REQUIRE(view->world->renderer, is_in_world(eye) && is_in_world(target),
                          "a point is NaN, infinite or beyond 6e10 m"))
        return;

    float3 sight = point_offset(target, eye);
    if (REQUIRE(view->world->renderer, !glms_vec3_eq(sight, 0), "the eye and the target are the same point")) {
        view->camera.position = eye;
        view->camera.rotation = ql_quat_look((ql_vec3){sight.x, sight.y, sight.z});
    }
}

void ql_view_frame(ql_view *view, ql_bounds bounds)
{
    if (!view || bounds_is_empty(&bounds) ||
        !REQUIRE(view->world->renderer, is_in_world(bounds.min) && is_in_world(bounds.max),
                 "a corner is NaN, infinite or beyond 6e10 m"))
        return;

    const float margin = 1.06f;
    ql_camera *camera = &view->camera;
    camera->rotation = ql_quat_look((ql_vec3){-0.4f, -0.34f, -1});
    mat3s axes = rotation_matrix(camera->rotation);
    float aspect = (float)view->size.x / (float)view->size.y;
    float slope = tanf(glm_rad(lens_fov_degrees(&view->settings.lens, camera->fov_degrees)) / 2);

    // Steps back until every corner is in sight.
    ql_point centre = bounds_centre(&bounds);
    float distance_m = 0;
    float half_height_m = 0;
    for (uint32_t i = 0; i < 8; i++) {
        float3 corner = glms_mat3_mulv(glms_mat3_transpose(axes), point_offset(bounds_corner(&bounds, i), centre));
        float height_m = margin * MAX(fabsf(corner.y), fabsf(corner.x) / aspect);
        half_height_m = MAX(half_height_m, height_m);
        distance_m = MAX(distance_m, corner.z + MAX(height_m / slope, camera->near_m + 0.1f * bounds_radius(&bounds)));
    }

    camera->position = point_add_scaled(centre, axes.col[2], distance_m);
    if (camera->ortho_height_m > 0 && half_height_m > 0)
        camera->ortho_height_m = 2 * half_height_m;
}

void ql_view_cut(ql_view *view)
{
    if (view) {
        view->past.exists = view->is_metered = view->is_numbered = false;
        view->first_frame = 0;
    }
}

void ql_view_cut_to(ql_view *view, uint32_t frame)
{
    if (view) {
        ql_view_cut(view);
        view->is_numbered = true;
        view->first_frame = view->fog.age = view->clouds.age = frame;
    }
}
