// Two players' views of a glTF model, and a map of where they are, in an SDL window:  sdl_split_screen MODEL.glb
// A and D walk the first player round the model, and the left and right arrows the second.
#include <qianli/qianli.h>
#include <qianli/sdl.h>

#include <math.h>
#include <stdio.h>

typedef struct player {
    const char *name;
    SDL_Scancode left, right;
    ql_rgba color;
    double angle;
    ql_view *view;
} player;

static void walk(player *walker, ql_world *world, ql_point centre, double distance_m, double step_s)
{
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    walker->angle += (keys[walker->right] - keys[walker->left]) * step_s;
    ql_point eye = {centre.x + distance_m * sin(walker->angle), centre.y + distance_m / 4,
                    centre.z + distance_m * cos(walker->angle)};
    ql_view_look_at(walker->view, eye, centre);

    ql_overlay_text(ql_view_overlay(walker->view), walker->name,
                    &(ql_text_desc){.at = {12, 8}, .color = walker->color, .shadow = true});
    ql_debug_sphere(world, (ql_point){eye.x, eye.y - distance_m / 4, eye.z}, (float)distance_m / 16,
                    &(ql_debug_style){.color = walker->color});
}

static void play(ql_renderer *renderer, ql_model model, ql_error *error)
{
    ql_world *world = ql_world_create(renderer, NULL);
    ql_object_create(world, &(ql_object_desc){.model = model});
    ql_bounds box = ql_world_bounds(world);
    ql_point centre = {(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2, (box.min.z + box.max.z) / 2};
    double distance_m = 1.5 * hypot(hypot(box.max.x - box.min.x, box.max.z - box.min.z), box.max.y - box.min.y);

    // Areas are shares of the window, so resizing needs no code. Later views lie over earlier ones.
    player players[] = {{"Player 1", SDL_SCANCODE_A, SDL_SCANCODE_D, {1, 0.8f, 0.2f, 1}, -0.6, NULL},
                        {"Player 2", SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT, {0.3f, 0.9f, 1, 1}, 0.9, NULL}};
    players[0].view = ql_view_create(world, &(ql_view_desc){.area = {0, 0, 0.5f, 1}});
    players[1].view = ql_view_create(world, &(ql_view_desc){.area = {0.5f, 0, 0.5f, 1}});
    ql_camera above = {.position = {centre.x, centre.y + distance_m, centre.z},
                       .rotation = ql_quat_from_axis((ql_vec3){1, 0, 0}, -90),
                       .ortho_height_m = 2.3f * (float)distance_m};
    ql_view_create(world, &(ql_view_desc){.camera = above, .area = {0.41f, 0.66f, 0.18f, 0.32f}});

    Uint64 last_ms = SDL_GetTicks64();
    while (!SDL_QuitRequested() && ql_renderer_draw(renderer, error)) {
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
        Uint64 now_ms = SDL_GetTicks64();
        double step_s = (double)(now_ms - last_ms) / 1000;
        last_ms = now_ms;

        ql_world_advance(world, step_s);
        for (int i = 0; i < 2; i++)
            walk(&players[i], world, centre, distance_m, step_s);
    }
}

int main(int count, char **arguments)
{
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window *window = SDL_CreateWindow("Qianli in SDL", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 960, 540,
                                          SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (count != 2 || !window) {
        fputs("This takes the name of a model, and needs a display.\n", stderr);
        return 2;
    }

    ql_error error = {0};
    ql_renderer *renderer = ql_renderer_create(&(ql_renderer_desc){.surface = ql_sdl_surface(window)}, &error);
    ql_model model = renderer ? ql_model_load(renderer, arguments[1], &error) : (ql_model){0};
    if (model.id)
        play(renderer, model, &error);

    if (error.status != QL_OK)
        fprintf(stderr, "%s\n", error.message);
    ql_renderer_destroy(renderer);
    SDL_Quit();
    return error.status != QL_OK;
}
