// Takes pictures, and models the camera apart from the library.
#include "shot.h"

#include <string.h>

ql_view *add_view_through(uint32_t width, uint32_t height, ql_camera camera)
{
    ql_view *view = ql_view_create(world, &(ql_view_desc){width, height, camera});
    assert_non_null(view);
    return view;
}

ql_view *add_view(uint32_t width, uint32_t height, vector eye, vector target)
{
    ql_view *view = add_view_through(width, height, (ql_camera){0});
    ql_view_look_at(view, eye, target);
    return view;
}

ql_view *add_plan_view(uint32_t size_px, float size_m, double eye_height_m)
{
    ql_quat downward = ql_quat_from_axis((ql_vec3){1, 0, 0}, -90);
    return add_view_through(size_px, size_px, (ql_camera){{0, eye_height_m, 0}, downward, .ortho_height_m = size_m});
}

shot shot_from(const ql_view *view, ql_picture *picture)
{
    shot taken = {ql_view_camera(view), picture->width, picture->height, picture->channels,
                  .pixel_count = picture->width * picture->height};
    size_t count = (size_t)taken.pixel_count * taken.channels;
    taken.values = scratch(count, sizeof(float));
    for (size_t i = 0; i < count; i++)
        taken.values[i] = picture->bytes ? (float)picture->bytes[i] : picture->values[i];

    ql_picture_free(picture);
    return taken;
}

shot shoot(ql_view *view, ql_aov aov)
{
    ql_picture picture;
    ql_error error = {0};
    expect_success(ql_view_capture(view, aov, &picture, &error), &error);
    return shot_from(view, &picture);
}

shot read_last_frame(ql_view *view)
{
    ql_picture picture;
    ql_error error = {0};
    expect_success(ql_view_read(view, &picture, &error), &error);
    return shot_from(view, &picture);
}

void draw_frames(uint32_t count)
{
    ql_error error = {0};
    for (uint32_t i = 0; i < count; i++)
        expect_success(ql_renderer_draw(renderer, &error), &error);
    expect_success(ql_renderer_wait(renderer, &error), &error);
}

double value_at(const shot *picture, uint32_t pixel, uint32_t channel)
{
    return picture->values[(size_t)pixel * picture->channels + channel];
}

vector vector_at(const shot *picture, uint32_t pixel)
{
    return (vector){value_at(picture, pixel, 0), value_at(picture, pixel, 1), value_at(picture, pixel, 2)};
}

double mean_of(const shot *picture, uint32_t channel)
{
    double sum = 0;
    for (uint32_t i = 0; i < picture->pixel_count; i++)
        sum += value_at(picture, i, channel);
    return sum / picture->pixel_count;
}

double largest_difference(const shot *a, const shot *b)
{
    assert_int_equal(a->width, b->width);
    assert_int_equal(a->height, b->height);

    double worst = 0;
    for (uint32_t i = 0; i < a->pixel_count * a->channels; i++)
        worst = worse(worst, a->values[i] - b->values[i]);
    return worst;
}

double error_from(const shot *picture, uint32_t channel, double expected)
{
    double worst = 0;
    for (uint32_t i = 0; i < picture->pixel_count; i++)
        worst = worse(worst, value_at(picture, i, channel) / expected - 1);
    return worst;
}

static double focal_px(const shot *picture)
{
    const ql_camera *camera = &picture->camera;
    if (camera->ortho_height_m > 0)
        return picture->height / (double)camera->ortho_height_m;
    return picture->height / (2 * tan(radians(camera->fov_degrees > 0 ? camera->fov_degrees : 60) / 2));
}

ray ray_at(const shot *picture, uint32_t pixel)
{
    const ql_camera *camera = &picture->camera;
    uint32_t row = pixel / picture->width;
    vector offset_px = {pixel % picture->width + 0.5 - picture->width / 2.0, picture->height / 2.0 - row - 0.5, 0};
    vector aside = rotated(camera->rotation, scaled(offset_px, 1 / focal_px(picture)));
    vector forward = rotated(camera->rotation, (vector){0, 0, -1});
    if (camera->ortho_height_m > 0)
        return (ray){add_scaled(camera->position, aside, 1), forward};
    return (ray){camera->position, add_scaled(forward, aside, 1)};
}

double depth_of_plane(ray sight, vector on_plane, vector normal)
{
    return dot(subtract(on_plane, sight.origin), normal) / dot(sight.direction, normal);
}

vector floor_at(const shot *picture, uint32_t pixel)
{
    ray sight = ray_at(picture, pixel);
    return add_scaled(sight.origin, sight.direction, -sight.origin.y / sight.direction.y);
}

vector project(const shot *picture, vector point)
{
    ql_quat inverse = picture->camera.rotation;
    inverse.w = -inverse.w;
    vector seen = rotated(inverse, subtract(point, picture->camera.position));
    return (vector){focal_px(picture) * seen.x / -seen.z, focal_px(picture) * seen.y / seen.z, -seen.z};
}

bool has_pass(const char *name)
{
    assert_true(ql_renderer_wait(renderer, NULL));
    ql_stats stats = ql_renderer_stats(renderer);
    bool is_found = false;
    for (uint32_t i = 0; i < stats.pass_count; i++)
        is_found |= strstr(stats.passes[i].name, name) != NULL;
    return is_found;
}
