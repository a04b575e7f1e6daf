// A surface for an SDL 2 window that was made with SDL_WINDOW_VULKAN. The host links SDL.
#ifndef QIANLI_SDL_H
#define QIANLI_SDL_H

#include <qianli/window.h>

#include <SDL.h>
#include <SDL_vulkan.h>

#ifdef __cplusplus
extern "C" {
#endif

static inline bool ql_sdl_create_surface(void *window, void *instance, uint64_t *surface)
{
    return SDL_Vulkan_CreateSurface((SDL_Window *)window, (VkInstance)instance, (VkSurfaceKHR *)surface) == SDL_TRUE;
}

static inline ql_screen_size ql_sdl_measure(void *window)
{
    int width = 0;
    int height = 0;
    int width_points = 0;
    if (!(SDL_GetWindowFlags((SDL_Window *)window) & SDL_WINDOW_MINIMIZED))
        SDL_Vulkan_GetDrawableSize((SDL_Window *)window, &width, &height);
    SDL_GetWindowSize((SDL_Window *)window, &width_points, NULL);

    float density = width > 0 && width_points > 0 ? (float)width / (float)width_points : 1;
    ql_screen_size size = {(uint32_t)width, (uint32_t)height, density, 1};
    return size;
}

static inline ql_surface ql_sdl_surface(SDL_Window *window)
{
    ql_surface surface = {window, ql_sdl_create_surface, ql_sdl_measure};
    return surface;
}

#ifdef __cplusplus
}
#endif

#endif
