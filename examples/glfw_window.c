// Turns a glTF model in a GLFW window:  glfw_window MODEL.glb
#include <qianli/glfw.h>
#include <qianli/qianli.h>

#include <stdio.h>

int main(int count, char **arguments)
{
    glfwInit();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    GLFWwindow *window = glfwCreateWindow(640, 360, "Qianli in GLFW", NULL, NULL);
    if (count != 2 || !window) {
        fputs("This takes the name of a model, and needs a display.\n", stderr);
        return 2;
    }

    ql_error error = {0};
    ql_renderer *renderer = ql_renderer_create(&(ql_renderer_desc){.surface = ql_glfw_surface(window)}, &error);
    ql_model model = renderer ? ql_model_load(renderer, arguments[1], &error) : (ql_model){0};
    ql_world *world = ql_world_create(renderer, NULL); // The sun, the sky and the exposure are right by default.
    ql_object object = ql_object_create(world, &(ql_object_desc){.model = model});
    ql_view *view = ql_view_create(world, NULL); // It fills the window, and follows its size.
    ql_view_frame(view, ql_world_bounds(world));

    while (error.status == QL_OK && !glfwWindowShouldClose(window) && !glfwGetKey(window, GLFW_KEY_ESCAPE)) {
        glfwPollEvents();
        ql_quat turn = ql_quat_from_axis((ql_vec3){0, 1, 0}, 20 * (float)glfwGetTime());
        ql_object_set_transform(world, object, &(ql_transform){.rotation = turn});
        ql_world_set_time(world, glfwGetTime());
        ql_overlay_text(ql_view_overlay(view), "Qianli 千里", &(ql_text_desc){.at = {12, 8}, .shadow = true});
        ql_renderer_draw(renderer, &error);
    }

    if (error.status != QL_OK)
        fprintf(stderr, "%s\n", error.message);
    ql_renderer_destroy(renderer); // And everything made from it.
    glfwTerminate();
    return error.status != QL_OK;
}
