// Builds a small scene and writes headless.png, with no window.
#include <qianli/qianli.h>

#include <stdio.h>

static ql_mesh make_pyramid(ql_renderer *renderer, ql_error *error)
{
    const ql_vec3 corners[] = {{-1, 0, 1}, {1, 0, 1}, {1, 0, -1}, {-1, 0, -1}, {0, 1.4f, 0}};
    const uint32_t faces[] = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4};
    return ql_mesh_create(renderer, &(ql_mesh_desc){5, corners, .index_count = 12, .indices = faces}, error);
}

static bool draw(ql_renderer *renderer, ql_error *error)
{
    ql_mesh pyramid = make_pyramid(renderer, error);
    ql_material red = ql_material_create(renderer, &(ql_material_desc){.base_color = {0.6f, 0.05f, 0.03f, 1}}, error);
    if (!pyramid.id || !red.id)
        return false;

    // The sun, the sky and the exposure are right by default. A flattened pyramid is the ground.
    ql_world *world = ql_world_create(renderer, NULL);
    ql_object_create(world, &(ql_object_desc){.mesh = pyramid, .transform.scale = {30, 0.001f, 30}});
    for (int i = -1; i <= 1; i++)
        ql_object_create(world,
                         &(ql_object_desc){.mesh = pyramid, .material = red, .transform.position = {3 * i, 0, i}});

    ql_view *view = ql_view_create(world, &(ql_view_desc){.width = 640, .height = 360});
    ql_view_look_at(view, (ql_point){3, 2, 6}, (ql_point){0, 0.5, 0});

    ql_picture picture = {0};
    bool saved = ql_renderer_check(renderer, error) && ql_view_capture(view, QL_AOV_DISPLAY, &picture, error) &&
                 ql_picture_save(&picture, "headless.png", error);
    ql_picture_free(&picture);
    return saved;
}

int main(void)
{
    ql_error error = {0};
    ql_renderer *renderer = ql_renderer_create(NULL, &error);
    bool done = renderer && draw(renderer, &error);
    ql_renderer_destroy(renderer);

    if (!done)
        fprintf(stderr, "%s\n", error.message);
    return done ? 0 : 1;
}
