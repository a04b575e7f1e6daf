// A character who stands and runs by turns, and fades between the two:
//
//     animation mannequiny.glb idle_root.001 run_root.001
#include <qianli/glfw.h>
#include <qianli/qianli.h>

#include <math.h>
#include <stdio.h>

int main(int count, char **arguments)
{
    glfwInit();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    GLFWwindow *window = glfwCreateWindow(640, 360, "Animation", NULL, NULL);
    if (count != 4 || !window) {
        fputs("This takes a model and the names of two of its clips, and needs a display.\n", stderr);
        return 2;
    }

    ql_error error = {0};
    ql_renderer *renderer = ql_renderer_create(&(ql_renderer_desc){.surface = ql_glfw_surface(window)}, &error);
    ql_model model = renderer ? ql_model_load(renderer, arguments[1], &error) : (ql_model){0};
    ql_world *world = ql_world_create(renderer, NULL);
    ql_object hero = ql_object_create(world, &(ql_object_desc){.model = model});
    ql_mesh ground =
        ql_mesh_create_shape(renderer, &(ql_shape_desc){.kind = QL_SHAPE_PLANE, .size = {40, 0, 40}}, &error);
    ql_object_create(world, &(ql_object_desc){.mesh = ground});
    ql_view *view = ql_view_create(world, NULL);
    ql_view_look_at(view, (ql_point){0, 2, 6}, (ql_point){0, 1, 0});

    double last_s = 0, turned = 0, speed = 0;
    while (error.status == QL_OK && !glfwWindowShouldClose(window) && !glfwGetKey(window, GLFW_KEY_ESCAPE)) {
        glfwPollEvents();
        double now_s = glfwGetTime();
        bool runs = fmod(now_s, 6) > 2;
        speed += (1.5 * runs - speed) * (1 - exp(8 * (last_s - now_s)));
        turned += speed * (now_s - last_s);
        last_s = now_s;

        // Asking for the clip that is playing changes nothing.
        ql_object_play(world, hero, &(ql_play_desc){.clip = arguments[runs ? 3 : 2], .fade_s = 0.3f});
        ql_quat heading = ql_quat_from_axis((ql_vec3){0, 1, 0}, (float)(90 + turned * 57.29578));
        ql_object_set_transform(
            world, hero, &(ql_transform){.position = {2 * sin(turned), 0, 2 * cos(turned)}, .rotation = heading});
        ql_world_set_time(world, now_s);
        ql_renderer_draw(renderer, &error);
    }

    if (error.status != QL_OK)
        fprintf(stderr, "%s\n", error.message);
    ql_renderer_destroy(renderer);
    glfwTerminate();
    return error.status != QL_OK;
}
