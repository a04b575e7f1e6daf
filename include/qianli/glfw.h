// A surface for a GLFW 3.3 window that was made with glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API). The host links GLFW.
#ifndef QIANLI_GLFW_H
#define QIANLI_GLFW_H

#include <qianli/window.h>

// Otherwise GLFW asks for OpenGL's header.
#if !defined(GLFW_VERSION_MAJOR) && !defined(GLFW_INCLUDE_NONE)
#define GLFW_INCLUDE_NONE
#endif
#include <GLFW/glfw3.h>

#ifdef __cplusplus
extern "C" {
#endif

// GLFW declares this only after Vulkan's headers, which nothing else here needs.
#ifdef VK_VERSION_1_0
GLFWAPI VkResult glfwCreateWindowSurface(VkInstance, GLFWwindow *, const VkAllocationCallbacks *,
                                         VkSurfaceKHR *); // NOLINT
#else
GLFWAPI int glfwCreateWindowSurface(void *instance, GLFWwindow *window, const void *allocator, uint64_t *surface);
#endif

static inline bool ql_glfw_create_surface(void *window, void *instance, uint64_t *surface)
{
#ifdef VK_VERSION_1_0
    return glfwCreateWindowSurface((VkInstance)instance, (GLFWwindow *)window, NULL, (VkSurfaceKHR *)surface) == 0;
#else
    return glfwCreateWindowSurface(instance, (GLFWwindow *)window, NULL, surface) == 0;
#endif
}

static inline ql_screen_size ql_glfw_measure(void *window)
{
    int width = 0;
    int height = 0;
    int width_points = 0;
    float content_scale = 1;
    if (!glfwGetWindowAttrib((GLFWwindow *)window, GLFW_ICONIFIED))
        glfwGetFramebufferSize((GLFWwindow *)window, &width, &height);
    glfwGetWindowSize((GLFWwindow *)window, &width_points, NULL);
    glfwGetWindowContentScale((GLFWwindow *)window, &content_scale, NULL);

    float density = width > 0 && width_points > 0 ? (float)width / (float)width_points : 1;
    ql_screen_size size = {(uint32_t)width, (uint32_t)height, density, content_scale / density};
    return size;
}

static inline ql_surface ql_glfw_surface(GLFWwindow *window)
{
    ql_surface surface = {window, ql_glfw_create_surface, ql_glfw_measure};
    return surface;
}

#ifdef __cplusplus
}
#endif

#endif
